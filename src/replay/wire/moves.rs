//! Moves. Armies march in the same order from tick to tick, and mostly straight on, so
//! a move is predicted from its unit's last position and motion, and from which unit came next.

use alloc::vec::Vec;
use core::mem;

use hashbrown::HashTable;

use super::codec::{Input, Output, Wire};
use super::numbers::{is_round, moved, offset};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::replay::Error;
use crate::replay::error::ensure;

/// One move, with these flags added. The bytes below it are the codes of other commands.
pub(super) const MOVE: u8 = 0x38;
const HAS_ID: u8 = 1;
/// How its motion is stored. With none of these, it is as before.
const PLAIN: u8 = 2;
const NUDGED: u8 = 4;
const PACKED: u8 = 6;
/// From 1 to 64 moves, all as foreseen.
const RUN: u8 = 0x40;
/// The same motion as before, by the unit whose id is from 1 to 128 above the latest.
const SKIP: u8 = 0x80;

/// Two such numbers take 9 bytes, and hold any motion from -8 to under 8.
const PACKED_BITS: u32 = 36;
/// A change of motion below this takes 4 bytes for each number. A unit that heads for a goal, and
/// rounds a little differently in each tick, takes 1.
const NUDGE_LIMIT: u64 = 1 << 26;

#[derive(Clone, Copy, Debug)]
struct Track {
    id: UnitId,
    position: Vec2,
    motion: Vec2,
    /// The unit that last moved after it.
    next: UnitId,
    /// The round in which it last moved. A run may name it once in a round, so that a few bytes
    /// cannot stand for more moves than there are units.
    round: u64,
}

impl Track {
    const fn new(id: UnitId, position: Vec2) -> Self {
        Self { id, position, motion: Vec2::ZERO, next: successor(id), round: 0 }
    }
}

const fn successor(id: UnitId) -> UnitId {
    UnitId::new(id.get().wrapping_add(1))
}

#[inline]
fn hash(id: UnitId) -> u64 {
    let product = u128::from(id.get()) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// What a keyframe keeps of [`MoveTracker`], beside the units' positions.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Predictions {
    latest: u64,
    /// By id: each motion, and step to the next unit's id, that is not as a new unit's.
    units: Vec<(UnitId, (Vec2, i64))>,
}

impl Wire for Predictions {
    fn put(&self, out: &mut Output) {
        self.latest.put(out);
        out.by_id(&self.units);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        Ok(Self { latest: input.take()?, units: input.by_id()? })
    }
}

/// What writer and reader both remember of the moves so far.
#[derive(Clone, Debug, Default)]
pub(super) struct MoveTracker {
    tracks: Vec<Track>,
    by_id: HashTable<usize>,
    /// The id of the unit that moved last, and where its track was.
    latest: u64,
    latest_index: usize,
    round: u64,
    /// Where the writer's last byte is, if that is a run.
    run: Option<usize>,
}

impl MoveTracker {
    pub(super) fn new(
        units: impl ExactSizeIterator<Item = (UnitId, Vec2)>,
        predictions: &Predictions,
    ) -> Result<Self, Error> {
        let (tracks, by_id) =
            (Vec::with_capacity(units.len()), HashTable::with_capacity(units.len()));
        let mut tracker = Self { tracks, by_id, latest: predictions.latest, ..Self::default() };
        units.for_each(|(id, position)| tracker.add(id, position));
        for &(id, (motion, step)) in &predictions.units {
            let (index, next) = (tracker.expect(id)?, id.get().wrapping_add_signed(step).into());
            (tracker.tracks[index].motion, tracker.tracks[index].next) = (motion, next);
        }
        Ok(tracker)
    }

    /// Starts afresh with these units, which ascend, and gives what it keeps of the past.
    pub(super) fn restart(
        &mut self,
        units: impl ExactSizeIterator<Item = (UnitId, Vec2)>,
    ) -> Predictions {
        let mut predictions =
            Predictions { latest: self.latest, units: Vec::with_capacity(units.len()) };
        let tracks = units.enumerate().map(|(place, (id, position))| {
            let new = Track::new(id, position);
            let Track { motion, next, .. } =
                self.find_near(id, place).map_or(new, |index| self.tracks[index]);
            let step = next.get().wrapping_sub(id.get()) as i64;
            predictions
                .units
                .extend(((motion, step) != (Vec2::ZERO, 1)).then_some((id, (motion, step))));
            Track { motion, next, ..new }
        });
        self.tracks = tracks.collect();
        self.by_id.clear();
        for (index, track) in self.tracks.iter().enumerate() {
            self.by_id.insert_unique(hash(track.id), index, |&index| hash(self.tracks[index].id));
        }
        predictions
    }

    pub(super) const fn len(&self) -> usize {
        self.tracks.len()
    }

    /// Each tick is a round.
    pub(super) fn begin_round(&mut self) {
        self.round += 1;
        self.run = None;
    }

    /// Begins to follow a unit, unless it does already.
    pub(super) fn add(&mut self, id: UnitId, position: Vec2) {
        if self.find(id).is_none() {
            let tracks = &mut self.tracks;
            tracks.push(Track::new(id, position));
            self.by_id.insert_unique(hash(id), tracks.len() - 1, |&index| hash(tracks[index].id));
        }
    }

    pub(super) fn remove(&mut self, id: UnitId) {
        let tracks = &mut self.tracks;
        let Ok(entry) = self.by_id.find_entry(hash(id), |&index| tracks[index].id == id) else {
            return;
        };
        let (index, _) = entry.remove();
        tracks.swap_remove(index);
        if let Some(moved) = tracks.get(index)
            && let Some(entry) = self.by_id.find_mut(hash(moved.id), |&old| old == tracks.len())
        {
            *entry = index;
        }
    }

    pub(super) fn teleport(&mut self, id: UnitId, position: Vec2) {
        if let Some(index) = self.find(id) {
            self.tracks[index].position = position;
        }
    }

    pub(super) fn follows(&self, id: UnitId) -> bool {
        self.find(id).is_some()
    }

    /// Writes moves, up to the first by a unit that it does not follow. Says how many it wrote.
    #[inline]
    pub(super) fn put(&mut self, moves: &[(UnitId, Vec2)], out: &mut Output) -> usize {
        let mut done = 0;
        while let Some(&(first, _)) = moves.get(done)
            && let Some(index) = self.find_near(first, self.latest_index + 1)
        {
            let mut step =
                (first != self.foreseen()).then(|| first.get().wrapping_sub(self.latest));
            self.link(first);
            // It goes on, with no search, while each unit is foreseen and has the next track.
            let (mut next, mut count, mut unchanged, round) = (first, 0, 0, self.round);
            for (track, &(id, to)) in self.tracks[index..].iter_mut().zip(&moves[done..]) {
                if (track.id, next) != (id, id) {
                    break;
                }
                let motion = offset(track.position, to);
                if step.is_none() && motion == track.motion && track.round != round {
                    unchanged += 1;
                } else {
                    put_run(&mut self.run, mem::take(&mut unchanged), out);
                    put_move(step.take(), mem::replace(&mut track.motion, motion), motion, out);
                }
                (track.position, track.round, next, count) = (to, round, track.next, count + 1);
            }
            put_run(&mut self.run, unchanged, out);
            done += count;
            (self.latest, self.latest_index) = (moves[done - 1].0.get(), index + count - 1);
        }
        done
    }

    /// Reads one move, or a run.
    pub(super) fn take(
        &mut self,
        input: &mut Input<'_>,
        mut found: impl FnMut(UnitId, Vec2),
    ) -> Result<(), Error> {
        let head = input.take()?;
        let (id, encoding) = match head {
            ..MOVE => return Err(input.unknown("move", head)),
            SKIP.. => (self.latest.wrapping_add(u64::from(head - SKIP) + 1), 0),
            RUN.. => return (RUN..=head).try_for_each(|_| self.take_foreseen(&mut found)),
            _ if head & HAS_ID == 0 => (self.foreseen().get(), head & PACKED),
            _ => (input.step(self.latest)?, head & PACKED),
        };
        let index = self.expect(UnitId::new(id))?;
        let motion = match encoding {
            PLAIN => input.take()?,
            NUDGED => moved(self.tracks[index].motion, input.take()?),
            PACKED => unpack(input.array()?),
            _ => self.tracks[index].motion,
        };
        found(UnitId::new(id), self.advance(index, motion));
        Ok(())
    }

    fn take_foreseen(&mut self, found: &mut impl FnMut(UnitId, Vec2)) -> Result<(), Error> {
        let index = self.expect(self.foreseen())?;
        let Track { id, motion, round, .. } = self.tracks[index];
        ensure(round != self.round, "a run moves a unit that has moved in this tick")?;
        found(id, self.advance(index, motion));
        Ok(())
    }

    #[inline]
    fn foreseen(&self) -> UnitId {
        let latest = UnitId::new(self.latest);
        let index = self.find_near(latest, self.latest_index);
        index.map_or(successor(latest), |index| self.tracks[index].next)
    }

    /// Gives the new position.
    #[inline]
    fn advance(&mut self, index: usize, motion: Vec2) -> Vec2 {
        let track = &mut self.tracks[index];
        let (id, from) = (track.id, track.position);
        let to = moved(from, motion);
        (track.position, track.motion, track.round) = (to, motion, self.round);
        self.link(id);
        (self.latest, self.latest_index) = (id.get(), index);
        to
    }

    /// Notes which unit has moved after the latest.
    #[inline]
    fn link(&mut self, next: UnitId) {
        if let Some(index) = self.find_near(UnitId::new(self.latest), self.latest_index) {
            self.tracks[index].next = next;
        }
    }

    #[inline]
    fn find_near(&self, id: UnitId, guess: usize) -> Option<usize> {
        if self.tracks.get(guess).is_some_and(|track| track.id == id) {
            return Some(guess);
        }
        self.find(id)
    }

    fn find(&self, id: UnitId) -> Option<usize> {
        self.by_id.find(hash(id), |&index| self.tracks[index].id == id).copied()
    }

    fn expect(&self, id: UnitId) -> Result<usize, Error> {
        let index = self.find_near(id, self.latest_index + 1);
        index.ok_or_else(|| Error::invalid(format_args!("unit {id} moves, but has no position")))
    }
}

/// Adds so many moves to the last run, if nothing has followed it, and to new ones.
#[inline(always)]
fn put_run(last: &mut Option<usize>, mut count: usize, out: &mut Output) {
    while count > 0 {
        match *last {
            Some(at) if at + 1 == out.bytes.len() && out.bytes[at] < SKIP - 1 => {
                let more = count.min((SKIP - 1 - out.bytes[at]).into());
                out.bytes[at] += more as u8;
                count -= more;
            }
            _ => {
                *last = Some(out.bytes.len());
                out.bytes.push(RUN);
                count -= 1;
            }
        }
    }
}

/// One move, with the step to its unit's id unless that is foreseen.
#[inline(always)]
fn put_move(step: Option<u64>, before: Vec2, motion: Vec2, out: &mut Output) {
    let begin = |encoding: u8, out: &mut Output| {
        out.bytes.push(MOVE | encoding | if step.is_some() { HAS_ID } else { 0 });
        step.into_iter().for_each(|step| out.step(0, step));
    };
    let nudge = offset(before, motion);
    if motion == before {
        match step {
            Some(step @ 1..=128) => out.bytes.push(SKIP + (step - 1) as u8),
            _ => begin(0, out),
        }
    } else if nudge.x.to_bits().unsigned_abs() | nudge.y.to_bits().unsigned_abs() < NUDGE_LIMIT {
        begin(NUDGED, out);
        nudge.put(out);
    } else if let Some(bytes) = pack(motion) {
        begin(PACKED, out);
        out.bytes.extend_from_slice(&bytes);
    } else {
        begin(PLAIN, out);
        motion.put(out);
    }
}

/// `None` if it does not fit, or if a round number makes a plain vector as short.
#[inline]
fn pack(motion: Vec2) -> Option<[u8; 9]> {
    let [x, y] = [motion.x, motion.y].map(|part| {
        let (bits, spare) = (part.to_bits(), 64 - PACKED_BITS);
        let fits = bits << spare >> spare == bits && !is_round(part);
        fits.then_some(u128::from((bits << spare) as u64 >> spare))
    });
    (x? | y? << PACKED_BITS).to_le_bytes().first_chunk().copied()
}

fn unpack(bytes: [u8; 9]) -> Vec2 {
    let both = bytes.iter().rev().fold(0, |both, &byte| both << 8 | u128::from(byte));
    let spare = 64 - PACKED_BITS;
    let [x, y] = [both, both >> PACKED_BITS].map(|part| (part as i64) << spare >> spare);
    Vec2::new(Fx::from_bits(x), Fx::from_bits(y))
}
