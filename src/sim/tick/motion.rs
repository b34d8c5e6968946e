//! The second step: each unit's one straight motion.

use alloc::vec::Vec;

use super::room::Rooms;
use super::{Scratch, Tick};
use crate::id::UnitId;
use crate::math::Vec2;
use crate::movement::{Crowd, Gait, Stop, has_walls, old, within_map};
use crate::parallel::both;
use crate::sim::orders::NewOrders;
use crate::sim::{Bump, Event};
use crate::world::{JournalPosition, Slot, Tags, UnitRef, World};

/// What a command says of a unit's motion.
#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Slide(Vec2),
    KnockBack(Vec2),
    /// It was teleported, so an earlier order is void.
    ByVelocity,
    /// It has a new order, so an earlier `move_to` is void. A knockback is not of its own choosing.
    Stand,
}

#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Moves {
    orders: Vec<(UnitId, Order)>,
    /// By slot.
    pub(in crate::sim) motions: Vec<Vec2>,
    /// The units that stop at their first contact, by slot.
    pub(in crate::sim) knocked: Vec<Slot>,
    /// For each unit, whether its last order is a knockback. Empty if no order is.
    is_knocked: Vec<bool>,
    pub(in crate::sim) crowd: Crowd,
    /// For rules without that crowd.
    pub(in crate::sim) mover: old::Mover,
    stops: Vec<Stop>,
}

impl Moves {
    pub(super) fn clear(&mut self) {
        self.orders.clear();
    }

    #[inline]
    pub(super) fn order(&mut self, unit: UnitId, order: Order) {
        self.orders.push((unit, order));
    }

    pub(super) fn cancel(&mut self, unit: UnitId) {
        if !self.orders.is_empty() {
            self.order(unit, Order::ByVelocity);
        }
    }

    pub(super) fn stand(&mut self, unit: UnitId) {
        if !self.orders.is_empty() {
            self.order(unit, Order::Stand);
        }
    }

    /// Makes each motion what the unit would do if nothing were in its way.
    pub(in crate::sim) fn wish(&mut self, world: &World) {
        let is_clamped_later = world.rules.steers_crowds() || has_walls(world);
        let by_velocity = |unit: UnitRef<'_>| {
            // A slide minds the map's edge itself, and loses nothing along a wall beside it.
            let slides = is_clamped_later || unit.blocked_by() != Tags::NONE;
            if slides {
                world.drift(unit)
            } else {
                within_map(world, unit.position(), world.drift(unit))
            }
        };
        self.motions.clear();
        match is_clamped_later {
            true => self.motions.extend(world.stored().map(|unit| world.drift(unit))),
            false => self.motions.extend(world.stored().map(by_velocity)),
        }
        self.is_knocked.clear();
        for &(id, order) in &self.orders {
            let Some(slot) = world.find(id) else { continue };
            let (unit, is_knock) = (world.get(slot), matches!(order, Order::KnockBack(_)));
            self.motions[slot as usize] = match order {
                Order::Slide(to) | Order::KnockBack(to) => {
                    within_map(world, unit.position(), to - unit.position())
                }
                Order::Stand if self.is_knocked.get(slot as usize) == Some(&true) => continue,
                Order::ByVelocity | Order::Stand => by_velocity(unit),
            };
            if is_knock || !self.is_knocked.is_empty() {
                self.is_knocked.resize(world.len(), false);
                self.is_knocked[slot as usize] = is_knock;
            }
        }
        self.knocked.clear();
        self.knocked
            .extend((0..).zip(&self.is_knocked).filter(|(_, is)| **is).map(|(slot, _)| slot));
    }
}

/// The units' side of a [`Tick`].
pub(super) struct Movement<'a> {
    pub(super) tick: u64,
    pub(super) world: &'a mut World,
    pub(super) gaits: &'a mut Vec<Gait>,
    pub(super) moves: &'a mut Moves,
    pub(super) new_orders: &'a mut NewOrders,
    pub(super) rooms: &'a mut Rooms,
}

impl Movement<'_> {
    /// Takes the commands' orders into the wishes and the gaits.
    pub(super) fn take_orders(&mut self, is_long: bool) {
        both(is_long, || self.moves.wish(self.world), || self.new_orders.merge_into(self.gaits));
    }

    /// `before` is from before the commands.
    pub(super) fn plan(mut self, before: JournalPosition) {
        self.make_room(before);
        self.resolve();
        self.push_by_walls();
    }

    fn resolve(&mut self) {
        let (world, moves) = (&*self.world, &mut *self.moves);
        if world.rules.steers_crowds() {
            moves.crowd.resolve(world, self.gaits, &mut moves.motions, &moves.knocked);
            // Without walls, the crowd leaves out the units that only the map's edge can hinder.
            if !has_walls(world) {
                for (unit, motion) in world.stored().zip(&mut moves.motions) {
                    *motion = within_map(world, unit.position(), *motion);
                }
            }
        } else {
            moves.mover.resolve(world, &mut moves.motions, &moves.knocked, &mut moves.stops);
            moves.stops.sort_unstable_by_key(|stop| world.get(stop.slot).id());
        }
    }
}

impl Tick<'_> {
    pub(super) fn report_motions(&mut self) {
        let (world, Scratch { moves, rooms, .. }) = (&*self.world, &*self.scratch);
        let (stops, arrivals) = match world.rules.steers_crowds() {
            true => (moves.crowd.stops(), moves.crowd.arrivals()),
            false => (&moves.stops[..], &[][..]),
        };
        self.events.extend(stops.iter().map(|stop| {
            let [unit, blocker] = [stop.slot, stop.blocker].map(|slot| world.get(slot));
            Event::Bump(Bump {
                unit: unit.id(),
                unit_user: unit.user(),
                blocker: blocker.id(),
                blocker_user: blocker.user(),
                contact: stop.contact,
            })
        }));
        let arrived = arrivals.iter().map(|&slot| world.get(slot));
        self.events
            .extend(arrived.map(|it| Event::Arrived { unit: it.id(), unit_user: it.user() }));
        let crushed = rooms.stuck.iter().map(|&slot| world.get(slot));
        self.events
            .extend(crushed.map(|it| Event::Crushed { unit: it.id(), unit_user: it.user() }));
    }
}
