//! The bytes that cross the boundary: each value is a tag and then its content, little-endian.
//! `src/tape.ts` is the other side.

// Both ways.
pub const NONE: u8 = 0;
pub const FALSE: u8 = 1;
pub const TRUE: u8 = 2;
/// An `f64`.
pub const NUMBER: u8 = 3;
/// A `bigint`, as a `u64`.
pub const UNSIGNED: u8 = 4;
/// A `bigint`, as an `i64`.
pub const SIGNED: u8 = 5;
/// This and the next three have their length in bytes as a `u32`, and then those bytes.
pub const TEXT: u8 = 6;
pub const BYTES: u8 = 7;
pub const LIST: u8 = 8;
/// Keys and values in turn.
pub const TABLE: u8 = 9;

/// Never crosses: one of some bytes that are read as a list.
pub const BYTE: u8 = u8::MAX;

// Only to JavaScript.
/// The bits of an `Fx`.
pub const FX: u8 = 10;
/// The address and length of a static string, which JavaScript decodes only once.
pub const WORD: u8 = 11;
/// The name of a result, as a word has it, and then its fields.
pub const RECORD: u8 = 12;
/// This and the next have their length in bytes, and then values without tags.
pub const NUMBERS: u8 = 13;
pub const FXS: u8 = 14;
/// The bits of an x and a y.
pub const VECTOR: u8 = 15;

/// `Number.MAX_SAFE_INTEGER`.
pub const MAX_SAFE: u64 = (1 << 53) - 1;
