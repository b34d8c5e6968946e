//! Slides, room and walls, for games that move their units themselves.

use std::cell::RefCell;

use hitlock as rs;
use rs::{Tags, Unit, Walk};

use super::world::World;
use crate::defs::{Definition, UnitDef, WalkerDef};
use crate::pointers::{Buffer, buffer, list, with_ids};
use crate::results::{Meeting, Overlap};
use crate::status::{Failure, Result};
use crate::values::{Bool, Fx, Vec2};
use crate::words::HL_STOPS_ALL;

thread_local! {
    static WALK: RefCell<Walk> = RefCell::new(Walk::new());
    static ENDS: RefCell<Vec<Vec2>> = RefCell::default();
    static PAIRS: RefCell<Vec<rs::Overlap>> = RefCell::default();
}

/// Gives the bodies all else that the model has, and ids that count up from its own.
fn put_walls(model: UnitDef, bodies: Vec<Unit>, walls: &Buffer<UnitDef>) -> Result {
    if model.id.checked_add(bodies.len() as u64).is_none() {
        return Err(Failure::bad_argument("id", "the walls' ids overflow"));
    }
    let model = UnitDef { wall: if model.wall == 0 { HL_STOPS_ALL } else { model.wall }, ..model };
    model.build()?;
    walls.fill(bodies.iter().enumerate().map(|(place, body)| {
        let UnitDef { shape, position, .. } = UnitDef::of(body);
        UnitDef { id: model.id + place as u64, shape, position, ..model }
    }))
}

export! {
    /// Gives where a body ends if it slides along what blocks it, and what it meets on the way. With
    /// `stops`, it is a knockback, and stops at the first contact. A null `count` asks for no meetings.
    fn hl_world_slide(
        world: Ref<World>, walker: &WalkerDef, motion: Vec2, stops: Bool,
        end: Out<Vec2>, meetings: *mut Meeting, capacity: usize, count: *mut usize,
    ) {
        let go = if stops == 0 { World::slide } else { World::knock_back };
        let at = WALK.with_borrow_mut(|walk| -> Result<_> {
            let at = go(world, &walker.build()?, motion.into(), walk)?;
            if !count.is_null() {
                buffer("meetings", meetings, capacity, count)?.fill(walk.meetings().iter().map(Meeting::new))?;
            }
            Ok(at)
        });
        end.put(at?)
    }
    /// Gives where each of these units would end if it slid by its motion. It moves none of them.
    fn hl_world_slide_units(world: Ref<World>, ids: *const u64, motions: *const Vec2, ends: *mut Vec2, count: usize) {
        let (moves, out) = (with_ids(ids, list("motions", motions, count)?)?, Buffer::exact("ends", ends, count)?);
        ENDS.with_borrow_mut(|ends| {
            ends.clear();
            for (id, motion) in moves {
                let end = WALK.with_borrow_mut(|walk| world.slide(&world.walker(id)?, motion, walk));
                ends.push(end.map_err(|error| Failure::from(error).of("unit", id))?.into());
            }
            out.fill(ends.iter().copied())
        })?
    }
    /// Says whether a body, such as a new building, can stand where it is. It may be flush with a wall.
    fn hl_world_can_stand(world: Ref<World>, walker: &WalkerDef, can_stand: Out<Bool>) {
        let walker = walker.build()?;
        can_stand.put(WALK.with_borrow_mut(|walk| world.can_stand(&walker, walk))?)
    }
    /// Looks for the nearest spot, within `range` of the walker's position, where nothing blocks it.
    /// If there is none, `found` is false and `spot` stays as it was.
    fn hl_world_find_room(world: Ref<World>, walker: &WalkerDef, range: Fx, spot: Out<Vec2>, found: Out<Bool>) {
        let (walker, near) = (walker.build()?, walker.position.into());
        let room = WALK.with_borrow_mut(|walk| world.find_room(&walker, near, range.into(), walk))?;
        found.put(room.inspect(|&room| spot.put(room)).is_some())
    }
    /// Gives the pairs of living units that overlap, by their ids. The first of a pair has one of the
    /// tags `first`, and the second one of `second`; 0 asks for none.
    fn hl_world_overlapping_pairs(world: Ref<World>, first: u64, second: u64, pairs: Buffer<Overlap>) {
        PAIRS.with_borrow_mut(|found| {
            world.overlapping_pairs(Tags::from_bits(first), Tags::from_bits(second), found);
            pairs.fill(found.iter().map(Overlap::new))
        })?
    }
    /// Merges the cells that are not 0 into boxes. `cells` has them row by row, with rows going up in y. The
    /// walls are like `model`, and stop everything unless it has a `wall`. Their ids count up from its own,
    /// and its position is the corner of the first cell that has the least x and y.
    fn hl_walls_from_grid(model: &UnitDef, cell_size: Fx, cells: *const u8, columns: usize, rows: usize, walls: Buffer<UnitDef>) {
        let cells = list("cells", cells, columns.saturating_mul(rows))?;
        let is_blocked = |column, row| cells[row * columns + column] != 0;
        put_walls(*model, Unit::walls_from_grid(model.position.into(), cell_size.into(), [columns, rows], is_blocked)?, &walls)?
    }
    /// Cuts any polygon that does not cross itself into convex walls without seams. They are like `model`, and
    /// stop everything unless it has a `wall`. Their ids count up from its own.
    fn hl_walls_from_outline(model: &UnitDef, points: &[Vec2], walls: Buffer<UnitDef>) {
        if (model.position, model.facing) != Default::default() {
            return Err(Failure::bad_argument("model", "the points give the walls their poses"));
        }
        put_walls(*model, Unit::walls_from_outline(&Vec::from_iter(points.iter().map(|&it| it.into())))?, &walls)?
    }
}
