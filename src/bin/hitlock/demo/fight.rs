//! Makes the demo's scene: a small game plays a fight, and the scene takes down its commands.

use hitlock::scene::{Scene, SceneQuery, SceneTask};
use hitlock::{
    Angle, Command, Error, Event, Filter, Fx, GameFields, Hits, Query, RangeFrom, Rng, Shape, Sim,
    Targets, Task, Unit, UnitChange, UnitId, Vec2, fx, vec2,
};

use super::field::{self, SIDES, hero};
use super::roster::{
    self, ABILITIES, AIR, Aim, Kind, TAG_NAMES, TICKS_PER_SECOND, WALL, Weapon, length, per_tick,
};
use crate::failure::Failure;

const TICKS: u64 = 8 * TICKS_PER_SECOND;
/// Each unit decides what to do once in so many ticks.
const THINKING_TICKS: u64 = 20;
const SIGHT: Fx = fx!(16);

pub fn ability_name(side: usize, ability: usize) -> String {
    format!("{}-{}", SIDES[side], ABILITIES[ability].name)
}

/// The scene, and the hit points that it starts with.
pub fn scene(seed: u64) -> Result<(Scene, HitPoints), Failure> {
    let (world, kinds) = field::world(&mut Rng::new(seed))?;
    let mut scene = Scene::new(world.clone());
    scene.set_ticks(TICKS)?;
    for (place, (id, _)) in world.units().enumerate() {
        scene.set_unit_name(id, kinds.get(place).map_or("wall", |kind| kind.name));
    }
    for (number, name) in (0..).zip(TAG_NAMES) {
        scene.set_tag_name(number, name)?;
    }
    add_queries(&mut scene)?;
    let start = HitPoints(kinds.iter().map(|kind| kind.hit_points).collect());
    let (sim, hit_points) = (Sim::new(world), start.clone());
    let mut game = Game { scene, sim, kinds, hit_points, hits: Hits::new() };
    (1..=TICKS).try_for_each(|tick| game.play(tick))?;
    Ok((game.scene, start))
}

/// The game's own state, for each soldier by id.
#[derive(Clone)]
pub struct HitPoints(Vec<u64>);

impl HitPoints {
    /// A task's user value is its damage.
    pub fn take_hits(&mut self, events: &[Event]) {
        for event in events {
            if let Event::Hit(hit) = event {
                let left = &mut self.0[hit.unit().get() as usize - 1];
                *left = left.saturating_sub(hit.task_user());
            }
        }
    }

    pub fn report(&self, fields: &mut GameFields) {
        for (id, &left) in (1..).zip(&self.0) {
            fields.unit(UnitId::new(id)).set("hp", left);
        }
    }
}

fn add_queries(scene: &mut Scene) -> Result<(), Failure> {
    let hook = Query::sweep(Shape::circle(length(50))?, Vec2::new(length(1300), Fx::ZERO));
    let flak = Query::overlap(Shape::rect(vec2!(2, 2))?).with_offset(vec2!(36, 0));
    let queries = [
        ("cleave", roster::cone(hero(0, 0))?),
        ("grapple-path", hook.cast_by(hero(0, 3)).with_limit(1)),
        ("flak", flak.cast_by(hero(0, 2)).with_filter(Filter::new().with_required_tags(AIR))),
        ("three-nearest", Query::nearest(length(550)).cast_by(hero(1, 5)).with_limit(3)),
    ];
    for (name, query) in queries {
        scene.insert_query(SceneQuery::new(name, query))?;
    }
    Ok(())
}

struct Game {
    scene: Scene,
    sim: Sim,
    kinds: Vec<&'static Kind>,
    hit_points: HitPoints,
    hits: Hits,
}

/// What is decided for one tick.
#[derive(Default)]
struct Orders {
    commands: Vec<Command>,
    tasks: Vec<(String, Task)>,
}

impl Game {
    fn play(&mut self, tick: u64) -> Result<(), Failure> {
        let mut orders = Orders::default();
        for place in 0..self.kinds.len() {
            self.decide(place, tick, &mut orders)?;
        }
        self.cast_abilities(tick, &mut orders)?;
        let Orders { mut commands, tasks } = orders;
        for command in &commands {
            self.scene.push_command(tick, command.clone())?;
        }
        for (name, task) in tasks {
            let id = self.scene.insert_task(SceneTask::new(name, task.clone(), tick))?;
            commands.push(Command::start(id, task));
        }
        let mut events = Vec::new();
        self.sim.step(&commands, &mut events);
        self.hit_points.take_hits(&events);
        Ok(())
    }

    /// The nearest enemy that a unit can see, within a range of its body.
    fn aim(&mut self, id: UnitId, range: Fx, filter: Filter) -> Result<Option<Aim>, Error> {
        let look = Query::nearest(range).cast_by(id).with_range_from(RangeFrom::Body);
        let world = self.sim.world();
        world.query(&look.with_filter(filter).with_occluded_by(WALL), &mut self.hits)?;
        let aim = |target| Some(Aim { caster: id, target, spot: world.position(target)? });
        Ok(self.hits.ids().next().and_then(aim))
    }

    /// Dies, attacks an enemy in range, walks towards one in sight, or marches on.
    fn decide(&mut self, place: usize, tick: u64, orders: &mut Orders) -> Result<(), Error> {
        let id = UnitId::new(place as u64 + 1);
        let (kind, hit_points) = (self.kinds[place], self.hit_points.0[place]);
        let thinks =
            kind.weapon != Weapon::None && (tick + id.get()).is_multiple_of(THINKING_TICKS);
        if !thinks && hit_points > 0 {
            return Ok(());
        }
        let Some(unit) = self.sim.world().unit(id).filter(Unit::is_alive) else { return Ok(()) };
        let halt = UnitChange::new().with_velocity(Vec2::ZERO);
        let change = if hit_points == 0 {
            halt.with_alive(false)
        } else if let Some(aim) = self.aim(id, kind.range, reach(kind))? {
            let task = attack(kind, &aim)?.aimed_at(aim.spot).with_user(1);
            orders.tasks.push((format!("{}-{id}-at-{tick}", kind.name), task));
            halt
        } else {
            let seen = self.aim(id, SIGHT, reach(kind))?;
            let way = seen.map_or(field::waypoint(&unit), |aim| aim.spot) - unit.position();
            // In whole degrees, so that a steady march takes few commands.
            let facing = Angle::from_degrees(way.angle().degrees().round());
            halt.with_facing(facing).with_velocity(facing.direction() * per_tick(kind.speed))
        };
        if change.applied_to(unit.clone()) != unit {
            orders.commands.push(Command::set(id, change));
        }
        Ok(())
    }

    fn cast_abilities(&mut self, tick: u64, orders: &mut Orders) -> Result<(), Error> {
        let due = ABILITIES.iter().enumerate().filter(|(_, ability)| ability.tick == tick);
        for ((place, ability), side) in due.flat_map(|due| [(due, 0), (due, 1)]) {
            if let Some(aim) = self.aim(hero(side, place), SIGHT, Filter::new())? {
                let task = (ability.task)(&aim)?.with_user(ability.damage);
                orders.tasks.push((ability_name(side, place), task));
            }
        }
        Ok(())
    }
}

fn reach(kind: &Kind) -> Filter {
    if kind.weapon == Weapon::Gun { Filter::new() } else { Filter::new().with_excluded_tags(AIR) }
}

fn attack(kind: &Kind, aim: &Aim) -> Result<Task, Error> {
    let from_body = |shape| Query::overlap(shape).cast_by(aim.caster).with_filter(reach(kind));
    let shot = Task::new(from_body(Shape::point())).with_range(SIGHT).with_blocked_by(WALL);
    let shot = shot.with_velocity(vec2!(1.5, 0)).with_homing(aim.target).with_target_only(true);
    Ok(match kind.weapon {
        Weapon::Gun => shot,
        Weapon::Shell => {
            let blast = Query::overlap(Shape::circle(fx!(1.25))?).with_occluded_by(WALL);
            shot.with_burst(blast.with_filter(reach(kind).with_targets(Targets::All)))
        }
        Weapon::Claw | Weapon::None => {
            let swing = from_body(Shape::sector(kind.radius + kind.range, fx!(120))?);
            Task::new(swing.with_occluded_by(WALL).with_limit(1))
        }
    })
}
