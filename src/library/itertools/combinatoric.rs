//! `product`, `permutations` and the combinations: tuples of picks from pools, in lexicographic order.

use std::cell::RefCell;

use super::iterator_type;
use vm::prelude::*;

iterator_type!(PRODUCT "product", |members| _ = members.constructor(product));
iterator_type!(PERMUTATIONS "permutations", |members| {
    let new = |items: &Value, len: Option<&Value>| {
        let pool = items.to_tuple()?;
        let len = len.and_then(Value::unless_none).map_or(Ok(pool.len() as i64), Value::truncate_to_i64)?;
        from_pool(Scheme::Permutations, pool, len)
    };
    members.constructor(new).keywords(&["iterable", "r"]);
});
iterator_type!(COMBINATIONS "combinations", |members| define_combinations(members, Scheme::Combinations));
iterator_type!(COMBINATIONS_WITH_REPLACEMENT "combinations_with_replacement", |members| {
    define_combinations(members, Scheme::Multisets);
});

#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    Product,
    Permutations,
    Combinations,
    /// Combinations with replacement.
    Multisets,
}

struct Picks {
    scheme: Scheme,
    /// One for each place in a product; otherwise a single one for all places.
    pools: Vec<Ref<Tuple>>,
    len: usize,
    /// The positions in the pools for the next tuple, or `None` at the end. A permutation has the unused positions
    /// behind these, in rising order.
    positions: RefCell<Option<Vec<usize>>>,
}

payload!(Picks: PRODUCT, traces(pools), iterator, {
    fn class(&self) -> &Type {
        [&PRODUCT, &PERMUTATIONS, &COMBINATIONS, &COMBINATIONS_WITH_REPLACEMENT][self.scheme as usize].get()
    }
});

fn product(args: Args) -> Result<Value> {
    let repeat = match args.keywords {
        [] => 1,
        [[key, repeat]] if key.spells("repeat") => repeat.to_i64()?,
        [[key, _]] => return Err(type_error!("'{}' is an invalid keyword argument for this function", key.str()?)),
        more => return Err(type_error!("product() takes at most 1 argument ({} given)", more.len())),
    };
    let repeat = semantics::checked_count(repeat).ok_or_else(|| value_error!("repeat argument cannot be negative"))?;
    let len = args.positional.len().saturating_mul(repeat);
    if len > isize::MAX as usize / size_of::<usize>() {
        return Err(overflow_error!("repeat argument too large"));
    }
    budget::reserve::<Value>(len)?;
    let once = args.positional.iter().take(len).map(Value::to_tuple).collect::<Result<Vec<_>>>()?;
    let positions = once.iter().all(|pool| !pool.is_empty()).then(|| vec![0; len]).into();
    let pools = once.iter().cycle().take(len).cloned().collect();
    Ok(Value::new(Picks { scheme: Scheme::Product, pools, len, positions }))
}

fn define_combinations(members: &mut Members, scheme: Scheme) {
    let new = move |items: &Value, len: i64| from_pool(scheme, items.to_tuple()?, len);
    members.constructor(new).keywords(&["iterable", "r"]);
}

fn from_pool(scheme: Scheme, pool: Ref<Tuple>, len: i64) -> Result<Value> {
    let len = semantics::checked_count(len).ok_or_else(|| value_error!("r must be non-negative"))?;
    let positions = match scheme {
        Scheme::Multisets if !pool.is_empty() => Some(budget::reserve::<Value>(len).map(|()| vec![0; len])?),
        _ if len > pool.len() => None,
        Scheme::Permutations => Some((0..pool.len()).collect()),
        _ => Some((0..len).collect()),
    };
    Ok(Value::new(Picks { scheme, pools: vec![pool], len, positions: positions.into() }))
}

impl Picks {
    fn pool(&self, place: usize) -> &Tuple {
        &self.pools[if self.scheme == Scheme::Product { place } else { 0 }]
    }

    fn advance(&self) -> Result<Option<Value>> {
        let mut state = self.positions.borrow_mut();
        let Some(positions) = state.as_mut() else { return Ok(None) };
        budget::charge(1 + self.len / 4)?;
        let picks =
            positions[..self.len].iter().enumerate().map(|(place, &position)| self.pool(place)[position].clone());
        let tuple = Tuple::new(picks);
        let has_next =
            if self.scheme == Scheme::Permutations { permute(positions, self.len) } else { self.carry(positions) };
        if has_next.is_none() {
            *state = None;
        }
        Ok(Some(tuple.into()))
    }

    /// Raises the last position that can be raised, and lowers those behind it as far as the scheme allows.
    fn carry(&self, positions: &mut [usize]) -> Option<()> {
        let spacing = usize::from(self.scheme == Scheme::Combinations);
        let can_rise =
            |&place: &usize| positions[place] + 1 + spacing * (self.len - 1 - place) < self.pool(place).len();
        let raised = (0..self.len).rfind(can_rise)?;
        positions[raised] += 1;
        for place in raised + 1..self.len {
            positions[place] = if self.scheme == Scheme::Product { 0 } else { positions[place - 1] + spacing };
        }
        Some(())
    }
}

/// Steps to the next arrangement of all positions that differs in the first `len`.
fn permute(positions: &mut [usize], len: usize) -> Option<()> {
    let (used, unused) = positions.split_at_mut(len);
    let last = used.last_mut()?;
    if let Some(greater) = unused.get_mut(unused.partition_point(|position| position < last)) {
        std::mem::swap(last, greater);
        return Some(());
    }
    unused.reverse();
    let pivot = positions.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let successor = positions.iter().rposition(|&position| position > positions[pivot])?;
    positions.swap(pivot, successor);
    positions[pivot + 1..].reverse();
    Some(())
}
