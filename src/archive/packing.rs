//! The ways in which a member's bytes are compressed.

use std::ops::Range;

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::{deflate, inflate};

use crate::field::slice;
use crate::limits::max_inflated_size;
use crate::{Damage, Error};

const COMPRESSION_LEVEL: u8 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Stored,
    Deflate,
    /// Deflate with zlib's header and checksum.
    Zlib,
}

impl Method {
    pub fn pack(self, content: &[u8]) -> Vec<u8> {
        match self {
            Self::Stored => content.to_vec(),
            Self::Deflate => deflate::compress_to_vec(content, COMPRESSION_LEVEL),
            Self::Zlib => deflate::compress_to_vec_zlib(content, COMPRESSION_LEVEL),
        }
    }
}

/// Where a member's bytes lie in its container, and what they must unpack to.
#[derive(Debug, Clone)]
pub struct Packed {
    pub range: Range<u64>,
    pub method: Method,
    pub size: Option<u64>,
    pub crc: Option<u32>,
}

impl Packed {
    pub fn unpacks_like(&self, other: &Self) -> bool {
        self.method == other.method && self.size == other.size && self.crc == other.crc
    }

    pub fn unpack(&self, container: &[u8]) -> Result<Vec<u8>, Error> {
        let packed = slice(container, self.range.clone())?;
        let damaged = |cause| Error::from(Damage::at(self.range.start, cause));
        let limit = max_inflated_size(packed.len());
        if self.size.is_some_and(|size| size > limit as u64) {
            return Err(Error::TooLarge(limit));
        }
        let inflated = match self.method {
            Method::Stored => Ok(packed.to_vec()),
            Method::Deflate => inflate::decompress_to_vec_with_limit(packed, limit),
            Method::Zlib => inflate::decompress_to_vec_zlib_with_limit(packed, limit),
        };
        let content = inflated.map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => Error::TooLarge(limit),
            _ => damaged("the compressed data does not inflate"),
        })?;
        if self.size.is_some_and(|size| size != content.len() as u64) {
            return Err(damaged("the data does not have the size that the container states"));
        }
        if self.crc.is_some_and(|crc| crc != crc32fast::hash(&content)) {
            return Err(damaged("the data does not match its checksum"));
        }
        Ok(content)
    }
}
