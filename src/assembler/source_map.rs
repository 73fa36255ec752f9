//! What a text says about its code objects and the bytes do not: the labels, and the line of each instruction.

use std::sync::Arc;

use hashbrown::HashMap;
use nom::Offset;

use super::decode::decode;
use super::encode::Encoded;
use super::{Log, link, read};
use bytecode::{Code, Name, Target};

/// Where the bytes of one code object come from.
#[derive(Debug, Clone)]
pub struct SourceMap {
    /// Its `co_name`.
    pub name: Name,
    /// Its `co_code`.
    pub bytecode: Arc<[u8]>,
    /// The offset and the name of each label, in order.
    pub labels: Vec<(usize, String)>,
    /// The offset of each instruction and its line in the text, counted from 1.
    pub lines: Vec<(usize, i32)>,
}

/// A map for each code object in the order of [`Code::walk`], or none if the text does not assemble.
pub fn source_maps(text: &[u8], target: &Target) -> Vec<SourceMap> {
    let (source, None) = decode(text) else { return Vec::new() };
    let line_starts = read::lines(&source).map(|line| source.offset(line)).collect();
    let mut log =
        Log { source: &source, diagnostics: Vec::new(), maps: Some(Collector { line_starts, maps: Vec::new() }) };
    let bytes = read::program(&mut log, target).and_then(|program| link::pyc(&program, &mut log));
    bytes.and(log.maps).map(|collector| collector.maps).unwrap_or_default()
}

pub(super) struct Collector {
    line_starts: Vec<usize>,
    maps: Vec<SourceMap>,
}

impl Collector {
    pub fn add(&mut self, code: &Code, encoded: &Encoded<'_>, source: &str) {
        let line_of = |part: &str| self.line_starts.partition_point(|&start| start <= source.offset(part)) as i32;
        let lines = encoded.places.iter().map(|place| (place.offset, line_of(place.at))).collect();
        let mut labels: Vec<_> = encoded.labels().map(|(offset, name)| (offset, name.to_owned())).collect();
        labels.sort();
        self.maps.push(SourceMap { name: code.name.clone(), bytecode: code.bytecode.clone(), labels, lines });
    }

    /// Two code objects may be equal, but each has bytes of its own.
    pub fn arrange_as(&mut self, module: &Code) {
        let by_bytes: HashMap<_, _> = self.maps.drain(..).map(|map| (map.bytecode.as_ptr(), map)).collect();
        self.maps = module.walk().map(|code| by_bytes[&code.bytecode.as_ptr()].clone()).collect();
    }
}
