//! The framing, written again from docs/replay-format.md.

use twox_hash::XxHash3_64;

pub const REPLAY: &[u8; 8] = b"\x89HLR\r\n\x1a\n";
pub const SNAPSHOT: &[u8; 8] = b"\x89HLS\r\n\x1a\n";
pub const ONE: i64 = 1 << 32;

/// Little-endian numbers and byte vectors, one after another.
macro_rules! le {
    ($($part:expr),* $(,)?) => { [$($crate::bytes::Part::bytes(&$part)),*].concat() };
}
pub(crate) use le;

pub trait Part {
    fn bytes(&self) -> Vec<u8>;
}

macro_rules! parts {
    ($($type:ty),*) => {$(
        impl Part for $type {
            fn bytes(&self) -> Vec<u8> {
                self.to_le_bytes().into()
            }
        }
    )*};
}
parts!(u8, u16, u32, u64, i64);

impl Part for Vec<u8> {
    fn bytes(&self) -> Vec<u8> {
        self.clone()
    }
}

/// Format 2's unsigned number. `z` and `fx` are its `int` and `fx`.
pub fn n(number: u128) -> Vec<u8> {
    let low = number as u8 % 128;
    if number < 128 { vec![low] } else { le![low + 128, n(number / 128)] }
}

fn folded(number: i64) -> u128 {
    2 * u128::from(number.unsigned_abs()) - u128::from(number < 0)
}

pub fn z(number: i64) -> Vec<u8> {
    n(folded(number))
}

pub fn fx(bits: i64) -> Vec<u8> {
    if bits % (1 << 24) == 0 { n(2 * folded(bits >> 24)) } else { n(2 * folded(bits) + 1) }
}

pub fn list(items: &[Vec<u8>]) -> Vec<u8> {
    le![items.len() as u64, items.concat()]
}

/// A mask, and the fields that have these bits.
pub fn fields(present: &[(u32, Vec<u8>)]) -> Vec<u8> {
    let mask: u32 = present.iter().map(|(bit, _)| 1 << bit).sum();
    le![mask, present.iter().flat_map(|(_, bytes)| bytes.clone()).collect::<Vec<u8>>()]
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    pub tag: u8,
    pub more: u8,
    pub payload: Vec<u8>,
}

pub fn chunk(tag: u8, payload: Vec<u8>) -> Chunk {
    Chunk { tag, more: 0, payload }
}

#[derive(Clone, Debug)]
pub struct File {
    /// Without its checksum.
    pub header: Vec<u8>,
    pub chunks: Vec<Chunk>,
}

impl File {
    pub fn new(magic: &[u8; 8], content: u64, chunks: Vec<Chunk>) -> Self {
        Self { header: le![magic.to_vec(), 1_u32, 1_u32, content], chunks }
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let chunks = spans(bytes).into_iter().map(|span| {
            let bytes = &bytes[span];
            Chunk { tag: bytes[0], more: bytes[1], payload: bytes[8..bytes.len() - 8].into() }
        });
        Self { header: bytes[..24].into(), chunks: chunks.collect() }
    }

    /// The bytes, with valid checksums.
    pub fn seal(&self) -> Vec<u8> {
        let mut chain = XxHash3_64::oneshot(&self.header);
        let mut bytes = le![self.header, chain];
        for Chunk { tag, more, payload } in &self.chunks {
            let head = le![*tag, *more, u16::try_from(payload.len()).unwrap()];
            let covered = le![head, XxHash3_64::oneshot_with_seed(chain, &head) as u32, *payload];
            chain = XxHash3_64::oneshot_with_seed(chain, &covered);
            bytes.extend(le![covered, chain]);
        }
        bytes
    }

    /// The payload of a tick, in a replay whose ticks are one chunk each and begin at 0.
    pub fn tick(&mut self, tick: u64) -> &mut Vec<u8> {
        &mut self
            .chunks
            .iter_mut()
            .filter(|own| own.tag == b'T')
            .nth(tick as usize)
            .unwrap()
            .payload
    }
}

/// A released file. Those at the top of the folder are in format 1.
pub fn golden(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/golden/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Where each chunk is.
pub fn spans(bytes: &[u8]) -> Vec<std::ops::Range<usize>> {
    let (mut spans, mut at) = (Vec::new(), 32);
    while at < bytes.len() {
        let end = at + 16 + usize::from(u16::from_le_bytes([bytes[at + 2], bytes[at + 3]]));
        spans.push(std::mem::replace(&mut at, end)..end);
    }
    spans
}

/// Replaces the one place where some bytes are.
#[track_caller]
pub fn swap(bytes: &mut Vec<u8>, old: &[u8], new: &[u8]) {
    let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(old)).collect();
    assert_eq!(places.len(), 1);
    bytes.splice(places[0]..places[0] + old.len(), new.iter().copied());
}
