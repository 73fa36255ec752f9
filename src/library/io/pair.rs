//! `BufferedRWPair`: a reader and a writer as one stream.

use super::base::{self, BUFFERED_BASE};
use super::{BUFFER_SIZE, buffered, is, uninitialized};
use vm::prelude::*;

pub static PAIR: TypeDef = TypeDef::new("_io.BufferedRWPair", define).base(&BUFFERED_BASE).subclassable();

#[derive(Default)]
struct Pair {
    reader: Field,
    writer: Field,
}

payload!(Pair: PAIR, traces(reader, writer));

fn half(stream: &Field) -> Result<Value> {
    stream.get().unless_none().cloned().ok_or_else(uninitialized)
}

/// Leaves these methods to one of the two streams.
fn forward(members: &mut Members, names: &[&'static str], stream: fn(&Pair) -> &Field) {
    for &name in names {
        members.method(name, move |pair: &Pair, arguments: &[Value]| {
            half(stream(pair))?.call_method(&Str::intern(name.as_bytes()), arguments)
        });
    }
}

fn define(members: &mut Members) {
    members.constructor(|_: Args| Value::new(Pair::default()));
    members.method(
        "__init__",
        |pair: &Pair, reader: Value, writer: Value, size: Option<Value>, max_size: Option<i64>| {
            buffered::warn_of_max_size(max_size)?;
            base::require(&reader, "readable")?;
            base::require(&writer, "writable")?;
            let size = size.unwrap_or_else(|| BUFFER_SIZE.into());
            pair.reader.set(buffered::READER.value().call(&[reader, size.clone()])?);
            buffered::WRITER.value().call(&[writer, size]).map(|writer| pair.writer.set(writer))
        },
    );
    forward(members, &["read", "peek", "read1", "readinto", "readable"], |pair| &pair.reader);
    forward(members, &["write", "flush", "writable"], |pair| &pair.writer);
    members.method("close", |pair: &Pair| {
        let written = half(&pair.writer)?.call_method(name!("close"), &[]);
        half(&pair.reader)?.call_method(name!("close"), &[]).and(written)
    });
    members.method("isatty", |pair: &Pair| {
        Ok::<_, Error>(is(&half(&pair.writer)?, name!("isatty"))? || is(&half(&pair.reader)?, name!("isatty"))?)
    });
    members.getter("closed", |pair: &Pair| half(&pair.writer)?.attribute(name!("closed")));
}
