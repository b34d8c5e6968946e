//! States to start from, in bounded memory.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::replay::{Bookmark, Labels};
use crate::{Sim, Snapshot};

const MOST_SPREAD: usize = 256;
const MOST_NEAR: usize = 6;
/// So far before the tick that is sought, a seek leaves states for stepping back.
const NEAR_TICKS: [u64; 3] = [8, 64, 512];

/// All that it takes to play on from before a tick.
#[derive(Debug)]
pub(super) struct Checkpoint {
    pub(super) tick: u64,
    pub(super) snapshot: Snapshot,
    pub(super) labels: Arc<Labels>,
    pub(super) bookmark: Option<Bookmark>,
    pub(super) bytes: usize,
}

/// About what a snapshot of it takes.
pub(super) fn bytes_of(sim: &Sim) -> usize {
    1024 + 224 * sim.world().len() + 448 * sim.tasks().len() + 40 * sim.marks().len()
}

#[derive(Debug)]
pub(super) struct Checkpoints {
    pub(super) most_bytes: usize,
    first_tick: u64,
    /// Evenly over all that has been played.
    spread: BTreeMap<u64, Checkpoint>,
    spacing_ticks: u64,
    /// Before the ticks that were sought last.
    near: VecDeque<Checkpoint>,
}

impl Checkpoints {
    pub(super) fn new(first_tick: u64, most_bytes: usize) -> Self {
        let (spread, near) = (BTreeMap::new(), VecDeque::new());
        Self { most_bytes, first_tick, spread, spacing_ticks: 4, near }
    }

    /// The last one at or before a tick.
    pub(super) fn before(&self, tick: u64) -> Option<&Checkpoint> {
        let spread = self.spread.range(..=tick).next_back().map(|(_, own)| own);
        let near = self.near.iter().filter(|own| own.tick <= tick);
        near.chain(spread).max_by_key(|own| own.tick)
    }

    /// Whether one should be made before `tick`, on the way to `goal`.
    pub(super) fn is_due(&self, tick: u64, goal: u64) -> bool {
        (self.is_spread(tick) || NEAR_TICKS.contains(&(goal - tick)))
            && self.before(tick).is_none_or(|own| own.tick < tick)
    }

    fn is_spread(&self, tick: u64) -> bool {
        (tick - self.first_tick).is_multiple_of(self.spacing_ticks)
    }

    /// When they grow too many or too large, every other one goes. The first always stays.
    pub(super) fn keep(&mut self, checkpoint: Checkpoint) {
        if self.is_spread(checkpoint.tick) {
            self.spread.insert(checkpoint.tick, checkpoint);
        } else {
            self.near.push_back(checkpoint);
        }
        while self.near.len() > MOST_NEAR || total(self.near.iter()) > self.most_bytes / 4 {
            self.near.pop_front();
        }
        while self.spread.len() > MOST_SPREAD
            || self.spread.len() > 1 && total(self.spread.values()) > self.most_bytes / 4 * 3
        {
            self.spacing_ticks *= 2;
            let (first, spacing) = (self.first_tick, self.spacing_ticks);
            self.spread.retain(|tick, _| (tick - first).is_multiple_of(spacing));
        }
    }
}

fn total<'a>(checkpoints: impl Iterator<Item = &'a Checkpoint>) -> usize {
    checkpoints.map(|own| own.bytes).sum()
}
