//! The module `_functools`.

use smallvec::SmallVec;

use vm::builtins::folds;
use vm::prelude::*;

pub fn define(members: &mut Members) {
    members.class(&PARTIAL);
    members.function("reduce", folds::reduce).unpacked();
}

static PARTIAL: TypeDef = TypeDef::new("functools.partial", define_partial).dict().weak().subclassable();

struct Partial {
    function: Field,
    positional: Field<Ref<Tuple>>,
    keywords: Field<Ref<Dict>>,
}

payload!(Partial: PARTIAL, traces(function, positional, keywords));

fn define_partial(members: &mut Members) {
    members.constructor(Partial::of);
    members.method("__call__", Partial::call);
    members.read_only("func", |partial: &Partial| partial.function.get());
    members.read_only("args", |partial: &Partial| partial.positional.get());
    members.read_only("keywords", |partial: &Partial| partial.keywords.get());
    members.property("__dict__", Instance::dict_value, |partial: &Instance, dict: Option<Value>| match dict {
        Some(dict) if dict.holds::<Dict>() => {
            partial.replace_dict(dict);
            Ok(())
        }
        Some(_) => Err(type_error!("setting partial object's dictionary to a non-dict")),
        None => Err(type_error!("a partial object's dictionary may not be deleted")),
    });
    members.method("__reduce__", |partial: This<Partial>| {
        let attributes = partial.value.exact::<Instance>().map(Instance::dict).filter(|dict| dict.len() > 0);
        let state = (partial.function.get(), partial.positional.get(), partial.keywords.get(), attributes);
        (partial.value.class().to_value(), (partial.function.get(),), state)
    });
    members.method("__setstate__", restore);
}

impl Partial {
    fn of(args: Args) -> Result<Value> {
        let [function, positional @ ..] = args.positional else {
            return Err(type_error!("type 'partial' takes at least one argument"));
        };
        if !function.is_callable() {
            return Err(type_error!("the first argument must be callable"));
        }
        let positional = Tuple::from_slice(positional).into();
        let keywords = args.keyword_dict()?.into();
        Ok(Value::new(Self { function: function.clone().into(), positional, keywords }))
    }

    fn call(&self, args: Args) -> Result<Value> {
        let stored = self.positional.get();
        let mut keywords = self.keywords.get();
        budget::charge(stored.len() + keywords.len())?;
        let positional: SmallVec<[Value; 6]> = stored.iter().chain(args.positional).cloned().collect();
        if keywords.len() == 0 {
            return self.function.get().call_with(Args { positional: &positional, ..args });
        } else if !args.keywords.is_empty() {
            keywords = keywords.copy()?;
            keywords.merge_keywords(args.keywords)?;
        }
        let keywords: SmallVec<[[Value; 2]; 4]> = keywords.items().map(Into::into).collect();
        self.function.get().call_with(Args { positional: &positional, keywords: &keywords })
    }
}

fn restore(partial: This<Partial>, state: &Value) -> Result<()> {
    let invalid = || type_error!("invalid partial state");
    let Some([function, positional, keywords, attributes]) = state.get::<Tuple>().map(|state| &state[..]) else {
        return Err(invalid());
    };
    let or_empty = |dict: &Value| if dict.is_none() { Dict::new().into() } else { dict.clone() };
    let keywords = or_empty(keywords);
    let attributes = or_empty(attributes);
    let (Some(positional), Some(keywords), true) =
        (positional.get_ref(), keywords.get_ref(), function.is_callable() && attributes.holds::<Dict>())
    else {
        return Err(invalid());
    };
    partial.function.set(function.clone());
    partial.positional.set(positional);
    partial.keywords.set(keywords);
    if let Some(instance) = partial.value.exact::<Instance>() {
        instance.replace_dict(attributes);
    }
    Ok(())
}
