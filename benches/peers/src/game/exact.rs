//! The match on hitlock: a `Sim` with the default settings and target rules.

use std::hint::black_box;

use hitlock::{
    Command, Event, Faction, Filter, Fx, HitLists, Query, Shape, SharedTask, Sim, Tags, Targets,
    Task, TaskId, Unit, UnitChange, UnitId, Vec2,
};

use super::{AURA_RADIUS, Effect, Orders, Outcome, Player, SHOT_RADIUS, SHOT_SPEED, SIGHT, Touch};
use crate::clock::Clock;
use crate::engine::exact::{VALID, fx, vec2, walled, xy};
use crate::scene::Block;

/// An order in hitlock's numbers.
enum Order {
    Recruit { seat: u32, id: UnitId, faction: Faction, position: Vec2, radius: Fx, mass: Fx },
    Aura { task: TaskId, seat: u32, ability: usize },
    Course { seat: u32, velocity: Vec2 },
    Shot { task: TaskId, seat: u32, ability: usize, velocity: Vec2 },
    Blow { task: TaskId, seat: u32, ability: usize, centre: Vec2 },
}

/// What all orders of one class of soldier have in common.
#[derive(Clone, Copy, PartialEq)]
enum Ability {
    Aura,
    Gun { range: f64, burst: Option<f64> },
    Blade { radius: f64 },
}

impl Ability {
    fn task(self) -> Task {
        let circle = |radius| Query::overlap(Shape::circle(fx(radius)).expect(VALID));
        match self {
            Self::Aura => {
                let allies = Filter::new().with_targets(Targets::Allies);
                let area = circle(AURA_RADIUS).with_filter(allies).with_through_walls(Tags::ALL);
                Task::new(area).with_aura(true)
            }
            Self::Gun { range, burst } => {
                let shot = Task::new(circle(SHOT_RADIUS)).with_velocity(vec2([SHOT_SPEED, 0.0]));
                let shot = shot.with_range(fx(range)).with_max_hits(1);
                burst.map(circle).into_iter().fold(shot, Task::with_burst)
            }
            Self::Blade { radius } => Task::new(circle(radius)),
        }
    }
}

/// The game's table of abilities, which a real one loads before the match.
#[derive(Default)]
struct Abilities(Vec<(Ability, SharedTask)>);

impl Abilities {
    fn index_of(&mut self, ability: Ability) -> usize {
        self.0.iter().position(|(known, _)| *known == ability).unwrap_or_else(|| {
            self.0.push((ability, SharedTask::new(ability.task())));
            self.0.len() - 1
        })
    }
}

fn convert(orders: &Orders, abilities: &mut Abilities) -> Vec<Order> {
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
        let ability = abilities.index_of(Ability::Aura);
        let aura = |task| Order::Aura { task: TaskId::new(task), seat, ability };
        all.extend(recruit.aura.map(aura));
    }
    let course = |&(seat, velocity)| Order::Course { seat, velocity: vec2(velocity) };
    all.extend(orders.courses.iter().map(course));
    all.extend(orders.shots.iter().map(|shot| Order::Shot {
        task: TaskId::new(shot.task),
        seat: shot.seat,
        ability: abilities.index_of(Ability::Gun { range: shot.range, burst: shot.burst }),
        velocity: vec2(shot.velocity),
    }));
    all.extend(orders.blows.iter().map(|blow| Order::Blow {
        task: TaskId::new(blow.task),
        seat: blow.seat,
        ability: abilities.index_of(Ability::Blade { radius: blow.radius }),
        centre: vec2(blow.centre),
    }));
    all
}

pub struct Hitlock {
    pub(crate) sim: Sim,
    /// Those of the last tick.
    pub(crate) commands: Vec<Command>,
    abilities: Abilities,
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
            abilities: Abilities::default(),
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
        let cast = |ability: usize, seat| self.abilities.0[ability].1.clone().cast_by(id(seat));
        match *order {
            Order::Recruit { seat, id, faction, position, radius, mass } => {
                match self.ids.get_mut(seat as usize) {
                    Some(old) => self.commands.push(Command::despawn(std::mem::replace(old, id))),
                    None => self.ids.push(id),
                }
                let body = Unit::circle(radius).expect(VALID).at(position).with_user(seat.into());
                Command::spawn(id, body.with_faction(faction).with_mass(mass))
            }
            Order::Aura { task, seat, ability } => Command::start_shared(task, cast(ability, seat)),
            Order::Course { seat, velocity } => {
                Command::set(id(seat), UnitChange::new().with_velocity(velocity))
            }
            Order::Shot { task, seat, ability, velocity } => {
                Command::start_shared(task, cast(ability, seat).with_velocity(velocity))
            }
            Order::Blow { task, seat, ability, centre } => {
                Command::start_shared(task, cast(ability, seat).at(centre))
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

    /// All that [`play`](Player::play) times, as one call that gives the checksum.
    pub(crate) fn next_tick(&mut self, orders: &Orders) -> impl FnMut() -> u64 + Send {
        let orders = convert(orders, &mut self.abilities);
        move || {
            self.step(black_box(&orders));
            self.find_targets(fx(SIGHT));
            self.sim.checksum()
        }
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
        let (orders, sight, mut checksum) = (convert(orders, &mut self.abilities), fx(SIGHT), 0);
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
