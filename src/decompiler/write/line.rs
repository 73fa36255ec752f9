//! One logical line, and how it is spread over several if it is too wide.

/// No line is wider than this, where it can be helped. So none has too much code for the peephole pass.
const WIDTH: usize = 100;

pub const INDENT: usize = 4;

/// Brackets around less than this are not worth a line of their own.
const SHORT_GROUP: usize = 10;

/// Items that are no wider than this share their lines.
const SHORT_ITEM: usize = 24;

#[derive(Default)]
pub struct Line {
    pub text: String,
    /// Whether to break it just where the original source did.
    pub keeps_original_breaks: bool,
    marks: Vec<Mark>,
    open: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Mark {
    position: usize,
    kind: MarkKind,
}

#[derive(Clone, Copy)]
enum MarkKind {
    /// The start of a group, with the index of its end. A bare group has no brackets unless it needs them to break.
    Open {
        is_bare: bool,
        close: usize,
    },
    Close,
    Break {
        is_original: bool,
    },
}

/// Which of a group's own breaks are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Breaks {
    Needed,
    All,
}

impl Line {
    fn mark(&mut self, kind: MarkKind) {
        self.marks.push(Mark { position: self.text.len(), kind });
    }

    /// Starts a group after this bracket, which may be empty.
    pub fn open(&mut self, bracket: &str) {
        self.text.push_str(bracket);
        self.open.push(self.marks.len());
        self.mark(MarkKind::Open { is_bare: bracket.is_empty(), close: 0 });
    }

    pub fn close(&mut self, bracket: &str) {
        if let Some(open) = self.open.pop() {
            self.marks[open].kind = MarkKind::Open { is_bare: bracket.is_empty(), close: self.marks.len() };
        }
        self.mark(MarkKind::Close);
        self.text.push_str(bracket);
    }

    /// A space, at which the line may break.
    pub fn space(&mut self) {
        self.text.push(' ');
        self.mark(MarkKind::Break { is_original: false });
    }

    /// The same, where the original source did break.
    pub fn original_break(&mut self) {
        self.text.push(' ');
        self.mark(MarkKind::Break { is_original: true });
    }

    /// Moves the line onto the end of `out`, without a line end.
    pub fn flush(&mut self, out: &mut String, indent: usize) {
        let column = out.len() - out.rfind('\n').map_or(0, |end| end + 1);
        let mut wrapper = Wrapper { line: self, out, column, position: 0, depth: 0 };
        if self.keeps_original_breaks {
            wrapper.as_original(indent + INDENT);
        } else if column + self.text.len() > WIDTH {
            wrapper.items(0, self.marks.len(), indent, false, Breaks::Needed);
        }
        wrapper.copy_to(self.text.len());
        self.clear();
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.marks.clear();
        self.keeps_original_breaks = false;
    }

    /// Where a mark is, or the end of the text for the one after the last.
    fn position(&self, index: usize) -> usize {
        self.marks.get(index).map_or(self.text.len(), |mark| mark.position)
    }

    /// Whether all that a group holds is another in brackets, as in `f([a, b])`.
    fn holds_only_brackets(&self, open: usize, close: usize) -> bool {
        let MarkKind::Open { is_bare: false, close: inner_close } = self.marks[open + 1].kind else { return false };
        inner_close + 1 == close && self.position(open + 1) == self.position(open) + 1
    }

    /// The breaks among these marks that are in no inner group.
    fn own_breaks(&self, mut index: usize, end: usize) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            while index < end {
                index += 1;
                match self.marks[index - 1].kind {
                    MarkKind::Open { close, .. } => index = close + 1,
                    _ => return Some(index - 1),
                }
            }
            None
        })
    }
}

struct Wrapper<'w> {
    line: &'w Line,
    out: &'w mut String,
    column: usize,
    /// How much of the text has been copied.
    position: usize,
    depth: usize,
}

impl Wrapper<'_> {
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column = text.rfind('\n').map_or(self.column + text.len(), |end| text.len() - end - 1);
    }

    fn copy_to(&mut self, position: usize) {
        self.put(&self.line.text[self.position..position]);
        self.position = position;
    }

    fn new_line(&mut self, indent: usize, is_in_brackets: bool) {
        if !is_in_brackets {
            self.out.push('\\');
        } else if self.out.ends_with(' ') {
            self.out.pop();
        }
        self.column = indent.min(WIDTH);
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n(' ', self.column));
    }

    fn fits(&self, position: usize) -> bool {
        self.column + position - self.position <= WIDTH
    }

    fn as_original(&mut self, indent: usize) {
        let mut brackets = Vec::new();
        for &Mark { position, kind } in &self.line.marks {
            match kind {
                MarkKind::Open { is_bare, .. } => brackets.push(!is_bare || brackets.last() == Some(&true)),
                MarkKind::Close => _ = brackets.pop(),
                MarkKind::Break { is_original: true } => {
                    self.copy_to(position);
                    self.new_line(indent, brackets.last() == Some(&true));
                }
                MarkKind::Break { .. } => {}
            }
        }
    }

    /// Lays out the marks from `index` to `end`, which are those of one group.
    fn items(&mut self, mut index: usize, end: usize, indent: usize, is_in_brackets: bool, breaks: Breaks) {
        let is_sole_item = self.line.own_breaks(index, end).next().is_none();
        while index < end {
            self.copy_to(self.line.position(index));
            if let MarkKind::Open { is_bare, close } = self.line.marks[index].kind {
                self.depth += 1;
                bytecode::descend(self.depth, || match is_bare && is_in_brackets {
                    true => self.operands(index, close, if is_sole_item { indent } else { indent + INDENT }),
                    false => self.group(index, close, indent, is_bare),
                });
                self.depth -= 1;
                index = close;
            } else {
                let item_end = self.line.own_breaks(index + 1, end).next().unwrap_or(end);
                if breaks == Breaks::All || !self.fits(self.line.position(item_end)) {
                    self.new_line(if is_in_brackets { indent } else { indent + INDENT }, is_in_brackets);
                }
            }
            index += 1;
        }
        self.copy_to(self.line.position(end));
    }

    /// A bare group inside brackets, where it can break as it is.
    fn operands(&mut self, open: usize, close: usize, indent: usize) {
        if !self.fits(self.line.position(close) + 1) {
            self.items(open + 1, close, indent, true, self.breaks_for(open, close));
        }
        self.copy_to(self.line.position(close));
    }

    /// A group whose content gets lines of its own between its brackets, if it is too wide.
    fn group(&mut self, open: usize, close: usize, indent: usize, is_bare: bool) {
        let start = self.line.position(open);
        let end = self.line.position(close);
        let fits_alone = indent + INDENT + end - start <= WIDTH;
        let is_one_piece = close == open + 1;
        if self.fits(self.line.position(close + 1).min(end + SHORT_GROUP))
            || end - start < SHORT_GROUP
            || is_one_piece && !fits_alone
        {
            return self.copy_to(end);
        } else if self.line.holds_only_brackets(open, close) {
            return self.items(open + 1, close, indent, true, Breaks::Needed);
        }
        self.put(if is_bare { "(" } else { "" });
        self.new_line(indent + INDENT, true);
        let breaks = if fits_alone { Breaks::Needed } else { self.breaks_for(open, close) };
        self.items(open + 1, close, indent + INDENT, true, breaks);
        self.new_line(indent, true);
        self.put(if is_bare { ")" } else { "" });
    }

    /// Many short and simple items fill their lines, and others get one each.
    fn breaks_for(&self, open: usize, close: usize) -> Breaks {
        let (mut start, mut count) = (self.line.position(open), 0);
        for end in self.line.own_breaks(open + 1, close).chain([close]).map(|index| self.line.position(index)) {
            if end - start > SHORT_ITEM || self.line.text[start..end].contains(": ") {
                return Breaks::All;
            }
            (start, count) = (end, count + 1);
        }
        if count > 1 { Breaks::Needed } else { Breaks::All }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `x = `, and the items in one group.
    fn laid_out([open, close]: [&str; 2], items: &[String]) -> String {
        let mut line = Line { text: "x = ".to_owned(), ..Line::default() };
        line.open(open);
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                line.text.push(',');
                line.space();
            }
            line.text.push_str(item);
        }
        line.close(close);
        let mut out = String::new();
        line.flush(&mut out, 0);
        out
    }

    #[test]
    fn a_line_breaks_only_past_the_width() {
        let fitting = "a".repeat(WIDTH - "x = []".len());
        let wider = "a".repeat(WIDTH - "x = [".len());
        assert_eq!(laid_out(["[", "]"], std::slice::from_ref(&fitting)), format!("x = [{fitting}]"));
        assert_eq!(laid_out(["[", "]"], std::slice::from_ref(&wider)), format!("x = [\n    {wider}\n]"));
    }

    #[test]
    fn long_items_get_a_line_each_and_a_bare_group_gets_brackets() {
        let item = "a".repeat(WIDTH / 2);
        assert_eq!(laid_out(["", ""], &[item.clone(), item.clone()]), format!("x = (\n    {item},\n    {item}\n)"));
    }

    #[test]
    fn short_items_fill_their_lines() {
        let text = laid_out(["[", "]"], &vec!["abc".to_owned(); 40]);
        assert_eq!(text.lines().map(|line| line.matches("abc").count()).collect::<Vec<_>>(), [0, 19, 19, 2, 0]);
    }
}
