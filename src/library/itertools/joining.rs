//! The iterators that draw on several others, or map them.

use super::iterator_type;
use vm::builtins::lists::{iterators, next_row};
use vm::object::sequence::PositionIterator;
use vm::prelude::*;

iterator_type!(CHAIN "chain", |members| {
    members.constructor(|sources: &[Value]| Chain::over(&Tuple::from_slice(sources).into()));
    members.class_method("from_iterable", |class: &Type, sources: &Value| Chain::over(sources).map(|chain| class.wrap(chain)));
});

struct Chain {
    sources: Field<Option<Value>>,
    /// `None` between sources.
    active: Field,
}

payload!(Chain: CHAIN, traces(sources, active), iterator);

impl Chain {
    fn over(sources: &Value) -> Result<Value> {
        Ok(Value::new(Self { sources: Some(sources.iterator()?).into(), active: Field::default() }))
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        match self.active.get().exact().and_then(PositionIterator::next_stored) {
            None => self.advance_any(),
            stored => Ok(stored),
        }
    }

    #[inline(never)]
    fn advance_any(&self) -> Result<Option<Value>> {
        loop {
            if let Some(active) = self.active.get().unless_none()
                && let Some(item) = active.next()?
            {
                return Ok(Some(item));
            } else if !self.open_next_source()? {
                return Ok(None);
            }
        }
    }

    /// Says whether there was one.
    #[inline(never)]
    fn open_next_source(&self) -> Result<bool> {
        self.active.set(Value::NONE);
        budget::charge(1)?;
        let Some(sources) = self.sources.get() else { return Ok(false) };
        let next = sources.next().and_then(|source| source.map(|source| source.iterator()).transpose());
        let Ok(Some(active)) = next else {
            self.sources.set(None);
            return next.map(|_| false);
        };
        self.active.set(active);
        Ok(true)
    }
}

iterator_type!(ZIP "izip", |members| {
    members.constructor(|sources: &[Value]| {
        let sources = iterators(sources, |position| type_error!("izip argument #{} must support iteration", position + 1));
        sources.map(|sources| Value::new(Zip { sources }))
    });
});

struct Zip {
    sources: Vec<Value>,
}

payload!(Zip: ZIP, traces(sources), iterator);

impl Zip {
    fn advance(&self) -> Result<Option<Value>> {
        if self.sources.is_empty() { Ok(None) } else { next_row(&self.sources) }
    }
}

iterator_type!(ZIP_LONGEST "izip_longest", |members| _ = members.constructor(ZipLongest::over));

struct ZipLongest {
    /// Each becomes `None` at its end.
    sources: Vec<Field>,
    filler: Value,
}

payload!(ZipLongest: ZIP_LONGEST, traces(sources, filler), iterator);

impl ZipLongest {
    fn over(args: Args) -> Result<Value> {
        let filler = args.keyword("fillvalue");
        if args.keywords.len() > usize::from(filler.is_some()) {
            return Err(type_error!("izip_longest() got an unexpected keyword argument"));
        }
        let complaint = |position| type_error!("izip_longest argument #{} must support iteration", position + 1);
        let sources = iterators(args.positional, complaint)?.into_iter().map(Field::new).collect();
        Ok(Value::new(Self { sources, filler: filler.into() }))
    }

    fn advance(&self) -> Result<Option<Value>> {
        budget::charge(self.sources.len())?;
        let mut has_any = false;
        let row = Tuple::try_new(self.sources.iter().map(|source| {
            let item = self.next_of(source)?;
            has_any |= item.is_some();
            Ok(item.unwrap_or_else(|| self.filler.clone()))
        }))?;
        Ok(has_any.then_some(row))
    }

    /// An error ends all the sources.
    #[inline(always)]
    fn next_of(&self, source: &Field) -> Result<Option<Value>> {
        let iterator = source.get();
        if iterator.is_none() {
            return Ok(None);
        }
        let item = iterator.next();
        match item {
            Ok(Some(_)) => {}
            Ok(None) => source.set(Value::NONE),
            Err(_) => self.sources.iter().for_each(Trace::unlink),
        }
        item
    }
}

iterator_type!(MAP "imap", |members| _ = members.constructor(Map::over));

struct Map {
    function: Value,
    sources: Vec<Value>,
}

payload!(Map: MAP, traces(function, sources), iterator);

impl Map {
    fn over(arguments: &[Value]) -> Result<Value> {
        let [function, _, ..] = arguments else { return Err(type_error!("imap() must have at least two arguments.")) };
        let sources = arguments[1..].iter().map(Value::iterator).collect::<Result<_>>()?;
        Ok(Value::new(Self { function: function.clone(), sources }))
    }

    fn advance(&self) -> Result<Option<Value>> {
        match &self.sources[..] {
            sources if self.function.is_none() => next_row(sources),
            [only] => only.next()?.map(|item| self.function.call(&[item])).transpose(),
            sources => call_with_row(&self.function, next_row(sources)?),
        }
    }
}

fn call_with_row(function: &Value, row: Option<Value>) -> Result<Option<Value>> {
    row.map(|row| function.call(&row.to_tuple()?)).transpose()
}

iterator_type!(STAR_MAP "starmap", |members| {
    let new = |function: Value, rows: &Value| rows.iterator().map(|rows| Value::new(StarMap { function, rows }));
    members.constructor(new).unpacked();
});

struct StarMap {
    function: Value,
    rows: Value,
}

payload!(StarMap: STAR_MAP, traces(function, rows), iterator);

impl StarMap {
    fn advance(&self) -> Result<Option<Value>> {
        call_with_row(&self.function, self.rows.next()?)
    }
}
