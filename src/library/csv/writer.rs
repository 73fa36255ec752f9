//! Rows to lines.

use super::ERROR;
use super::dialect::{Dialect, Quoting};
use vm::prelude::*;

static WRITER: TypeDef = TypeDef::new("_csv.writer", define);

struct Writer {
    write: Field,
    dialect: Ref<Dialect>,
}

payload!(Writer: WRITER, traces(write));

fn define(members: &mut Members) {
    members.read_only("dialect", |writer: &Writer| writer.dialect.clone());
    members.method("writerow", Writer::write_row);
    members.method("writerows", |writer: &Writer, rows: &Value| {
        let rows = rows.iter().catch(&TYPE_ERROR)?;
        let mut rows = rows.ok_or_else(|| type_error!("writerows() argument must be iterable"))?;
        rows.try_for_each(|row| writer.write_row(&row?).map(drop))
    });
}

pub fn open(file: &Value, options: Args) -> Result<Value> {
    let write = file.optional_attribute(name!("write"))?.filter(Value::is_callable);
    let write = write.ok_or_else(|| type_error!("argument 1 must have a \"write\" method"))?;
    Ok(Value::new(Writer { write: write.into(), dialect: Dialect::of(options)? }))
}

impl Writer {
    fn write_row(&self, row: &Value) -> Result<Value> {
        if !row.is_sequence() {
            return Err(ERROR.error("sequence expected"));
        }
        let (count, mut line) = (row.len()?, Vec::with_capacity(128));
        for index in 0..count {
            if index > 0 {
                line.push(self.dialect.delimiter);
            }
            self.add_field(&row.item(&index.into())?, count == 1, &mut line)?;
        }
        line.extend_from_slice(&self.dialect.terminator);
        self.write.get().call(&[line.into()])
    }

    fn add_field(&self, field: &Value, is_alone: bool, line: &mut Vec<u8>) -> Result<()> {
        let dialect = &*self.dialect;
        let text = match field.unwrapped().exact_float() {
            Some(_) => field.repr()?,
            None if field.is_none() => Str::new(b""),
            None => field.get_ref::<Str>().map_or_else(|| field.str(), Ok)?,
        };
        budget::charge(1 + text.len())?;
        let is_number = || field.supports(name!("__int__")) || field.supports(name!("__float__"));
        let mut is_quoted = dialect.quoting == Quoting::All || dialect.quoting == Quoting::NonNumeric && !is_number();
        // An empty line would read back as no fields at all.
        if is_alone && text.is_empty() {
            if dialect.quoting == Quoting::Never {
                return Err(ERROR.error("single empty field record must be quoted"));
            }
            is_quoted = true;
        }
        let start = line.len();
        for &byte in text.iter() {
            let is_quote = Some(byte) == dialect.quote;
            let is_special = is_quote
                || byte == dialect.delimiter
                || Some(byte) == dialect.escape
                || dialect.terminator.contains(&byte);
            if is_special && (dialect.quoting == Quoting::Never || is_quote && !dialect.doubles_quotes) {
                line.push(dialect.escape.ok_or_else(|| ERROR.error("need to escape, but no escapechar set"))?);
            } else if is_special {
                is_quoted = true;
                line.extend(is_quote.then_some(byte));
            }
            line.push(byte);
        }
        if let Some(quote) = dialect.quote.filter(|_| is_quoted) {
            line.insert(start, quote);
            line.push(quote);
        }
        Ok(())
    }
}
