//! No unit is left in a wall: it is put in the nearest room, pushed along, or crushed.
//!
//! What happens follows from the state and the commands alone. Which units are looked at is only a
//! saving: those near a change, or all of them if the world is not as the last tick left it.

use alloc::vec::Vec;

use super::Tick;
use super::motion::Movement;
use crate::error::{Error, check_size, check_vector};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::movement::{
    LEAST_THICKNESS, Meeting, Room, Shove, has_walls, old, sort_once, stops_units, within_map,
};
use crate::world::{Among, JournalPosition, Slot, Tags, UnitChange, World};

#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Rooms {
    /// Where the last tick left the world.
    pub(super) left_at: JournalPosition,
    /// Among these are all units that it left in a wall.
    watched: Vec<UnitId>,
    /// The units and walls that this tick's commands have set down or changed, and their slots in order.
    pub(super) changed: Vec<UnitId>,
    fresh: Vec<Slot>,
    suspects: Vec<Slot>,
    /// The walls that one of them is in.
    around: Vec<Slot>,
    /// Those that stay in a wall, sorted. In the end, all that are crushed, by id.
    pub(super) stuck: Vec<Slot>,
    spots: Vec<(Slot, Vec2)>,
    room: Room,
    old_room: old::Room,
    shove: Shove,
}

/// Whether a change can put a unit in a wall, or a wall on a unit.
#[inline]
pub(super) fn may_overlap(world: &World, id: UnitId, change: &UnitChange) -> bool {
    change.position.is_some()
        || change.facing.is_some() && world.find(id).is_some_and(|slot| !world.get(slot).is_round())
        || change.body.is_some()
        || change.wall.is_some()
        || change.through_walls.is_some()
        || change.height.is_some()
        || change.tags.is_some()
        || change.faction.is_some()
        || change.alive.is_some()
}

impl Rooms {
    /// Appends the moving walls that a unit met in this tick.
    pub(in crate::sim) fn push_meetings(&self, world: &World, slot: Slot, to: &mut Vec<Meeting>) {
        self.shove.push_meetings(world, slot, to);
    }

    /// Lists the units that are watched or fresh, or that a fresh wall may cover.
    fn list_suspects(&mut self, world: &World) {
        self.suspects.extend(self.watched.iter().filter_map(|&id| world.find(id)));
        self.suspects.extend(&self.fresh);
        for &wall in self.fresh.iter().filter(|&&slot| stops_units(world.get(slot))) {
            if self.suspects.len() > world.len() {
                self.suspects.clear();
                return self.suspects.extend(world.slots());
            }
            let area = world.body_bounds(wall).padded(LEAST_THICKNESS + LEAST_THICKNESS);
            world.each_in(Among::tagged(Tags::NONE), area, |slot| self.suspects.push(slot));
        }
        sort_once(&mut self.suspects);
    }
}

impl Movement<'_> {
    fn minds_walls(&self) -> bool {
        self.world.rules.keeps_units_out() && has_walls(self.world)
    }

    /// Puts each unit that is in a wall in the nearest room. `before` is from before the commands.
    pub(super) fn make_room(&mut self, before: JournalPosition) {
        let (minds_walls, is_first) = (self.minds_walls(), self.tick == 1);
        let (world, rooms) = (&*self.world, &mut *self.rooms);
        rooms.suspects.clear();
        rooms.stuck.clear();
        if minds_walls {
            rooms.fresh.clear();
            rooms.fresh.extend(rooms.changed.iter().filter_map(|&id| world.find(id)));
            sort_once(&mut rooms.fresh);
            if before == rooms.left_at {
                rooms.list_suspects(world);
            } else {
                rooms.suspects.extend(world.slots());
            }
        }
        rooms.watched.clear();
        let Rooms { fresh, around, room, .. } = rooms;
        let is_fresh = |slot: Slot| is_first || fresh.binary_search(&slot).is_ok();
        let moves = |slot: Slot| {
            let wall = world.get(slot);
            let gait = self.gaits.binary_search_by_key(&wall.id(), |gait| gait.id).ok();
            within_map(world, wall.position(), self.moves.motions[slot as usize]) != Vec2::ZERO
                || gait
                    .is_some_and(|at| self.gaits[at].route.is_some() && !self.gaits[at].has_arrived)
        };
        for &slot in &rooms.suspects {
            around.clear();
            let is_deep = room.walls_around(world, slot, |wall| around.push(wall));
            rooms.watched.extend(is_deep.then(|| world.get(slot).id()));
            sort_once(around);
            // A wall that has crushed a unit passes over it.
            let is_run_over =
                !is_fresh(slot) && around.iter().any(|&wall| !is_fresh(wall) && moves(wall));
            // If nothing has changed, it is still in the walls that came down on it earlier.
            let was_crushed = !is_fresh(slot) && !around.iter().any(|&wall| is_fresh(wall));
            let (new_walls, is_inside) =
                (if was_crushed { &*around } else { &*fresh }, !around.is_empty());
            match (is_inside && !is_run_over)
                .then(|| room.way_out(world, slot, new_walls))
                .flatten()
            {
                Some(spot) => rooms.spots.push((slot, spot)),
                None => rooms.stuck.extend(is_inside.then_some(slot)),
            }
        }
        if !rooms.spots.is_empty() {
            rooms
                .spots
                .drain(..)
                .for_each(|(slot, spot)| self.world.store.set_position(slot, spot));
            // The way to a `move_to`'s goal starts where the unit now is.
            self.moves.wish(self.world);
        }
    }

    /// Lets the walls that move push the units in their way.
    pub(super) fn push_by_walls(&mut self) {
        let (minds_walls, world) = (self.minds_walls(), &*self.world);
        let Rooms { shove, stuck, watched, .. } = &mut *self.rooms;
        if !minds_walls {
            return shove.clear();
        }
        shove.run(world, &mut self.moves.motions, stuck);
        watched.extend(shove.reached.iter().map(|&slot| world.get(slot).id()));
        stuck.extend(&shove.crushed);
        stuck.sort_unstable_by_key(|&slot| world.get(slot).id());
    }
}

impl Tick<'_> {
    pub(super) fn place(&mut self, id: UnitId, position: Vec2, range: Fx) -> Result<(), Error> {
        let (world, rooms) = (&*self.world, &mut self.scratch.rooms);
        let slot = world.slot(id)?;
        check_vector("position", position)?;
        check_size("range", range)?;
        let spot = match world.rules.keeps_units_out() {
            true => rooms.room.place(world, slot, position, range),
            false => rooms.old_room.place(world, slot, position, range)?,
        };
        self.world.set_position(id, spot.ok_or(Error::NoRoom { id })?)?;
        self.scratch.rooms.changed.push(id);
        self.scratch.moves.cancel(id);
        Ok(())
    }
}
