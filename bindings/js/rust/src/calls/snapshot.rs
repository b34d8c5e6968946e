//! What a snapshot says of itself.

use hitlock::Snapshot;

use super::calls;
use crate::input::Bytes;
use crate::output::Big;

calls! {
    /// The methods of a snapshot.
    SnapshotView(snapshot: &Snapshot);

    /// That of the simulation that it was taken from.
    fn checksum() -> Big { Big(snapshot.checksum()) }
    /// Its bytes, which load in any language. `content` is the game's own version, by default 0.
    fn to_bytes(content: Option<u64>) -> Bytes { Bytes(snapshot.to_bytes(content.unwrap_or(0))) }
}
