//! HZ (RFC 1843): ASCII, with GB 2312 in seven bits between `~{` and `~}`.

use super::{Code, Problem, Table};

pub fn decode(table: &Table, is_in_chinese: &mut bool, rest: &[u8], out: &mut Vec<u32>) -> Result<usize, Problem> {
    match (rest, *is_in_chinese) {
        ([b'~'], _) => return Err(Problem::Incomplete),
        ([b'~', b'~', ..], false) => out.push(b'~'.into()),
        ([b'~', b'\n', ..], false) => {}
        ([b'~', b'{', ..], false) | ([b'~', b'}', ..], true) => *is_in_chinese = !*is_in_chinese,
        ([b'~', ..], _) => return Err(Problem::Illegal(2)),
        ([0x80..=0xff, ..], _) => return Err(Problem::Illegal(1)),
        (_, false) => {
            out.push(rest[0].into());
            return Ok(1);
        }
        (_, true) => {
            let code = Code::of(rest.get(..2).ok_or(Problem::Incomplete)?);
            out.extend(table.decode(code).ok_or(Problem::Illegal(2))?.points());
        }
    }
    Ok(2)
}

pub fn encode(table: &Table, is_in_chinese: &mut bool, point: u32, out: &mut Vec<u8>) -> Result<usize, Problem> {
    let code = match u8::try_from(point) {
        Ok(b'~') => Code::of(b"~~"),
        Ok(..0x80) => Code(point),
        _ => table.encode(&[point], true)?.0,
    };
    shift(is_in_chinese, point >= 0x80, out);
    code.write(out);
    Ok(1)
}

pub fn shift(is_in_chinese: &mut bool, to_chinese: bool, out: &mut Vec<u8>) {
    if *is_in_chinese != to_chinese {
        out.extend(if to_chinese { b"~{" } else { b"~}" });
        *is_in_chinese = to_chinese;
    }
}
