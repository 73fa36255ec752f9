//! UTF-16, UTF-32, and the four bytes for each character that a wide build holds inside.

use semantics::codec::utf16::{for_each_unit, is_high_surrogate, join_surrogates};

use super::Decoder;
use crate::object::text::unicode::MAX_CODE_POINT;
use crate::prelude::*;

const BYTE_ORDER_MARK: u32 = 0xfeff;

/// The bytes in one unit.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Two = 2,
    Four = 4,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Little = -1,
    Big = 1,
}

impl Order {
    /// As `_codecs` numbers them, where 0 leaves the order open.
    pub fn from_sign(number: i32) -> Option<Self> {
        (number != 0).then_some(if number < 0 { Self::Little } else { Self::Big })
    }

    #[inline]
    fn read(self, width: Width, bytes: &[u8]) -> Option<u32> {
        Some(match (width, self) {
            (Width::Two, Self::Little) => u16::from_le_bytes(*bytes.first_chunk()?).into(),
            (Width::Two, Self::Big) => u16::from_be_bytes(*bytes.first_chunk()?).into(),
            (Width::Four, Self::Little) => u32::from_le_bytes(*bytes.first_chunk()?),
            (Width::Four, Self::Big) => u32::from_be_bytes(*bytes.first_chunk()?),
        })
    }

    #[inline]
    fn write(self, width: Width, out: &mut Vec<u8>, unit: u32) {
        match (width, self) {
            (Width::Two, Self::Little) => out.extend((unit as u16).to_le_bytes()),
            (Width::Two, Self::Big) => out.extend((unit as u16).to_be_bytes()),
            (Width::Four, Self::Little) => out.extend(unit.to_le_bytes()),
            (Width::Four, Self::Big) => out.extend(unit.to_be_bytes()),
        }
    }
}

pub fn encode(text: &[u32], width: Width, order: Option<Order>) -> Result<Ref<Str>> {
    budget::reserve::<[u32; 2]>(text.len())?;
    let mut out = Vec::with_capacity((text.len() + 1) * width as usize);
    let mut write = |unit| order.unwrap_or(Order::Little).write(width, &mut out, unit);
    if order.is_none() {
        write(BYTE_ORDER_MARK);
    }
    match width {
        Width::Two => text.iter().for_each(|&point| for_each_unit(point, &mut write)),
        Width::Four => text.iter().copied().for_each(write),
    }
    Ok(Str::new(&out))
}

pub fn internal_bytes(text: &[u32]) -> Result<Ref<Str>> {
    encode(text, Width::Four, Some(Order::Little))
}

/// An `order` that is open is set by a byte-order mark.
pub fn decode(
    bytes: &[u8],
    errors: Option<&Str>,
    is_final: bool,
    width: Width,
    order: &mut Option<Order>,
) -> Result<(Ref<Unicode>, usize)> {
    Decoder::new(if width == Width::Two { "utf16" } else { "utf32" }, bytes, errors, is_final).run(|decoder| {
        if order.is_none() {
            *order =
                [Order::Little, Order::Big].into_iter().find(|order| order.read(width, bytes) == Some(BYTE_ORDER_MARK));
            decoder.position = order.map_or(0, |_| width as usize);
        }
        decode_units(decoder, width, order.unwrap_or(Order::Little))
    })
}

fn decode_units(decoder: &mut Decoder, width: Width, order: Order) -> Result<()> {
    while let rest @ [_, ..] = decoder.rest() {
        match order.read(width, rest) {
            None if !decoder.is_final => break,
            None => decoder.fail(rest.len(), "truncated data")?,
            Some(unit @ 0xd800..0xe000) if width == Width::Two => match order.read(width, &rest[2..]) {
                None if !decoder.is_final => break,
                None => decoder.fail(rest.len(), "unexpected end of data")?,
                Some(next) => match join_surrogates(unit, next) {
                    Some(point) => decoder.emit(point, 4),
                    None if is_high_surrogate(unit) => decoder.fail(2, "illegal UTF-16 surrogate")?,
                    None => decoder.fail(2, "illegal encoding")?,
                },
            },
            Some(point @ ..=MAX_CODE_POINT) => decoder.emit(point, width as usize),
            Some(_) => decoder.fail(4, "code point not in range(0x110000)")?,
        }
    }
    Ok(())
}

pub fn decode_internal(bytes: &[u8], errors: Option<&Str>) -> Result<(Ref<Unicode>, usize)> {
    Decoder::new("unicode_internal", bytes, errors, true).run(|decoder| {
        while let rest @ [_, ..] = decoder.rest() {
            match Order::Little.read(Width::Four, rest) {
                None => decoder.fail(rest.len(), "truncated input")?,
                Some(point @ ..=MAX_CODE_POINT) => decoder.emit(point, 4),
                Some(_) => decoder.fail(4, "illegal code point (> 0x10FFFF)")?,
            }
        }
        Ok(())
    })
}
