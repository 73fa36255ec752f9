//! The module `_struct`.

mod layout;

use std::cell::RefCell;
use std::rc::Rc;

use self::layout::Layout;
use vm::prelude::*;

static ERROR: TypeDef = exception_class("struct.error", &EXCEPTION);
static STRUCT: TypeDef = TypeDef::new("Struct", define_struct).subclassable().weak();

/// `__init__` may give it another format at any time, even in the middle of packing.
#[derive(Default)]
struct Struct {
    format: Field<Option<Ref<Str>>>,
    layout: RefCell<Rc<Layout>>,
}

payload!(Struct: STRUCT);

impl Struct {
    fn layout(&self) -> Rc<Layout> {
        self.layout.borrow().clone()
    }
}

const CACHED_FORMATS: usize = 64;

type Parsed = (Ref<Str>, Rc<Layout>);

/// The formats that the module's functions saw last, each in the place that its hash picks.
struct Cache(RefCell<[Option<Parsed>; CACHED_FORMATS]>);

impl Default for Cache {
    fn default() -> Self {
        Self(RefCell::new([const { None }; CACHED_FORMATS]))
    }
}

fn to_format(format: &Value) -> Result<Ref<Str>> {
    format.to_name()?.ok_or_else(|| type_error!("Struct() argument 1 must be string, not {}", format.type_name()))
}

fn layout_of(format: &Value) -> Result<Rc<Layout>> {
    let (format, cache) = (to_format(format)?, &state::<Cache>().0);
    let place = format.hash() as usize % CACHED_FORMATS;
    if let Some((known, layout)) = &cache.borrow()[place]
        && (known.is(&format) || known[..] == format[..])
    {
        return Ok(layout.clone());
    }
    let layout = Rc::new(Layout::parse(&format)?);
    cache.borrow_mut()[place] = Some((format, layout.clone()));
    Ok(layout)
}

fn split_format(arguments: &[Value]) -> Result<(Rc<Layout>, &[Value])> {
    let (format, rest) = arguments.split_first().ok_or_else(|| type_error!("missing format argument"))?;
    Ok((layout_of(format)?, rest))
}

fn check_count(function: &str, layout: &Layout, values: &[Value]) -> Result<()> {
    if values.len() == layout.value_count {
        return Ok(());
    }
    Err(ERROR.error(format!("{function} expected {} items for packing (got {})", layout.value_count, values.len())))
}

fn pack(layout: &Layout, values: &[Value]) -> Result<Ref<Str>> {
    check_count("pack", layout, values)?;
    let mut outcome = Ok(());
    let packed = Str::build(layout.size, |bytes| outcome = layout.pack(values, bytes))?;
    outcome.map(|()| packed)
}

/// Where the layout lies in a buffer of that length. A negative offset counts from the end.
fn place(function: &str, layout: &Layout, offset: i64, len: usize) -> Result<std::ops::Range<usize>> {
    let start = usize::try_from(if offset < 0 { offset + len as i64 } else { offset }).ok();
    let too_short = || ERROR.error(format!("{function} requires a buffer of at least {} bytes", layout.size));
    start.map(|start| start..start + layout.size).filter(|place| place.end <= len).ok_or_else(too_short)
}

fn pack_into(layout: &Layout, arguments: &[Value]) -> Result<()> {
    let [target, offset, values @ ..] = arguments else {
        let missing = if arguments.is_empty() { "buffer" } else { "offset" };
        return Err(ERROR.error(format!("pack_into expected {missing} argument")));
    };
    check_count("pack_into", layout, values)?;
    let Some(buffer) = target.unwrapped().buffer().filter(|buffer| buffer.write(&mut |_| {})) else {
        return Err(type_error!("argument must be read-write buffer, not {}", target.type_name()));
    };
    let offset = offset.to_i64()?;
    let packed = pack(layout, values)?;
    let mut outcome = Ok(());
    buffer.write(&mut |bytes| {
        outcome = place("pack_into", layout, offset, bytes.len()).map(|place| bytes[place].copy_from_slice(&packed));
    });
    outcome
}

fn unpack(layout: &Layout, source: &Value) -> Result<Ref<Tuple>> {
    match source.to_bytes()? {
        Some(bytes) if bytes.len() == layout.size => layout.unpack(&bytes),
        _ => Err(ERROR.error(format!("unpack requires a string argument of length {}", layout.size))),
    }
}

fn unpack_from(layout: &Layout, source: &Value, offset: Option<i64>) -> Result<Ref<Tuple>> {
    let unpack = |bytes: &[u8]| layout.unpack(&bytes[place("unpack_from", layout, offset.unwrap_or(0), bytes.len())?]);
    let mut outcome = source.to_name()?.map(|text| unpack(&text));
    if let Some(buffer) = source.unwrapped().buffer() {
        buffer.read(&mut |bytes| outcome = Some(unpack(bytes)));
    }
    outcome.unwrap_or_else(|| match source.unless_none() {
        Some(other) => Err(type_error!("unpack_from() argument 1 must be string or buffer, not {}", other.type_name())),
        None => Err(ERROR.error("unpack_from requires a buffer argument")),
    })
}

fn initialize(this: &Struct, format: &Value) -> Result<()> {
    let format = to_format(format)?;
    this.layout.replace(Rc::new(Layout::parse(&format)?));
    this.format.set(Some(format));
    Ok(())
}

fn define_struct(members: &mut Members) {
    members.constructor(|_: Args| Value::new(Struct::default()));
    members.method("__init__", initialize).keywords(&["format"]);
    members.getter("format", |this: &Struct| this.format.get());
    members.getter("size", |this: &Struct| this.layout().size);
    members.method("pack", |this: &Struct, values: &[Value]| pack(&this.layout(), values));
    members.method("pack_into", |this: &Struct, arguments: &[Value]| pack_into(&this.layout(), arguments));
    members.method("unpack", |this: &Struct, source: &Value| unpack(&this.layout(), source));
    let from = |this: &Struct, source: &Value, offset: Option<i64>| unpack_from(&this.layout(), source, offset);
    members.method("unpack_from", from).keywords(&["buffer", "offset"]);
}

pub fn define(members: &mut Members) {
    members.class(&ERROR);
    members.class(&STRUCT);
    members.constant("__version__", "0.2");
    members.constant("_PY_STRUCT_FLOAT_COERCE", 1);
    members.constant("_PY_STRUCT_RANGE_CHECKING", 1);
    members.function("_clearcache", || state::<Cache>().0.borrow_mut().fill(None));
    members.function("calcsize", |format: &Value| layout_of(format).map(|layout| layout.size));
    members.function("pack", |all: &[Value]| split_format(all).and_then(|(layout, rest)| pack(&layout, rest)));
    members
        .function("pack_into", |all: &[Value]| split_format(all).and_then(|(layout, rest)| pack_into(&layout, rest)));
    members.function("unpack", |format: &Value, source: &Value| unpack(&*layout_of(format)?, source)).unpacked();
    let from = |format: &Value, source: &Value, offset: Option<i64>| unpack_from(&*layout_of(format)?, source, offset);
    members.function("unpack_from", from).keywords(&["fmt", "buffer", "offset"]);
}
