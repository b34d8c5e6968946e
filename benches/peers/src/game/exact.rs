//! The match on hitlock: a `Sim` with the default settings and target rules.

use std::hint::black_box;

use hitlock::{
    Command, Event, Faction, Filter, Fx, HitLists, Query, Shape, Sim, Tags, Targets, Task, TaskId,
    Unit, UnitChange, UnitId, Vec2,
};

use super::{AURA_RADIUS, Effect, Orders, Outcome, Player, SHOT_RADIUS, SIGHT, Touch};
use crate::clock::Clock;
use crate::engine::exact::{VALID, fx, vec2, walled, xy};
use crate::scene::Block;

/// An order in hitlock's numbers.
enum Order {
    Recruit { seat: u32, id: UnitId, faction: Faction, position: Vec2, radius: Fx, mass: Fx },
    Aura { task: TaskId, seat: u32, radius: Fx },
    Course { seat: u32, velocity: Vec2 },
    Shot { task: TaskId, seat: u32, radius: Fx, velocity: Vec2, range: Fx, burst: Option<Fx> },
    Blow { task: TaskId, seat: u32, centre: Vec2, radius: Fx },
}

fn convert(orders: &Orders) -> Vec<Order> {
    let mut all = Vec::new();
    for recruit in &orders.recruits {
        let seat = recruit.seat;
        all.push(Order::Recruit {
            seat,
            id: UnitId::new(recruit.id),
            faction: Faction::new(recruit.faction),
            position: vec2(recruit.position),
            radius: fx(recruit.radius),
            mass: fx(recruit.mass),
        });
        let aura = |task| Order::Aura { task: TaskId::new(task), seat, radius: fx(AURA_RADIUS) };
        all.extend(recruit.aura.map(aura));
    }
    let course = |&(seat, velocity)| Order::Course { seat, velocity: vec2(velocity) };
    all.extend(orders.courses.iter().map(course));
    all.extend(orders.shots.iter().map(|shot| Order::Shot {
        task: TaskId::new(shot.task),
        seat: shot.seat,
        radius: fx(SHOT_RADIUS),
        velocity: vec2(shot.velocity),
        range: fx(shot.range),
        burst: shot.burst.map(fx),
    }));
    all.extend(orders.blows.iter().map(|blow| Order::Blow {
        task: TaskId::new(blow.task),
        seat: blow.seat,
        centre: vec2(blow.centre),
        radius: fx(blow.radius),
    }));
    all
}

fn circle(radius: Fx) -> Query {
    Query::overlap(Shape::circle(radius).expect(VALID))
}

pub struct Hitlock {
    pub(crate) sim: Sim,
    /// Those of the last tick.
    pub(crate) commands: Vec<Command>,
    events: Vec<Event>,
    hits: HitLists,
    touches: Vec<Touch>,
    // By seat. A soldier's `user` is its seat.
    ids: Vec<UnitId>,
    positions: Vec<Vec2>,
    targets: Vec<Option<UnitId>>,
}

impl Hitlock {
    pub fn new(walls: &[Block]) -> Self {
        Self {
            sim: Sim::new(walled(walls)),
            commands: Vec::new(),
            events: Vec::new(),
            hits: HitLists::new(),
            touches: Vec::new(),
            ids: Vec::new(),
            positions: Vec::new(),
            targets: Vec::new(),
        }
    }

    fn command(&mut self, order: &Order) -> Command {
        let id = |seat: u32| self.ids[seat as usize];
        match *order {
            Order::Recruit { seat, id, faction, position, radius, mass } => {
                match self.ids.get_mut(seat as usize) {
                    Some(old) => self.commands.push(Command::despawn(std::mem::replace(old, id))),
                    None => self.ids.push(id),
                }
                let body = Unit::circle(radius).expect(VALID).at(position).with_user(seat.into());
                Command::spawn(id, body.with_faction(faction).with_mass(mass))
            }
            Order::Aura { task, seat, radius } => {
                let allies =
                    circle(radius).with_filter(Filter::new().with_targets(Targets::Allies));
                let allies = allies.with_through_walls(Tags::ALL).cast_by(id(seat));
                Command::start(task, Task::new(allies).with_aura(true))
            }
            Order::Course { seat, velocity } => {
                Command::set(id(seat), UnitChange::new().with_velocity(velocity))
            }
            Order::Shot { task, seat, radius, velocity, range, burst } => {
                let mut shot = Task::new(circle(radius).cast_by(id(seat))).with_velocity(velocity);
                if let Some(radius) = burst {
                    shot = shot.with_burst(circle(radius));
                }
                Command::start(task, shot.with_range(range).with_max_hits(1))
            }
            Order::Blow { task, seat, centre, radius } => {
                let area = circle(radius).cast_by(id(seat)).at(centre);
                Command::start(task, Task::new(area))
            }
        }
    }

    fn step(&mut self, orders: &[Order]) {
        self.commands.clear();
        for order in orders {
            let command = self.command(order);
            self.commands.push(command);
        }
        self.sim.step(&self.commands, &mut self.events);
        self.touches.clear();
        self.touches.extend(self.events.iter().filter_map(touch));
        self.positions.resize(self.ids.len(), Vec2::ZERO);
        self.sim.world().read_positions(&self.ids, &mut self.positions).expect(VALID);
    }

    fn find_targets(&mut self, sight: Fx) {
        let query = Query::nearest(sight);
        self.sim.world().query_each(black_box(&query), &self.ids, &mut self.hits).expect(VALID);
        self.targets.clear();
        self.targets.extend(self.hits.iter().map(|mut hits| hits.next().map(|hit| hit.id())));
    }
}

fn touch(event: &Event) -> Option<Touch> {
    let (effect, task, seat) = match *event {
        Event::Hit(hit) if hit.is_burst() => (Effect::Burst, hit.task(), hit.unit_user()),
        Event::Hit(hit) => (Effect::Hit, hit.task(), hit.unit_user()),
        Event::Enter(entry) => (Effect::Enter, entry.task(), entry.unit_user()),
        Event::Exit { task, unit_user, .. } => (Effect::Exit, task, unit_user),
        Event::Refused { .. } => panic!("{event}"),
        _ => return None,
    };
    Some(Touch { effect, task: task.get(), seat: seat as u32 })
}

impl Player for Hitlock {
    fn play(&mut self, orders: &Orders, clock: &mut Clock) -> Outcome {
        let (orders, sight, mut checksum) = (convert(orders), fx(SIGHT), 0);
        clock.time("step", || self.step(black_box(&orders)));
        clock.time("target", || self.find_targets(sight));
        clock.time("checksum", || checksum = self.sim.checksum());
        let seat = |id| self.sim.world().unit(id).expect(VALID).user() as u32;
        Outcome {
            positions: self.positions.iter().copied().map(xy).collect(),
            targets: self.targets.iter().map(|target| target.map(seat)).collect(),
            touches: self.touches.clone(),
            tasks: self.sim.tasks().len(),
            checksum,
        }
    }

    /// It is the one that the others follow.
    fn follow(&mut self, _: &Outcome) {}
}
