//! Units as a world stores them: split by how often each field is read.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{Deref, Index, IndexMut, Range};

use crate::id::UnitId;
use crate::math::{Angle, Fx, Vec2};
use crate::shape::Shape;
use crate::world::unit::Body;
use crate::world::{Faction, Height, Slot, Stops, Tags, Unit};

/// What every test of a unit reads: half a cache line, and never across two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub(crate) struct Hot {
    pub(crate) id: UnitId,
    pub(crate) position: Vec2,
    /// The radius, above the flags.
    packed: i64,
}

const DEAD: i64 = 1;
const INVULNERABLE: i64 = 2;
const ROUND: i64 = 4;
const NO_FACTION: i64 = 8;
const FLAG_BITS: u32 = 4;

impl Hot {
    /// Zero unless the body is a circle.
    #[inline]
    pub(crate) fn radius(&self) -> Fx {
        Fx::from_bits(self.packed >> FLAG_BITS)
    }

    #[inline]
    pub(crate) fn is_alive(&self) -> bool {
        self.packed & DEAD == 0
    }

    #[inline]
    pub(crate) fn is_invulnerable(&self) -> bool {
        self.packed & INVULNERABLE != 0
    }

    /// Whether it lives, is vulnerable and has a faction, as the default filter wants.
    #[inline]
    pub(crate) fn is_target(&self) -> bool {
        self.packed & (DEAD | INVULNERABLE | NO_FACTION) == 0
    }

    /// Whether the body is a point or a circle.
    #[inline]
    pub(crate) fn is_round(&self) -> bool {
        self.packed & ROUND != 0
    }

    pub(crate) fn kill(&mut self) {
        self.packed |= DEAD;
    }
}

/// What a tick reads of a unit that moves, or is hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub(super) struct Warm {
    pub(super) velocity: Vec2,
    pub(super) mass: Fx,
    pub(super) user: u64,
}

/// The [`Warm`] records. Any change to a unit beyond its [`Hot`] record writes one, so where none
/// was written, a save need copy only those.
#[derive(Clone, Debug, Default)]
pub(super) struct WarmRecords {
    records: Vec<Warm>,
    writes: u64,
    /// For each block, the count of writes after its last.
    last_writes: Vec<u64>,
}

const BLOCK_SLOTS: usize = 64;

impl Deref for WarmRecords {
    type Target = [Warm];

    #[inline]
    fn deref(&self) -> &[Warm] {
        &self.records
    }
}

impl Index<usize> for WarmRecords {
    type Output = Warm;

    #[inline]
    fn index(&self, at: usize) -> &Warm {
        &self.records[at]
    }
}

impl IndexMut<usize> for WarmRecords {
    #[inline]
    fn index_mut(&mut self, at: usize) -> &mut Warm {
        self.note_write(at);
        &mut self.records[at]
    }
}

impl WarmRecords {
    #[inline]
    fn note_write(&mut self, at: usize) {
        self.writes += 1;
        self.last_writes[at / BLOCK_SLOTS] = self.writes;
    }
}

/// What most units leave at the default, or no tick reads.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cold {
    pub(super) facing: Angle,
    pub(super) height: Height,
    pub(super) blocked_by: Tags,
    pub(super) through_walls: Tags,
    /// The body, unless it is round.
    pub(super) shape: Option<Arc<Shape>>,
}

/// A unit's small fields, and which of its [`Cold`] ones need reading. Those of a whole army fit the
/// fastest cache.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Flags {
    pub(super) faction: Faction,
    pub(super) wall: Stops,
    pub(super) holds: bool,
    bits: u8,
}

pub(super) const HAS_FACING: u8 = 1;
pub(super) const HAS_HEIGHT: u8 = 2;
pub(super) const HAS_BLOCKERS: u8 = 4;
pub(super) const HAS_THROUGH: u8 = 8;
const HAS_SHAPE: u8 = 16;

impl Flags {
    #[inline]
    pub(super) const fn has(self, bit: u8) -> bool {
        self.bits & bit != 0
    }
}

/// Units by slot, as one array for each record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Units {
    pub(crate) hot: Vec<Hot>,
    pub(super) warm: WarmRecords,
    pub(super) cold: Vec<Cold>,
    pub(super) flags: Vec<Flags>,
    pub(super) tags: Vec<Tags>,
}

fn split(id: UnitId, unit: Unit) -> (Hot, Warm, Cold, Flags, Tags) {
    let Unit {
        body: Body { radius, shape },
        position,
        velocity,
        mass,
        user,
        faction,
        wall,
        holds,
        ..
    } = unit;
    let Unit { facing, height, blocked_by, through_walls, tags, alive, invulnerable, .. } = unit;
    let flag = |is_set: bool, flag: i64| i64::from(is_set) * flag;
    let packed = radius.to_bits() << FLAG_BITS
        | flag(!alive, DEAD)
        | flag(invulnerable, INVULNERABLE)
        | flag(shape.is_none(), ROUND)
        | flag(faction == Faction::NONE, NO_FACTION);
    let bit = |is_set: bool, bit: u8| u8::from(is_set) * bit;
    let bits = bit(facing != Angle::ZERO, HAS_FACING)
        | bit(height != Height::ANY, HAS_HEIGHT)
        | bit(blocked_by != Tags::NONE, HAS_BLOCKERS)
        | bit(through_walls != Tags::NONE, HAS_THROUGH)
        | bit(shape.is_some(), HAS_SHAPE);
    let cold = Cold { facing, height, blocked_by, through_walls, shape };
    (
        Hot { id, position, packed },
        Warm { velocity, mass, user },
        cold,
        Flags { faction, wall, holds, bits },
        tags,
    )
}

/// Runs a statement on each array of a [`Units`], and on the same one of another.
macro_rules! each_array {
    ($units:expr, $other:expr, |$own:ident, $theirs:pat_param| $body:expr) => {
        each_array!(@ $units, $other, $own, $theirs, $body, hot, warm.records, cold, flags, tags)
    };
    (@ $units:expr, $other:expr, $own:ident, $theirs:pat_param, $body:expr, $($($array:ident).+),*) => {{
        $({
            let $theirs = &$other.$($array).+;
            let $own = &mut $units.$($array).+;
            $body;
        })*
    }};
}

impl Units {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.hot.len()
    }

    pub(super) fn push(&mut self, id: UnitId, unit: Unit) {
        // Doubling would leave up to half of the largest arrays unused.
        if self.len() == self.hot.capacity() {
            each_array!(self, self, |array, _| array.reserve_exact(array.len() / 4 + 16));
        }
        let (hot, warm, cold, flags, tags) = split(id, unit);
        self.hot.push(hot);
        self.warm.records.push(warm);
        self.cold.push(cold);
        self.flags.push(flags);
        self.tags.push(tags);
        self.warm.last_writes.resize(self.len().div_ceil(BLOCK_SLOTS), 0);
        self.warm.note_write(self.len() - 1);
    }

    pub(super) fn set(&mut self, slot: Slot, id: UnitId, unit: Unit) {
        let at = slot as usize;
        (self.hot[at], self.warm[at], self.cold[at], self.flags[at], self.tags[at]) =
            split(id, unit);
    }

    pub(super) fn swap_remove(&mut self, slot: Slot) {
        each_array!(self, self, |array, _| _ = array.swap_remove(slot as usize));
        self.warm.note_write(slot as usize);
    }

    pub(super) fn truncate(&mut self, len: usize) {
        each_array!(self, self, |array, _| array.truncate(len));
    }

    /// Adds those of another's units that are beyond its own last slot.
    pub(in crate::world) fn fit(&mut self, other: &Self) {
        self.truncate(other.len());
        each_array!(self, other, |array, theirs| array.extend_from_slice(&theirs[array.len()..]));
    }

    /// How many changes there have been beyond [`Hot`] records.
    pub(in crate::world) const fn edits(&self) -> u64 {
        self.warm.writes
    }

    /// Makes the units of some slots those of another's, whose first [`edits`](Self::edits) it has
    /// already.
    pub(in crate::world) fn copy(&mut self, other: &Self, slots: Range<usize>, edits: u64) {
        self.hot[slots.clone()].copy_from_slice(&other.hot[slots.clone()]);
        let blocks = slots.start / BLOCK_SLOTS..slots.end.div_ceil(BLOCK_SLOTS);
        if other.warm.last_writes[blocks].iter().all(|&last| last <= edits) {
            return;
        }
        let flags = self.flags[slots.clone()].iter().zip(&other.flags[slots.clone()]);
        for (at, (own, theirs)) in slots.clone().zip(flags) {
            // To clone a body is an atomic operation.
            if own.bits | theirs.bits != 0 && self.cold[at] != other.cold[at] {
                self.cold[at] = other.cold[at].clone();
            }
        }
        self.warm.records[slots.clone()].copy_from_slice(&other.warm.records[slots.clone()]);
        self.flags[slots.clone()].copy_from_slice(&other.flags[slots.clone()]);
        self.tags[slots.clone()].copy_from_slice(&other.tags[slots]);
    }

    /// Whether the units in a slot differ in their positions and velocities at most.
    #[inline]
    pub(super) fn is_like(&self, other: &Self, slot: Slot) -> bool {
        let at = slot as usize;
        let rest = |units: &Self| {
            let (hot, warm) = (&units.hot[at], &units.warm[at]);
            (hot.id, hot.packed, warm.mass, warm.user, units.flags[at], units.tags[at])
        };
        rest(self) == rest(other) && (self.flags[at].bits == 0 || self.cold[at] == other.cold[at])
    }
}
