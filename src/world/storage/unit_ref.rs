//! Units by slot: how the rest of the crate reads a world without knowing its layout.

use core::ops::Range;

use super::record::{HAS_BLOCKERS, HAS_FACING, HAS_HEIGHT, HAS_THROUGH};
use super::{JournalPosition, page_slots};
use crate::broad::Traits;
use crate::id::UnitId;
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::prefetch::prefetch_at;
use crate::shape::{Bounds, Hull, Shape};
use crate::world::{Body, Faction, Height, Memo, Sizing, Slot, Stops, Tags, Unit, Units, World};

/// A unit where it is stored. The accessors are those of [`Unit`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnitRef<'a> {
    units: &'a Units,
    at: usize,
}

/// A row is `getter: Type = array.field`, or a call in place of the field. One of [`Cold`](super::record::Cold)
/// goes on with its flag and its default.
macro_rules! stored_fields {
    ($($getter:ident: $type:ty = $array:ident.$field:ident $(($($none:tt)*))? $(if $flag:ident else $default:expr)?;)*) => {$(
        #[inline]
        pub(crate) fn $getter(self) -> $type {
            $(if !self.units.flags[self.at].has($flag) {
                return $default;
            })?
            self.units.$array[self.at].$field $(($($none)*))?
        }
    )*};
}

impl<'a> UnitRef<'a> {
    stored_fields! {
        id: UnitId = hot.id;
        position: Vec2 = hot.position;
        radius: Fx = hot.radius();
        is_round: bool = hot.is_round();
        is_alive: bool = hot.is_alive();
        is_invulnerable: bool = hot.is_invulnerable();
        velocity: Vec2 = warm.velocity;
        user: u64 = warm.user;
        mass: Fx = warm.mass;
        faction: Faction = flags.faction;
        wall: Stops = flags.wall;
        holds: bool = flags.holds;
        facing: Angle = cold.facing if HAS_FACING else Angle::ZERO;
        height: Height = cold.height if HAS_HEIGHT else Height::ANY;
        blocked_by: Tags = cold.blocked_by if HAS_BLOCKERS else Tags::NONE;
        through_walls: Tags = cold.through_walls if HAS_THROUGH else Tags::NONE;
    }

    #[inline]
    pub(crate) fn tags(self) -> Tags {
        self.units.tags[self.at]
    }

    #[inline]
    pub(crate) fn pose(self) -> Pose {
        Pose::new(self.position(), self.facing())
    }

    /// The body, unless it is round.
    #[inline]
    pub(crate) fn shape(self) -> Option<&'a Shape> {
        if self.is_round() { None } else { self.units.cold[self.at].shape.as_deref() }
    }

    /// Whether it is round, no wall and does not hold, and has no height, `blocked_by` or `through_walls`.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        let flags = self.units.flags[self.at];
        self.is_disc() && !flags.holds && !flags.has(HAS_HEIGHT | HAS_BLOCKERS | HAS_THROUGH)
    }

    /// Whether it has a `blocked_by` or a mass.
    pub(super) fn is_mover(self) -> bool {
        self.blocked_by() != Tags::NONE || self.mass() > Fx::ZERO
    }

    #[inline]
    pub(crate) fn is_building(self) -> bool {
        self.faction() != Faction::NONE && self.wall() != Stops::NONE
    }

    /// Whether it is indexed as a plain circle, which a wall is not.
    #[inline]
    pub(in crate::world) fn is_disc(self) -> bool {
        self.is_round() && self.wall() == Stops::NONE
    }

    pub(super) fn traits(self) -> Traits {
        Traits::new(self.tags().to_bits(), self.wall().to_bits(), self.faction() == Faction::NONE)
    }

    #[inline]
    pub(crate) fn to_unit(self) -> Unit {
        let shape = if self.is_round() { None } else { self.units.cold[self.at].shape.clone() };
        Unit {
            body: Body { radius: self.radius(), shape },
            position: self.position(),
            facing: self.facing(),
            velocity: self.velocity(),
            faction: self.faction(),
            tags: self.tags(),
            alive: self.is_alive(),
            invulnerable: self.is_invulnerable(),
            height: self.height(),
            user: self.user(),
            blocked_by: self.blocked_by(),
            mass: self.mass(),
            wall: self.wall(),
            through_walls: self.through_walls(),
            holds: self.holds(),
            names_faction: Memo(true),
        }
    }
}

impl PartialEq for UnitRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        let parts = |&Self { units, at }: &Self| {
            (units.hot[at], units.warm[at], units.flags[at], units.tags[at])
        };
        parts(self) == parts(other) && self.units.cold[self.at] == other.units.cold[other.at]
    }
}

impl Units {
    #[inline]
    pub(crate) const fn get(&self, slot: Slot) -> UnitRef<'_> {
        UnitRef { units: self, at: slot as usize }
    }

    /// Prefetches what a hit reads of a unit.
    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        self.prefetch_hot(slot);
        prefetch_at(&self.warm, slot as usize);
    }

    /// Only the part that a filter and an exact test read.
    #[inline(always)]
    pub(crate) fn prefetch_hot(&self, slot: Slot) {
        prefetch_at(&self.hot, slot as usize);
        prefetch_at(&self.flags, slot as usize);
    }

    #[inline]
    pub(crate) fn each(
        &self,
        slots: Range<usize>,
    ) -> impl ExactSizeIterator<Item = UnitRef<'_>> + Clone {
        self.assert_reach(slots.end);
        slots.map(|at| UnitRef { units: self, at })
    }

    /// Before a loop, this spares each read its own check.
    #[inline(always)]
    pub(crate) fn assert_reach(&self, end: usize) {
        let len = self.hot.len();
        assert!(end <= len && self.warm.len() == len && self.flags.len() == len);
        assert!(self.tags.len() == len);
    }
}

#[cfg(feature = "replay")]
impl crate::world::WorldState {
    /// Its units, by slot.
    pub(crate) fn stored(&self) -> impl ExactSizeIterator<Item = UnitRef<'_>> + Clone {
        self.units.each(0..self.units.len())
    }
}

impl World {
    #[inline]
    pub(crate) fn find(&self, id: UnitId) -> Option<Slot> {
        self.store.find(id)
    }

    #[inline]
    pub(crate) fn slots(&self) -> Range<Slot> {
        self.store.units.assert_reach(self.len());
        0..self.len() as Slot
    }

    /// In order, the slots of the units with a `blocked_by` or a mass, living or dead.
    pub(crate) fn movers(&self) -> impl Iterator<Item = Slot> {
        self.store.movers.iter()
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> UnitRef<'_> {
        self.store.units.get(slot)
    }

    /// Its units, by slot.
    pub(crate) fn stored(&self) -> impl ExactSizeIterator<Item = UnitRef<'_>> + Clone {
        self.store.units.each(0..self.len())
    }

    /// The position of each page's last change, and its slots.
    pub(crate) fn pages(&self) -> impl Iterator<Item = (JournalPosition, Range<usize>)> {
        let pages = self.store.journal.pages.iter().enumerate();
        pages.map(|(page, &change)| (change, page_slots(page, self.len())))
    }

    /// A unit's body, turned to its facing and relative to its position.
    #[inline]
    pub(crate) fn hull(&self, slot: Slot) -> Hull<'_> {
        self.seen_as(slot, Sizing::BODY).0
    }

    /// A unit as a target-radius rule sees it: one hull, or the union of two.
    #[inline]
    pub(crate) fn seen_as(&self, slot: Slot, rule: Sizing) -> (Hull<'_>, Option<Hull<'_>>) {
        let hot = &self.store.units.hot[slot as usize];
        if hot.is_round() || !rule.has_body {
            return (Hull::circle(rule.round(hot.radius())), None);
        }
        (self.store.indexes.turned(slot).convex.hull(), rule.circle.map(Hull::circle))
    }

    /// The bounds of a unit's body, in the world.
    #[inline]
    pub(crate) fn body_bounds(&self, slot: Slot) -> Bounds {
        let hot = &self.store.units.hot[slot as usize];
        if hot.is_round() {
            Bounds::around(hot.position, hot.radius())
        } else {
            self.store.indexes.turned(slot).bounds.moved(hot.position)
        }
    }

    /// A large rectangle inside a unit's body, if that is round or a box along the axes.
    pub(in crate::world) fn inner_bounds(&self, slot: Slot) -> Option<Bounds> {
        let hot = &self.store.units.hot[slot as usize];
        if hot.is_round() {
            return Some(Bounds::around(
                hot.position,
                Fx::from_bits(hot.radius().to_bits() / 10 * 7),
            ));
        }
        self.is_tile(slot).then(|| self.body_bounds(slot))
    }

    /// Whether a unit's body is a box along the axes, and so fills its bounds.
    #[inline]
    pub(crate) fn is_tile(&self, slot: Slot) -> bool {
        !self.get(slot).is_round() && self.store.indexes.turned(slot).aligned.is_some()
    }

    #[inline]
    pub(crate) fn kill(&mut self, slot: Slot) {
        let hot = &mut self.store.units.hot[slot as usize];
        hot.kill();
        self.store.journal.note(slot, hot.id);
    }
}
