//! Units by slot: how the rest of the crate reads a world without knowing its layout.

use core::ops::Range;

use super::store::Store;
use super::{JournalPosition, page_slots};
use crate::id::UnitId;
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::shape::{Bounds, Hull, Shape};
use crate::world::{
    Cold, Faction, Height, Hot, Sizing, Slot, Stops, Tags, Unit, World, WorldState,
};

/// A unit where it is stored. The accessors are those of [`Unit`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UnitRef<'a> {
    hot: &'a Hot,
    cold: &'a Cold,
}

/// A row is `getter: Type = half.field`, or a call in place of the field.
macro_rules! stored_fields {
    ($($getter:ident: $type:ty = $half:ident.$field:ident $(($($none:tt)*))?;)*) => {$(
        #[inline]
        pub(crate) fn $getter(self) -> $type {
            self.$half.$field $(($($none)*))?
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
        velocity: Vec2 = cold.velocity;
        facing: Angle = cold.facing;
        faction: Faction = cold.faction;
        tags: Tags = cold.tags;
        height: Height = cold.height;
        user: u64 = cold.user;
        blocked_by: Tags = cold.blocked_by;
        mass: Fx = cold.mass;
        wall: Stops = cold.wall;
        through_walls: Tags = cold.through_walls;
        holds: bool = cold.holds;
    }

    #[inline]
    pub(crate) fn pose(self) -> Pose {
        Pose::new(self.position(), self.facing())
    }

    /// The body, unless it is round.
    #[inline]
    pub(crate) fn shape(self) -> Option<&'a Shape> {
        self.cold.shape.as_deref()
    }

    #[inline]
    pub(crate) fn to_unit(self) -> Unit {
        Unit::join(self.hot, self.cold)
    }
}

fn zipped<'a>(
    hot: &'a [Hot],
    cold: &'a [Cold],
) -> impl ExactSizeIterator<Item = UnitRef<'a>> + Clone {
    hot.iter().zip(cold).map(|(hot, cold)| UnitRef { hot, cold })
}

impl WorldState {
    /// Its units, by slot.
    pub(crate) fn stored(&self) -> impl ExactSizeIterator<Item = UnitRef<'_>> + Clone {
        zipped(&self.hot, &self.cold)
    }
}

impl World {
    #[inline]
    pub(crate) fn find(&self, id: UnitId) -> Option<Slot> {
        self.store.find(id)
    }

    #[inline]
    pub(crate) fn slots(&self) -> Range<Slot> {
        0..self.len() as Slot
    }

    /// In order, the slots of the units with a `blocked_by` or a mass, living or dead.
    pub(crate) fn movers(&self) -> impl Iterator<Item = Slot> {
        self.store.movers.iter()
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> UnitRef<'_> {
        UnitRef { hot: &self.store.hot[slot as usize], cold: &self.store.cold[slot as usize] }
    }

    /// Its units, by slot.
    pub(crate) fn stored(&self) -> impl ExactSizeIterator<Item = UnitRef<'_>> + Clone {
        zipped(&self.store.hot, &self.store.cold)
    }

    /// Each page of its units, with the position of its last change.
    pub(crate) fn pages(
        &self,
    ) -> impl Iterator<Item = (JournalPosition, impl Iterator<Item = UnitRef<'_>>)> {
        let Store { hot, cold, journal, .. } = &self.store;
        journal.pages.iter().enumerate().map(|(page, &change)| {
            let slots = page_slots(page, hot.len());
            (change, zipped(&hot[slots.clone()], &cold[slots]))
        })
    }

    /// A unit's body, turned to its facing and relative to its position.
    #[inline]
    pub(crate) fn hull(&self, slot: Slot) -> Hull<'_> {
        self.seen_as(slot, Sizing::BODY).0
    }

    /// A unit as a target-radius rule sees it: one hull, or the union of two.
    #[inline]
    pub(crate) fn seen_as(&self, slot: Slot, rule: Sizing) -> (Hull<'_>, Option<Hull<'_>>) {
        let hot = &self.store.hot[slot as usize];
        if hot.is_round() || !rule.has_body {
            return (Hull::circle(rule.round(hot.radius())), None);
        }
        (self.store.indexes.turned(slot).convex.hull(), rule.circle.map(Hull::circle))
    }

    /// The bounds of a unit's body, in the world.
    #[inline]
    pub(crate) fn body_bounds(&self, slot: Slot) -> Bounds {
        let hot = &self.store.hot[slot as usize];
        if hot.is_round() {
            Bounds::around(hot.position, hot.radius())
        } else {
            self.store.indexes.turned(slot).bounds.moved(hot.position)
        }
    }

    /// A large rectangle inside a unit's body, if that is round or a box along the axes.
    pub(in crate::world) fn inner_bounds(&self, slot: Slot) -> Option<Bounds> {
        let hot = &self.store.hot[slot as usize];
        if hot.is_round() {
            return Some(Bounds::around(
                hot.position,
                Fx::from_bits(hot.radius().to_bits() / 10 * 7),
            ));
        }
        self.store.indexes.turned(slot).aligned.map(|_| self.body_bounds(slot))
    }

    #[inline]
    pub(crate) fn kill(&mut self, slot: Slot) {
        let hot = &mut self.store.hot[slot as usize];
        hot.kill();
        self.store.journal.note(slot, hot.id);
    }
}
