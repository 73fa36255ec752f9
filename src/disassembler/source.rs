//! The lines of the Python source, to show beside the instructions that they became.

use bytecode::literal::printable;

/// How much of a line is shown. It may be shown many times.
const LONGEST_LINE: usize = 200;

#[derive(Default)]
pub struct SourceLines<'a>(Vec<&'a [u8]>);

impl<'a> SourceLines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
        let lines = text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        Self(lines.flat_map(|line| line.split(|&byte| byte == b'\r')).collect())
    }

    /// A line without its indentation, safe for a comment. An empty one gives nothing.
    #[inline]
    pub fn line(&self, number: i32) -> Option<String> {
        let line = self.0.get(usize::try_from(number).ok()?.checked_sub(1)?)?;
        let shown = line[..line.len().min(2 * LONGEST_LINE)].trim_ascii();
        let ending = if shown.len() > LONGEST_LINE { "..." } else { "" };
        (!shown.is_empty()).then(|| printable(&shown[..shown.len().min(LONGEST_LINE)]) + ending)
    }
}
