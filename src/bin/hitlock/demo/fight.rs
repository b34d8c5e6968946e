//! Makes the demo's scene: a small game plays a fight, and the scene takes down its commands.

use hitlock::scene::{Scene, SceneQuery, SceneTask};
use hitlock::{
    Command, Error, Event, Filter, Fx, GameFields, Hit, HitLists, Hits, Query, RangeFrom, Rng,
    Shape, Sim, Targets, Task, UnitChange, UnitId, Vec2, fx, vec2,
};

use super::field::{self, SIDES, hero};
use super::roster::{
    self, ABILITIES, AIR, Aim, Kind, TAG_NAMES, TICKS_PER_SECOND, Weapon, length, per_tick,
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
    let mut game =
        Game { scene, sim, kinds, hit_points, hits: Hits::new(), enemies: HitLists::new() };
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
    enemies: HitLists,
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
        self.bury(&mut orders);
        for weapon in [Weapon::Claw, Weapon::Gun, Weapon::Shell] {
            self.think(weapon, tick, &mut orders)?;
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

    /// The nearest enemy that a unit can see.
    fn aim(&mut self, id: UnitId) -> Result<Option<Aim>, Error> {
        let look = Query::nearest(SIGHT).cast_by(id).with_range_from(RangeFrom::Body);
        let world = self.sim.world();
        world.query(&look, &mut self.hits)?;
        let aim = |target| Some(Aim { caster: id, target, spot: world.position(target)? });
        Ok(self.hits.ids().next().and_then(aim))
    }

    fn bury(&self, orders: &mut Orders) {
        let is_alive = |&id: &UnitId| self.sim.world().unit(id).is_some_and(|unit| unit.is_alive());
        let fallen = (1..).zip(&self.hit_points.0).filter(|&(_, &left)| left == 0);
        for id in fallen.map(|(id, _)| UnitId::new(id)).filter(is_alive) {
            orders.commands.push(Command::set(id, UnitChange::new().with_alive(false)));
        }
    }

    /// Those with one weapon whose turn it is look for the nearest enemy, all in one search.
    fn think(&mut self, weapon: Weapon, tick: u64, orders: &mut Orders) -> Result<(), Error> {
        let soldiers = (1..).zip(self.kinds.iter().zip(&self.hit_points.0));
        let thinks = soldiers.filter(|&(id, (kind, &left))| {
            kind.weapon == weapon && left > 0 && (tick + id).is_multiple_of(THINKING_TICKS)
        });
        let thinkers: Vec<_> = thinks.map(|(id, _)| UnitId::new(id)).collect();
        let look =
            Query::nearest(SIGHT).with_range_from(RangeFrom::Body).with_filter(reach(weapon));
        self.sim.world().query_each(&look, &thinkers, &mut self.enemies)?;
        for (index, id) in thinkers.into_iter().enumerate() {
            self.decide(id, self.enemies.first(index), tick, orders)?;
        }
        Ok(())
    }

    /// Attacks an enemy in range, walks towards one in sight, or marches on.
    fn decide(
        &self,
        id: UnitId,
        enemy: Option<Hit>,
        tick: u64,
        orders: &mut Orders,
    ) -> Result<(), Error> {
        let (world, kind, order) =
            (self.sim.world(), self.kinds[id.get() as usize - 1], self.sim.walk_order(id));
        let Some(unit) = world.unit(id) else { return Ok(()) };
        let spot = enemy.and_then(|enemy| world.position(enemy.id())).unwrap_or(field::camp(&unit));
        if let Some(enemy) = enemy.filter(|enemy| enemy.distance() <= kind.range) {
            let task = attack(kind, &Aim { caster: id, target: enemy.id(), spot })?;
            orders
                .tasks
                .push((format!("{}-{id}-at-{tick}", kind.name), task.aimed_at(spot).with_user(1)));
            orders.commands.extend(order.map(|_| Command::halt(id)));
        } else if order.is_none_or(|order| order.position() != spot) {
            orders.commands.push(Command::walk_to(id, spot, per_tick(kind.speed), &field::GATE));
        }
        Ok(())
    }

    fn cast_abilities(&mut self, tick: u64, orders: &mut Orders) -> Result<(), Error> {
        let due = ABILITIES.iter().enumerate().filter(|(_, ability)| ability.tick == tick);
        for ((place, ability), side) in due.flat_map(|due| [(due, 0), (due, 1)]) {
            if let Some(aim) = self.aim(hero(side, place))? {
                let task = (ability.task)(&aim)?.with_user(ability.damage);
                orders.tasks.push((ability_name(side, place), task));
            }
        }
        Ok(())
    }
}

fn reach(weapon: Weapon) -> Filter {
    if weapon == Weapon::Gun { Filter::new() } else { Filter::new().with_excluded_tags(AIR) }
}

fn attack(kind: &Kind, aim: &Aim) -> Result<Task, Error> {
    let from_body =
        |shape| Query::overlap(shape).cast_by(aim.caster).with_filter(reach(kind.weapon));
    let shot = Task::new(from_body(Shape::point())).with_range(SIGHT);
    let shot = shot.with_velocity(vec2!(1.5, 0)).with_homing(aim.target).with_target_only(true);
    Ok(match kind.weapon {
        Weapon::Gun => shot,
        Weapon::Shell => {
            let blast = Query::overlap(Shape::circle(fx!(1.25))?);
            shot.with_burst(blast.with_filter(reach(kind.weapon).with_targets(Targets::All)))
        }
        Weapon::Claw | Weapon::None => {
            let swing = from_body(Shape::sector(kind.radius + kind.range, fx!(120))?);
            Task::new(swing.with_limit(1))
        }
    })
}
