//! Playing a replay again, and comparing all that it recorded.

use alloc::vec::Vec;
use std::io::Read;

use super::difference::{of_checksums, of_items, of_lists, of_states};
use crate::replay::{Difference, Error, Reader, RecordedQuery, Tick};
use crate::sim::{Event, Sim};
use crate::world::Hits;

/// What [`verify`] found. A replay can both have a mismatch and end in an error.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Verification {
    first_tick: Option<u64>,
    /// The last tick that matched, and its checksum.
    matched: Option<(u64, u64)>,
    mismatch: Option<Difference>,
    error: Option<Error>,
}

impl Verification {
    /// Whether the replay is whole, and this machine computes all that it recorded.
    pub const fn is_ok(&self) -> bool {
        self.mismatch.is_none() && self.error.is_none()
    }

    /// The desync: the first thing that this machine computes differently.
    pub const fn mismatch(&self) -> Option<&Difference> {
        self.mismatch.as_ref()
    }

    /// Why the replay could not be read to its end.
    pub const fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// The tick that the replay begins at.
    pub const fn first_tick(&self) -> Option<u64> {
        self.first_tick
    }

    /// The last tick up to which all matched.
    pub fn last_tick(&self) -> Option<u64> {
        self.matched.map(|(tick, _)| tick)
    }

    /// The checksum at [`last_tick`](Self::last_tick).
    pub fn checksum(&self) -> Option<u64> {
        self.matched.map(|(_, checksum)| checksum)
    }
}

/// Simulates a replay again, and compares each query, decision, event, stored state and checksum.
/// It takes memory in proportion to the state, however long the match.
pub fn verify(replay: impl Read) -> Verification {
    let mut reader = match Reader::new(replay) {
        Ok(reader) => reader,
        Err(error) => return Verification { error: Some(error), ..Verification::default() },
    };
    reader.gathers_labels = false;
    let (mut sim, mut events, mut hits) = (reader.start(), Vec::new(), Hits::new());
    let mut found = Verification { first_tick: Some(sim.tick), ..Verification::default() };
    while let Some(tick) = reader.next() {
        match tick {
            Err(error) => found.error = Some(error),
            Ok(_) if found.mismatch.is_some() => {}
            Ok(tick) => match check(&tick, reader.stored_state(), &mut sim, &mut events, &mut hits)
            {
                Some(mismatch) => found.mismatch = Some(mismatch.at(tick.number)),
                None => found.matched = Some((tick.number, tick.checksum)),
            },
        }
    }
    found
}

/// Plays a tick, and gives the first thing in it that comes out differently.
pub(super) fn check(
    tick: &Tick,
    stored: Option<&Sim>,
    sim: &mut Sim,
    events: &mut Vec<Event>,
    hits: &mut Hits,
) -> Option<Difference> {
    let (mut early, mut late) = (None, None);
    let played = tick.run(sim, events, None, |place, world| {
        let recorded = &tick.queries[place];
        let (own, _) = RecordedQuery::run(world, &recorded.query, hits);
        let first = if recorded.phase == 0 { &mut early } else { &mut late };
        if first.is_none() && (own.is_refused, &own.hits) != (recorded.is_refused, &recorded.hits) {
            *first = of_items(place, [Some(recorded), Some(&own)]);
        }
    });
    early
        .or_else(|| of_lists(&tick.events, events))
        .or_else(|| of_lists(&tick.decisions, &tick.decisions[..played.decided]))
        .or_else(|| of_states([stored?, sim]))
        .or_else(|| of_checksums([tick.checksum, tick.checksum_of(sim)]))
        .or(late)
}
