//! The read-only view that a new-style class gives of its attributes.

use crate::prelude::*;

pub static DICT_PROXY: TypeDef = TypeDef::new("dictproxy", define);

pub struct DictProxy(pub Ref<Dict>);

payload!(DictProxy: DICT_PROXY, traces(0));

const FORWARDED: &str = "__contains__ __getitem__ __iter__ __len__ copy get has_key items iteritems iterkeys \
    itervalues keys values viewitems viewkeys viewvalues";

fn define(members: &mut Members) {
    for name in FORWARDED.split(' ') {
        members.method(name, move |proxy: &DictProxy, arguments: &[Value]| {
            proxy.0.to_value().call_method(&Str::intern(name.as_bytes()), arguments)
        });
    }
    members.method("__str__", |proxy: &DictProxy| proxy.0.to_value().str());
    members.method("__repr__", |proxy: &DictProxy| {
        proxy.0.to_value().repr().map(|contents| Str::concat(&[b"dict_proxy(", &contents, b")"]))
    });
    members.comparisons(|left, comparison, right| match left.get::<DictProxy>() {
        Some(proxy) => proxy.0.to_value().compare(comparison, right),
        None => Ok(Value::NOT_IMPLEMENTED),
    });
    members.unhashable();
}
