//! The tick's commands and motion, without tasks.

use std::collections::{BTreeMap, BTreeSet};

use hitlock::{
    Command, CommandKind, Event, Faction, Refusal, Unit, UnitChange, UnitId, Vec2, World,
};

use crate::bodies::{Body, Walker};
use crate::crowd::{self, Gait, Mover, Route};
use crate::numbers::*;
use crate::room::find_room;
use crate::slides::{Contact, shove};
use crate::{reach, reach_if};

#[derive(Debug, PartialEq)]
pub enum Seen {
    Refused(usize, Refusal),
    Bump(UnitId, Contact),
    Arrived(UnitId),
    Crushed(UnitId),
}

impl Contact {
    pub fn of(unit: UnitId, contact: hitlock::Contact) -> Self {
        let (normal, point) = (contact.normal().into(), contact.point().into());
        Self { unit, time: raw(contact.time()), normal, point }
    }
}

impl From<&Event> for Seen {
    fn from(event: &Event) -> Self {
        match *event {
            Event::Refused { command, reason, .. } => Self::Refused(command, reason),
            Event::Bump(bump) => {
                Self::Bump(bump.unit(), Contact::of(bump.blocker(), bump.contact()))
            }
            Event::Arrived { unit, .. } => Self::Arrived(unit),
            Event::Crushed { unit, .. } => Self::Crushed(unit),
            _ => panic!("the model does not know {event:?}"),
        }
    }
}

pub struct Model {
    pub units: BTreeMap<UnitId, Unit>,
    pub gaits: BTreeMap<UnitId, Gait>,
    pub map: Area,
    alliances: BTreeSet<[u8; 2]>,
    tick: u64,
    /// This tick's `move_to`s, with whether each is a knockback.
    orders: BTreeMap<UnitId, (V, bool)>,
    /// Those that a command of this tick may have put into a wall, or around a unit.
    changed: BTreeSet<UnitId>,
}

fn pair(a: Faction, b: Faction) -> [u8; 2] {
    [a.get().min(b.get()), a.get().max(b.get())]
}

fn point_of(command: &Command) -> Option<Vec2> {
    match command.kind() {
        CommandKind::Spawn { unit, .. } => Some(unit.position()),
        CommandKind::Set { change, .. } => change.position(),
        CommandKind::MoveTo { position, .. }
        | CommandKind::KnockBack { position, .. }
        | CommandKind::WalkTo { position, .. }
        | CommandKind::Place { position, .. } => Some(position),
        _ => None,
    }
}

const RANGE: Area = Area(V(-1 << 56, -1 << 56), V(1 << 56, 1 << 56));

impl Model {
    /// For a world without alliances.
    pub fn new(world: &World) -> Self {
        let bounds = world.settings().bounds();
        Self {
            units: world.units().collect(),
            gaits: BTreeMap::new(),
            map: bounds.map_or(RANGE, |bounds| Area(bounds.min().into(), bounds.max().into())),
            alliances: BTreeSet::new(),
            tick: 0,
            orders: BTreeMap::new(),
            changed: BTreeSet::new(),
        }
    }

    pub fn bodies(&self) -> Vec<Body> {
        self.units.iter().map(|(&id, unit)| Body::new(id, unit)).collect()
    }

    pub fn step(&mut self, commands: &[Command]) -> Vec<Seen> {
        self.tick += 1;
        let mut events = Vec::new();
        for (index, command) in commands.iter().enumerate() {
            events.extend(self.apply(command).err().map(|reason| Seen::Refused(index, reason)));
        }
        self.gaits.retain(|id, _| self.units[id].is_alive());
        let mut crushed = self.make_room();
        let bodies = self.bodies();
        let motions = self.plan(&bodies, &mut events);
        for (body, &own) in bodies.iter().zip(&motions) {
            let mut motion = Some(own);
            if body.unit.is_alive() && !body.is_wall() && !crushed.contains(&body.id) {
                motion = shove(&self.among_moving_walls(body, &bodies, &motions), own);
            }
            crushed.extend(motion.is_none().then_some(body.id));
            self.put(body.id, body.at + motion.unwrap_or(own));
        }
        self.orders.clear();
        self.changed.clear();
        events.extend(crushed.into_iter().map(Seen::Crushed));
        events
    }

    fn change(&mut self, id: UnitId, change: &UnitChange) {
        self.units.insert(id, change.applied_to(self.units[&id].clone()));
    }

    fn put(&mut self, id: UnitId, at: V) {
        self.change(id, &UnitChange::new().at(at.into()));
    }

    fn apply(&mut self, command: &Command) -> Result<(), Refusal> {
        let is_known = command.unit_id().map(|id| self.units.contains_key(&id));
        let is_in_range = point_of(command).is_none_or(|point| RANGE.holds(point.into()));
        match command.kind() {
            CommandKind::Spawn { .. } if is_known == Some(true) => {
                return Err(Refusal::DuplicateId);
            }
            CommandKind::Spawn { .. } if !is_in_range => return Err(Refusal::BadValue),
            CommandKind::Spawn { id, unit, .. } => {
                self.units.insert(id, unit.clone().with_faction(unit.faction()));
                self.changed.insert(id);
            }
            _ if is_known == Some(false) => return Err(Refusal::UnknownId),
            _ if !is_in_range => return Err(Refusal::BadValue),
            CommandKind::Despawn { id, .. } => {
                self.units.remove(&id);
                self.orders.remove(&id);
                self.gaits.remove(&id);
            }
            CommandKind::Set { id, change, .. } => self.set(id, &change),
            CommandKind::MoveTo { id, position, .. } => {
                self.orders.insert(id, (position.into(), false));
                self.gaits.remove(&id);
            }
            CommandKind::KnockBack { id, position, .. } => {
                self.orders.insert(id, (position.into(), true));
            }
            CommandKind::WalkTo { id, position, speed, via, .. } => {
                let via = via.iter().map(|&point| point.into()).collect();
                self.walk_to(id, Route { goal: position.into(), speed: raw(speed), via })?;
            }
            CommandKind::Halt { id, .. } => _ = self.halt(id),
            CommandKind::Place { id, position, range, .. } => {
                self.place(id, position.into(), raw(range))?;
            }
            CommandKind::SetAllied { factions: [a, b], allied, .. } => {
                self.alliances.remove(&pair(a, b));
                self.alliances.extend(allied.then_some(pair(a, b)));
            }
            _ => panic!("the model does not know {command:?}"),
        }
        Ok(())
    }

    fn set(&mut self, id: UnitId, change: &UnitChange) {
        self.change(id, change);
        if change.position().is_some() {
            self.orders.remove(&id);
        }
        let has_arrived = self.gaits.get(&id).is_some_and(|gait| gait.arrived);
        if change.velocity().is_some() || (change.holds() == Some(true) && !has_arrived) {
            self.gaits.remove(&id);
        }
        let is_changed = change.position().is_some()
            || (change.facing().is_some() && !Body::new(id, &self.units[&id]).is_round())
            || change.shape().is_some()
            || change.wall().is_some()
            || change.through_walls().is_some()
            || change.height().is_some()
            || change.tags().is_some()
            || change.faction().is_some()
            || change.alive().is_some();
        self.changed.extend(is_changed.then_some(id));
    }

    fn halt(&mut self, id: UnitId) -> Gait {
        self.change(id, &UnitChange::new().with_velocity(ZERO.into()));
        self.orders.retain(|&unit, &mut (_, is_knockback)| unit != id || is_knockback);
        self.gaits.remove(&id).unwrap_or_default()
    }

    fn walk_to(&mut self, id: UnitId, route: Route) -> Result<(), Refusal> {
        let is_in_range = route.via.iter().all(|&point| RANGE.holds(point));
        if !is_in_range || !(0..=1 << 56).contains(&route.speed) || route.via.len() > 1024 {
            return Err(Refusal::BadValue);
        }
        self.change(id, &UnitChange::new().with_holds(false));
        let old = self.halt(id);
        let slack = if old.goal() == Some(route.goal) { old.slack } else { 0 };
        let restless = if old.is_walking() { old.restless } else { 0 };
        self.gaits.insert(
            id,
            Gait { route: Some(route), turn: old.turn, slack, restless, ..Gait::default() },
        );
        Ok(())
    }

    /// A body among all that it cannot stand in.
    pub fn placer<'a>(&self, body: &'a Body, bodies: &'a [Body]) -> Walker<'a> {
        Walker::among(body, bodies, self.map, |other| {
            body.names(other) || body.is_stopped_by(other)
        })
    }

    /// A body among all that it cannot move into.
    pub fn walker<'a>(&self, body: &'a Body, bodies: &'a [Body]) -> Walker<'a> {
        Walker::among(body, bodies, self.map, |other| {
            body.names(other) || (body.minds_walls() && body.is_stopped_by(other))
        })
    }

    fn place(&mut self, id: UnitId, wanted: V, range: i128) -> Result<(), Refusal> {
        let (body, bodies) = (Body::new(id, &self.units[&id]), self.bodies());
        let spot =
            find_room(&self.placer(&body, &bodies), wanted, range, body.at, &BTreeSet::new());
        reach_if(spot.is_none(), "a place without room");
        self.set(id, &UnitChange::new().at(spot.ok_or(Refusal::NoRoom)?.into()));
        Ok(())
    }

    fn is_moving(&self, wall: &Body) -> bool {
        let leeway = Walker::among(wall, &[], self.map, |_| false).leeway();
        let ordered = self.orders.get(&wall.id).map(|&(to, _)| to - wall.at);
        leeway.clamp(ordered.unwrap_or(wall.unit.velocity().into())) != ZERO
            || self.gaits.get(&wall.id).is_some_and(Gait::is_walking)
    }

    /// Gives those that are crushed.
    fn make_room(&mut self) -> BTreeSet<UnitId> {
        let (bodies, mut crushed) = (self.bodies(), BTreeSet::new());
        for body in bodies.iter().filter(|body| body.unit.is_alive() && !body.is_wall()) {
            let walker = Walker::among(body, &bodies, self.map, |other| {
                body.is_stopped_by(other)
                    || (body.names(other) && (!other.has_mass() || other.stops_units()))
            });
            let is_in = |wall: &&Body| {
                body.is_stopped_by(wall)
                    && walker.bounds().gap(wall.bounds) < 0
                    && walker.obstacle(wall).gap() < -INSIDE
            };
            let around: Vec<&Body> =
                walker.walls.iter().map(|wall| wall.body).filter(is_in).collect();
            let is_as_before = |body: &Body| self.tick > 1 && !self.changed.contains(&body.id);
            let runs_over = |wall: &&Body| self.is_moving(wall) && is_as_before(wall);
            if is_as_before(body) && around.iter().any(runs_over) {
                reach("a unit that is run over");
                crushed.insert(body.id);
            } else if !around.is_empty() {
                let ahead = body.at + body.unit.facing().direction().into();
                let was_crushed =
                    is_as_before(body) && around.iter().all(|wall| is_as_before(wall));
                let new_walls = match was_crushed {
                    true => around.iter().map(|wall| wall.id).collect(),
                    false => self.changed.clone(),
                };
                match find_room(&walker, body.at, 3 << 56, ahead, &new_walls) {
                    Some(spot) => self.put(body.id, spot),
                    None => _ = crushed.insert(body.id),
                }
            }
        }
        crushed
    }

    fn mover<'a>(&self, walker: &Walker<'a>) -> Mover<'a> {
        let (body, order) = (walker.body, self.orders.get(&walker.body.id));
        let mut gait = self.gaits.get(&body.id).cloned().unwrap_or_default();
        let walks = gait.is_walking() && order.is_none();
        let walk = walks.then(|| gait.walk(walker, crowd::radius(body)));
        let wish = match (order, walk) {
            (Some(&(to, _)), _) => walker.leeway().clamp(to - body.at),
            (_, Some(walk)) => walk.step,
            _ if body.unit.is_alive() => body.unit.velocity().into(),
            _ => ZERO,
        };
        Mover::new(body, gait, walk, wish, order.is_some_and(|&(_, is_knockback)| is_knockback))
    }

    /// Each body's motion, before walls push it.
    fn plan(&mut self, bodies: &[Body], events: &mut Vec<Seen>) -> Vec<V> {
        let walkers = bodies.iter().map(|body| {
            Walker::among(body, bodies, self.map, |other| {
                (body.minds_walls() && body.is_stopped_by(other))
                    || (body.names(other)
                        && (other.stops_units() || !(body.has_mass() && other.has_mass())))
            })
        });
        let walkers: Vec<Walker> = walkers.collect();
        let mut movers: Vec<Mover> = walkers.iter().map(|walker| self.mover(walker)).collect();
        crowd::advance(&mut movers, &walkers, &|a, b| {
            let [a, b] = [a, b].map(|mover| mover.body.unit.faction());
            a == b || self.alliances.contains(&pair(a, b))
        });
        events.extend(movers.iter().filter_map(|a| Some(Seen::Bump(a.body.id, a.bump?))));
        let all = movers.iter().zip(&walkers);
        for (mover, walker) in all.filter(|(mover, _)| mover.is_member || mover.walk.is_some()) {
            let (gait, arrives) = crowd::remember(mover, walker, &movers);
            self.gaits.insert(mover.body.id, gait);
            events.extend(arrives.then_some(Seen::Arrived(mover.body.id)));
        }
        self.gaits
            .retain(|_, gait| gait.route.is_some() || gait.coast != ZERO || gait.restless > 0);
        movers.iter().map(|mover| mover.m).collect()
    }

    fn among_moving_walls<'a>(
        &self,
        body: &'a Body,
        bodies: &'a [Body],
        motions: &[V],
    ) -> Walker<'a> {
        let motion =
            |of: &Body| motions[bodies.binary_search_by_key(&of.id, |body| body.id).unwrap()];
        let mut walker = Walker::among(body, bodies, self.map, |other| {
            let counts = || other.stops_units() || (!other.has_mass() && motion(other) == ZERO);
            body.is_stopped_by(other) || (body.names(other) && counts())
        });
        walker.walls.iter_mut().for_each(|wall| wall.motion = motion(wall.body));
        walker
    }
}
