//! Reading a replay.

use std::io::Cursor;

use hitlock::replay::{self, Tick};

use super::calls;

pub type Reader = replay::Reader<Cursor<Vec<u8>>>;

calls! {
    /// The methods of a replay.
    ReplayCalls(reader: &mut Reader);

    fn header() -> &Reader { reader }
    /// The next tick, or null at the end. The first is the one that the recording began at.
    fn read() -> Option<Tick> { reader.next().transpose()? }
}

/// By bit, with empty names for those that have none.
pub fn tag_names(reader: &Reader) -> Vec<String> {
    let name = |bit| reader.labels().tag(bit);
    let count = (0..64).rfind(|&bit| name(bit).is_some()).map_or(0, |last| last + 1);
    (0..count).map(|bit| name(bit).unwrap_or_default().into()).collect()
}
