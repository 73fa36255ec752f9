//! What `dict.viewkeys`, `viewvalues` and `viewitems` give.

use super::Part;
use super::iterators::DictIterator;
use super::{Set, all, compare_as_sets};
use crate::object::sequence::join_reprs;
use crate::prelude::*;
use crate::protocol::guard_repr;

static KEYS: TypeDef = TypeDef::new("dict_keys", define_as_set);
static VALUES: TypeDef = TypeDef::new("dict_values", define);
static ITEMS: TypeDef = TypeDef::new("dict_items", define_as_set);

pub struct View {
    /// The dict, or the instance of a subclass that holds it.
    pub owner: Value,
    pub dict: Ref<Dict>,
    pub part: Part,
}

payload!(View: KEYS, traces(owner, dict), {
    fn class(&self) -> &Type {
        [&KEYS, &VALUES, &ITEMS][self.part as usize].get()
    }
});

fn define(members: &mut Members) {
    members.method("__len__", |view: &View| view.dict.len());
    members.method("__iter__", |view: &View| {
        DictIterator::over(This { value: &view.owner, payload: &view.dict }, view.part)
    });
    members.method("__repr__", |view: This<View>| {
        let open = format!("{}([", view.value.type_name());
        let text = guard_repr(view.value, || join_reprs(&open, &mut view.value.to_vec()?.into_iter(), "])"));
        text.map(|text| text.unwrap_or_else(|| "...".into()))
    });
}

fn define_as_set(members: &mut Members) {
    define(members);
    members.unhashable();
    members.method("__contains__", contains);
    members.comparisons(compare);
    members.operator(BinaryOp::Or, |left, right| combine(left, right, Set::update));
    members.operator(BinaryOp::And, |left, right| combine(left, right, Set::retain_common));
    members.operator(BinaryOp::Subtract, |left, right| combine(left, right, Set::subtract));
    members.operator(BinaryOp::Xor, |left, right| combine(left, right, Set::toggle));
}

fn contains(view: &View, item: &Value) -> Result<bool> {
    match (view.part, item.get::<Tuple>().map(|pair| &**pair)) {
        (Part::Keys, _) => view.dict.contains(item),
        (_, Some([key, value])) => view.dict.get(key)?.map_or(Ok(false), |own| value.equals(&own)),
        _ => Ok(false),
    }
}

fn compare(view: &Value, comparison: Comparison, other: &Value) -> Result<Value> {
    if !other.holds::<Set>() && other.exact::<View>().is_none_or(|other| other.part == Part::Values) {
        return Ok(Value::NOT_IMPLEMENTED);
    }
    compare_as_sets([view, other], [view.len()?, other.len()?], comparison, |inner, outer| {
        all(inner.iter()?, |item| outer.contains(&item?))
    })
}

fn combine(left: &Value, right: &Value, change: fn(&Set, &Value) -> Result<()>) -> Result<Value> {
    let set = Set::of(left)?;
    change(&set, right)?;
    Ok(set.into())
}
