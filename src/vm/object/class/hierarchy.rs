//! What follows from a class's bases: whose layout it extends, and the order in which its ancestors are searched.

use hashbrown::{HashMap, HashSet};

use super::TYPE;
use crate::memory::Weak;
use crate::prelude::*;

type Order = Vec<Ref<Type>>;

/// The classes among `bases`.
pub fn classes(bases: &[Value]) -> impl Iterator<Item = &Type> {
    bases.iter().filter_map(Value::exact)
}

/// The nearest ancestor that adds more to its instances than `__dict__` and `__weakref__`.
fn solid_base(class: &Type) -> Ref<Type> {
    let mut class = class.to_ref();
    while let Some(base) = class.base.get() {
        let (own, inherited) = (class.layout, base.layout);
        let adds_fields = own.slots != inherited.slots || own.payload != inherited.payload;
        if adds_fields || class.is_builtin() && own != inherited {
            break;
        }
        class = base;
    }
    class
}

/// Goes by layout, so it holds for a class that has no method resolution order yet.
fn extends(class: &Type, ancestor: &Type) -> bool {
    std::iter::successors(Some(class.to_ref()), |class| class.base.get()).any(|class| class.is(ancestor))
}

/// The base whose layout includes those of all the others.
pub fn best_base(bases: &[Value]) -> Result<Ref<Type>> {
    let mut best: Option<(&Type, Ref<Type>)> = None;
    for base in bases {
        let base = base.exact::<Type>().ok_or_else(|| type_error!("bases must be types"))?;
        if base.is_classic() {
            continue;
        }
        if base.definition.is_some_and(|definition| !definition.is_subclassable) {
            return Err(type_error!("type '{}' is not an acceptable base type", base.name.get()));
        }
        let solid = solid_base(base);
        match &best {
            Some((_, widest)) if extends(widest, &solid) => {}
            Some((_, widest)) if !extends(&solid, widest) => {
                return Err(type_error!("multiple bases have instance lay-out conflict"));
            }
            _ => best = Some((base, solid)),
        }
    }
    best.map(|(base, _)| base.to_ref()).ok_or_else(|| type_error!("a new-style class can't have only classic bases"))
}

/// Fails unless the instances of either class can pass for those of the other.
pub fn check_same_layout(first: &Type, second: &Type, attribute: &str) -> Result<()> {
    let first_solid = solid_base(first);
    let second_solid = solid_base(second);
    let are_twins = || match (first_solid.base.get(), second_solid.base.get()) {
        (Some(one), Some(other)) if !first_solid.is_builtin() && !second_solid.is_builtin() => {
            let slots = [&first_solid, &second_solid].map(|class| class.slot_names.get().map(Value::from));
            one.is(&other)
                && matches!(&slots, [Some(one), Some(other)] if one.equals_without_calls(other) == Some(true))
        }
        _ => false,
    };
    if first.layout == second.layout && (first_solid.is(&second_solid) || are_twins()) {
        return Ok(());
    }
    let is_freed_otherwise =
        first.is_builtin() != second.is_builtin() && first.layout.has_dict != second.layout.has_dict;
    let difference = if is_freed_otherwise { "deallocator" } else { "object layout" };
    Err(type_error!("{attribute} assignment: '{}' {difference} differs from '{}'", second.name.get(), first.name.get()))
}

/// Depth first, from left to right.
fn classic_order(class: &Type) -> Order {
    let mut seen = HashSet::new();
    let mut order = vec![class.to_ref()];
    for base in classes(&class.bases.get()) {
        order.extend(base.mro().into_iter().filter(|ancestor| seen.insert(address(ancestor))));
    }
    order
}

fn address(class: &Type) -> *const Type {
    class
}

/// The C3 linearization, which `type.mro` gives.
pub fn linearize(class: &Type) -> Result<Order> {
    let bases = class.bases.get();
    let mut lists: Vec<Order> = classes(&bases).map(Type::mro).collect();
    budget::charge(lists.iter().map(Vec::len).sum::<usize>() * lists.len())?;
    let mut seen = HashSet::new();
    for (base, ancestors) in classes(&bases).zip(&lists) {
        if ancestors.is_empty() {
            return Err(type_error!("Cannot extend an incomplete type '{}'", base.name.get()));
        } else if !seen.insert(address(base)) {
            return Err(type_error!("duplicate base class {}", base.short_name()));
        }
    }
    lists.push(classes(&bases).map(Type::to_ref).collect());
    merge(class, lists.iter().map(Vec::as_slice).collect())
}

fn merge(class: &Type, mut lists: Vec<&[Ref<Type>]>) -> Result<Order> {
    let mut in_tails = HashMap::<_, usize>::new();
    for waiting in lists.iter().flat_map(|list| list.iter().skip(1)) {
        *in_tails.entry(address(waiting)).or_default() += 1;
    }
    let mut order = vec![class.to_ref()];
    let is_free = |in_tails: &HashMap<_, usize>, head: &Type| in_tails.get(&address(head)).is_none_or(|&n| n == 0);
    while let Some(next) = lists.iter().filter_map(|list| list.first()).find(|head| is_free(&in_tails, head)) {
        order.push(next.clone());
        for list in lists.iter_mut().filter(|list| list.first().is_some_and(|head| head.is(next))) {
            *list = &list[1..];
            if let Some(head) = list.first() {
                in_tails.entry(address(head)).and_modify(|count| *count -= 1);
            }
        }
    }
    let mut seen = HashSet::new();
    let stuck = lists.iter().filter_map(|list| list.first()).filter(|head| seen.insert(address(head)));
    let names: Vec<_> = stuck.map(|head| head.short_name().to_string()).collect();
    if names.is_empty() {
        return Ok(order);
    }
    Err(type_error!("Cannot create a consistent method resolution\norder (MRO) for bases {}", names.join(", ")))
}

/// The order that the class's own style, or the `mro` method of its metaclass, gives it.
fn resolve_order(class: &Type) -> Result<Order> {
    if class.is_classic() {
        budget::charge(classes(&class.bases.get()).map(|base| base.mro.borrow().len()).sum())?;
        return Ok(classic_order(class));
    } else if Payload::class(class).inherits(name!("mro"), &TYPE) {
        return linearize(class);
    }
    let answer = class.to_value().call_special(name!("mro"), &[])?.ok_or_else(|| ATTRIBUTE_ERROR.error("mro"))?;
    let check = |item: &Value| match item.exact_ref::<Type>() {
        None => Err(type_error!("mro() returned a non-class ('{}')", item.type_name())),
        Some(other) if !other.is_classic() && !extends(class, &solid_base(&other)) => {
            Err(type_error!("mro() returned base with unsuitable layout ('{}')", other.name.get()))
        }
        Some(other) => Ok(other),
    };
    answer.to_vec()?.iter().map(check).collect()
}

/// Gives a new class its order, and lists it with its bases.
pub fn enter(class: &Type) -> Result<()> {
    class.set_mro(resolve_order(class)?);
    classes(&class.bases.get()).for_each(|base| base.add_subclass(class));
    Ok(())
}

pub fn subclasses(class: &Type) -> Vec<Value> {
    class.subclasses.borrow().iter().filter_map(Weak::upgrade).collect()
}

/// Assigns `__bases__`, which are classes. On failure nothing changes.
pub fn rebase(class: &Type, bases: Ref<Tuple>, base: Option<Ref<Type>>) -> Result<()> {
    if classes(&bases).any(|base| base.is_subtype_of(class) || extends(base, class)) {
        return Err(type_error!("a __bases__ item causes an inheritance cycle"));
    }
    let old_bases = class.bases.replace(bases.clone());
    let old_base = class.base.replace(base);
    let mut old_orders = Vec::new();
    let outcome = reorder(class, &mut old_orders);
    // A custom `mro` may have assigned other bases meanwhile, and those stand.
    if !class.bases.get().is(&bases) {
        return outcome;
    }
    if outcome.is_err() && old_base.as_ref().is_none_or(|base| !extends(base, class)) {
        old_orders.into_iter().rev().for_each(|(class, order)| class.set_mro(order));
        class.bases.set(old_bases);
        class.base.set(old_base);
        return outcome;
    }
    let this = class.to_value();
    for old in classes(&old_bases) {
        old.subclasses.borrow_mut().retain(|subclass| subclass.upgrade().is_some_and(|subclass| !subclass.is(&this)));
    }
    classes(&bases).for_each(|base| base.add_subclass(class));
    class.invalidate();
    outcome
}

fn reorder(class: &Type, old_orders: &mut Vec<(Ref<Type>, Order)>) -> Result<()> {
    budget::check_stack()?;
    let bases = class.bases.get();
    let order = resolve_order(class)?;
    if !class.bases.get().is(&bases) {
        return Ok(());
    }
    old_orders.push((class.to_ref(), class.mro()));
    class.set_mro(order);
    // A new-style class keeps the order that its old-style bases had when it was made.
    classes(&subclasses(class))
        .filter(|subclass| subclass.is_classic() == class.is_classic())
        .try_for_each(|subclass| reorder(subclass, old_orders))
}
