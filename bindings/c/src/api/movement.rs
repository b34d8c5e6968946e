//! Slides, room and walls, for games that move their units themselves.

use std::cell::RefCell;

use hitlock as rs;
use rs::{Tags, Walk};

use super::world::{self, World};
use crate::defs::{Definition, UnitDef, WalkerDef};
use crate::pointers::{Buffer, list, with_ids};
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
fn put_walls(model: UnitDef, bodies: Vec<rs::Unit>, walls: &Buffer<UnitDef>) -> Result {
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

export!(
    /// Gives where a body ends if it slides along what blocks it, and what it meets on the way. With
    /// `stops`, it is a knockback, and stops at the first contact. A null `count` asks for no meetings.
    fn hl_world_slide(
        world: *const World,
        walker: &WalkerDef,
        motion: Vec2,
        stops: Bool,
        end: Out<Vec2>,
        meetings: *mut Meeting,
        capacity: usize,
        count: *mut usize,
    ) {
        let walker = walker.build()?;
        let go = if stops == 0 { rs::World::slide } else { rs::World::knock_back };
        WALK.with_borrow_mut(|walk| {
            let at = world::read(world, |world| Ok(go(world, &walker, motion.into(), walk)?))?;
            if !count.is_null() {
                let out = Buffer::new("meetings", meetings, capacity, count)?;
                out.fill(walk.meetings().iter().map(Meeting::new))?;
            }
            end.put(at.into())
        })
    }

    /// Gives where each of these units would end if it slid by its motion. It moves none of them.
    fn hl_world_slide_units(
        world: *const World,
        ids: *const u64,
        motions: *const Vec2,
        ends: *mut Vec2,
        count: usize,
    ) {
        let mut moves = with_ids(ids, list("motions", motions, count)?)?;
        let out = Buffer::exact("ends", ends, count)?;
        let slide = |world: &rs::World, id, motion| -> Result<Vec2> {
            let walker = world.walker(id)?;
            Ok(WALK.with_borrow_mut(|walk| world.slide(&walker, motion, walk))?.into())
        };
        ENDS.with_borrow_mut(|ends| {
            ends.clear();
            world::read(world, |world| {
                moves.try_for_each(|(id, motion)| {
                    let end =
                        slide(world, id, motion).map_err(|failure| failure.of("unit", id.get()));
                    end.map(|end| ends.push(end))
                })
            })?;
            out.fill(ends.iter().copied())
        })
    }

    /// Looks for the nearest spot, within `range` of the walker's position, where nothing blocks it.
    /// If there is none, `found` is false and `spot` stays as it was.
    fn hl_world_find_room(
        world: *const World,
        walker: &WalkerDef,
        range: Fx,
        spot: Out<Vec2>,
        found: Out<Bool>,
    ) {
        let (walker, near) = (walker.build()?, walker.position.into());
        let room = world::read(world, |world| {
            Ok(WALK.with_borrow_mut(|walk| world.find_room(&walker, near, range.into(), walk))?)
        })?;
        room.map(|room| spot.put(room.into())).transpose()?;
        found.put(room.is_some().into())
    }

    /// Gives the pairs of living units that overlap, by their ids. The first of a pair has one of the
    /// tags `first`, and the second one of `second`; 0 asks for none.
    fn hl_world_overlapping_pairs(
        world: *const World,
        first: u64,
        second: u64,
        pairs: Buffer<Overlap>,
    ) {
        world::read(world, |world| {
            PAIRS.with_borrow_mut(|found| {
                world.overlapping_pairs(Tags::from_bits(first), Tags::from_bits(second), found);
                pairs.fill(found.iter().map(Overlap::new))
            })
        })
    }

    /// Merges the cells that are not 0 into boxes. `cells` has them row by row, with rows going up in
    /// y. The walls are like `model`, and stop everything unless it has a `wall`. Their ids count up from
    /// its own, and its position is the corner of the first cell that has the least x and y.
    fn hl_walls_from_grid(
        model: &UnitDef,
        cell_size: Fx,
        cells: *const u8,
        columns: usize,
        rows: usize,
        walls: Buffer<UnitDef>,
    ) {
        let (model, cells) = (*model, list("cells", cells, columns.saturating_mul(rows))?);
        let is_blocked = |column, row| cells[row * columns + column] != 0;
        let (origin, size) = (model.position.into(), cell_size.into());
        let boxes = rs::Unit::walls_from_grid(origin, size, [columns, rows], is_blocked)?;
        put_walls(model, boxes, &walls)
    }
);
