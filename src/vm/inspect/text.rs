//! The `.pyasm` text behind a code object. It serves only to tell people where they are: the CPU runs the bytes.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::uncounted;
use crate::prelude::*;
use bytecode::{Object, Target};

/// Works out where the bytes that a text assembles to come from.
pub type Mapper = fn(text: &[u8], target: &Target) -> TextMap;

/// What a [`Mapper`] finds.
#[derive(Debug)]
pub struct TextMap {
    /// The text, with `\n` for each line end.
    pub source: String,
    /// In the order of [`bytecode::Code::walk`].
    pub codes: Vec<CodeMap>,
    line_starts: Vec<usize>,
}

impl TextMap {
    /// `text` may have any kind of line end.
    pub fn new(text: &str, codes: Vec<CodeMap>) -> Self {
        let source = text.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(source.match_indices('\n').map(|(end, _)| end + 1)).collect();
        Self { source, codes, line_starts }
    }

    /// Where a line starts in the source, and what it holds.
    pub fn line(&self, number: i32) -> Option<(usize, &str)> {
        let start = *self.line_starts.get(usize::try_from(number).ok()?.checked_sub(1)?)?;
        Some((start, self.source[start..].lines().next()?))
    }
}

/// Where the bytes of one code object come from.
#[derive(Debug, Default)]
pub struct CodeMap {
    /// The offset and the name of each label, in order.
    pub labels: Vec<(usize, String)>,
    /// The offset of each instruction and its line, counted from 1.
    pub lines: Vec<(usize, i32)>,
}

impl CodeMap {
    /// The line of the instruction that holds an offset.
    pub fn line_at(&self, offset: usize) -> Option<i32> {
        self.lines[..self.lines.partition_point(|&(start, _)| start <= offset)].last().map(|&(_, line)| line)
    }

    /// The first label at an offset.
    pub fn label_at(&self, offset: usize) -> Option<&str> {
        let (start, label) = self.labels.get(self.labels.partition_point(|&(start, _)| start < offset))?;
        (*start == offset).then_some(label)
    }
}

/// A file that was assembled.
#[derive(Debug)]
pub struct Text {
    /// Its name, as the user or the import gave it.
    pub path: Vec<u8>,
    bytes: Vec<u8>,
    target: Target,
    mapper: Mapper,
    map: OnceLock<TextMap>,
}

impl Text {
    /// `mapper` is called only if someone asks for a place.
    pub fn new(path: Vec<u8>, bytes: Vec<u8>, target: Target, mapper: Mapper) -> Arc<Self> {
        Arc::new(Self { path, bytes, target, mapper, map: OnceLock::new() })
    }

    /// Its lines and labels.
    pub fn map(&self) -> &TextMap {
        self.map.get_or_init(|| uncounted(|| (self.mapper)(&self.bytes, &self.target)))
    }
}

/// One code object of a text.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The file.
    pub text: Arc<Text>,
    /// The index into [`TextMap::codes`].
    pub index: usize,
}

impl Origin {
    /// Where its bytes come from.
    pub fn map(&self) -> Option<&CodeMap> {
        self.text.map().codes.get(self.index)
    }
}

/// Each run reads an imported text anew, so the path stands for it.
impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && self.text.path == other.text.path
    }
}

impl Eq for Origin {}

/// By the address of the code object, which is kept alive so that no other can take it.
#[derive(Default)]
struct Origins(RefCell<HashMap<usize, (Ref<Code>, Origin)>>);

/// Notes that `text` assembled to `module`, of which `loaded` was made.
pub(crate) fn remember_origins(text: &Arc<Text>, module: &bytecode::Code, loaded: &Ref<Code>) {
    let indexes: HashMap<_, _> = module.walk().map(std::ptr::from_ref).zip(0..).collect();
    let origins = state::<Origins>();
    let mut pending = vec![(module, loaded.clone())];
    while let Some((plain, loaded)) = pending.pop() {
        for (constant, value) in plain.consts.iter().zip(loaded.consts.iter()) {
            if let (Object::Code(inner), Some(inner_loaded)) = (constant, value.exact_ref()) {
                pending.push((inner, inner_loaded));
            }
        }
        let origin = Origin { text: text.clone(), index: indexes[&std::ptr::from_ref(plain)] };
        origins.0.borrow_mut().insert(std::ptr::from_ref::<Code>(&loaded).addr(), (loaded, origin));
    }
}

pub(crate) fn origin_of(code: &Code) -> Option<Origin> {
    state::<Origins>().0.borrow().get(&std::ptr::from_ref(code).addr()).map(|(_, origin)| origin.clone())
}
