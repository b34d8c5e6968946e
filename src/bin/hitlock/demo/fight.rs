//! Makes the demo's scene: a small game plays a fight, and the scene takes down its commands.

use hitlock::scene::{Scene, SceneQuery, SceneTask};
use hitlock::{
    Angle, Command, Error, Event, Faction, Filter, Fx, Hit, Hits, Query, Rng, Shape, Sim, Task,
    Unit, UnitChange, UnitId, Vec2, World, fx, vec2,
};

use super::roster::{
    self, ABILITIES, AIR, Aim, BASTION, HERO, Kind, RANKS, TAG_NAMES, TICKS_PER_SECOND, TOWER,
    Weapon, length, per_tick,
};
use crate::failure::Failure;

pub const SIDES: [&str; 2] = ["west", "east"];
const ARMY: u64 = 500;
const FILES: i32 = 35;
const SPACING: Fx = fx!(2.25);
const TICKS: u64 = 5 * TICKS_PER_SECOND;
/// Each unit decides what to do once in so many ticks.
const THINKING_TICKS: u64 = 20;
const SIGHT: Fx = fx!(14);

/// Ids count from 1, army by army, and the heroes come first.
pub fn hero(side: usize, ability: usize) -> UnitId {
    UnitId::new(side as u64 * ARMY + ability as u64 + 1)
}

pub fn ability_name(side: usize, ability: usize) -> String {
    format!("{}-{}", SIDES[side], ABILITIES[ability].name)
}

pub fn scene(seed: u64) -> Result<Scene, Failure> {
    let (world, soldiers) = armies(&mut Rng::new(seed))?;
    let mut scene = Scene::new(world.clone());
    scene.set_ticks(TICKS)?;
    for soldier in &soldiers {
        scene.set_unit_name(soldier.id, soldier.kind.name);
    }
    for (number, name) in (0..).zip(TAG_NAMES) {
        scene.set_tag_name(number, name)?;
    }
    add_queries(&mut scene)?;
    let mut game = Game { scene, sim: Sim::new(world), soldiers, hits: Hits::new() };
    (1..=TICKS).try_for_each(|tick| game.play(tick))?;
    Ok(game.scene)
}

struct Soldier {
    id: UnitId,
    kind: &'static Kind,
    hit_points: u64,
}

/// Where an army stands if it is in the east, with the middle of the field at the origin.
fn formation() -> impl Iterator<Item = (&'static Kind, Vec2)> {
    let heroes = (0..ABILITIES.len() as i32)
        .map(|place| (&HERO, Vec2::new(fx!(1.5), Fx::from_int(9 * place - 32))));
    let troops = (0..).zip(RANKS).flat_map(|(rank, kind)| {
        let x = fx!(3) + SPACING * Fx::from_int(rank);
        (0..FILES).map(move |file| (kind, Vec2::new(x, SPACING * Fx::from_int(file - FILES / 2))))
    });
    heroes.chain(troops).chain([(&TOWER, vec2!(38, 0)), (&BASTION, vec2!(45, 0))])
}

fn armies(rng: &mut Rng) -> Result<(World, Vec<Soldier>), Error> {
    let (mut world, mut soldiers) = (World::new(), Vec::new());
    for (faction, facing, outward) in [(0, fx!(0), fx!(-1)), (1, fx!(180), fx!(1))] {
        for (kind, place) in formation() {
            // In sixteenths, so that the scene file is easy to read.
            let mut jitter = || Fx::from_bits(rng.int(-6..=6) << 28);
            let position = Vec2::new(place.x * outward + jitter(), place.y + jitter());
            let unit = Unit::circle(kind.radius)?.at(position).with_tags(kind.tags);
            let unit = unit.with_facing(Angle::from_degrees(facing));
            let id = UnitId::new(soldiers.len() as u64 + 1);
            world.insert(id, unit.with_faction(Faction::new(faction)))?;
            soldiers.push(Soldier { id, kind, hit_points: kind.hit_points });
        }
    }
    Ok((world, soldiers))
}

fn add_queries(scene: &mut Scene) -> Result<(), Failure> {
    let hook = Query::sweep(Shape::circle(length(50))?, Vec2::new(length(1300), Fx::ZERO));
    let flak = Query::overlap(Shape::rect(vec2!(2, 2))?).with_offset(vec2!(32, 0));
    let queries = [
        ("cleave", roster::cone(hero(0, 3))?),
        ("grapple-path", hook.cast_by(hero(0, 0)).with_limit(1)),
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
    soldiers: Vec<Soldier>,
    hits: Hits,
}

/// What is decided for one tick. A task's user value is its damage.
#[derive(Default)]
struct Orders {
    commands: Vec<Command>,
    tasks: Vec<(String, Task)>,
}

impl Game {
    fn play(&mut self, tick: u64) -> Result<(), Failure> {
        let mut orders = Orders::default();
        for place in 0..self.soldiers.len() {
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
        for event in events {
            if let Event::Hit(hit) = event {
                let soldier = &mut self.soldiers[hit.unit().get() as usize - 1];
                soldier.hit_points = soldier.hit_points.saturating_sub(hit.task_user());
            }
        }
        Ok(())
    }

    fn nearest_enemy(&mut self, id: UnitId, filter: Filter) -> Result<Option<Hit>, Error> {
        let query = Query::nearest(SIGHT).cast_by(id).with_filter(filter);
        self.sim.world().query(&query, &mut self.hits)?;
        Ok(self.hits.first())
    }

    /// Dies, attacks the nearest enemy, or walks towards it.
    fn decide(&mut self, place: usize, tick: u64, orders: &mut Orders) -> Result<(), Error> {
        let Soldier { id, kind, hit_points } = self.soldiers[place];
        let thinks =
            kind.weapon != Weapon::None && (tick + id.get()).is_multiple_of(THINKING_TICKS);
        if !thinks && hit_points > 0 {
            return Ok(());
        }
        let Some(unit) = self.sim.world().unit(id).filter(Unit::is_alive) else { return Ok(()) };
        let halt = UnitChange::new().with_velocity(Vec2::ZERO);
        if hit_points == 0 {
            orders.commands.push(Command::set(id, halt.with_alive(false)));
            return Ok(());
        }
        let enemy = self.nearest_enemy(id, reach(kind))?;
        let spot = enemy.and_then(|enemy| self.sim.world().position(enemy.id()));
        let facing = spot.map_or(unit.facing(), |spot| whole_degrees(spot - unit.position()));
        let change = match enemy
            .filter(|enemy| enemy.distance() <= kind.radius + kind.range)
            .zip(spot)
        {
            Some((enemy, spot)) => {
                let task = attack(id, kind, enemy.id(), spot)?.with_user(1);
                orders.tasks.push((format!("{}-{id}-at-{tick}", kind.name), task));
                halt
            }
            None => halt.with_velocity(Vec2::new(per_tick(kind.speed), Fx::ZERO).rotate(facing)),
        };
        let change = change.with_facing(facing);
        if change.applied_to(unit.clone()) != unit {
            orders.commands.push(Command::set(id, change));
        }
        Ok(())
    }

    fn cast_abilities(&mut self, tick: u64, orders: &mut Orders) -> Result<(), Error> {
        let due = ABILITIES.iter().enumerate().filter(|(_, ability)| ability.tick == tick);
        for ((place, ability), side) in due.flat_map(|due| [(due, 0), (due, 1)]) {
            let hero = hero(side, place);
            if let Some(enemy) = self.nearest_enemy(hero, Filter::new())? {
                let task = (ability.task)(&Aim { hero, target: enemy.id() })?;
                orders.tasks.push((ability_name(side, place), task.with_user(ability.damage)));
            }
        }
        Ok(())
    }
}

fn whole_degrees(direction: Vec2) -> Angle {
    Angle::from_degrees(direction.angle().degrees().round())
}

fn reach(kind: &Kind) -> Filter {
    if kind.weapon == Weapon::Gun { Filter::new() } else { Filter::new().with_excluded_tags(AIR) }
}

fn attack(id: UnitId, kind: &Kind, target: UnitId, spot: Vec2) -> Result<Task, Error> {
    Ok(match kind.weapon {
        Weapon::Gun => Task::new(Query::overlap(Shape::point()).cast_by(id))
            .with_velocity(vec2!(1.5, 0))
            .with_range(SIGHT)
            .with_homing(target)
            .with_target_only(true),
        Weapon::Shell => {
            Task::new(Query::overlap(Shape::circle(fx!(1.25))?).at(spot).with_filter(reach(kind)))
        }
        Weapon::Claw | Weapon::None => {
            let swing = Query::overlap(Shape::sector(kind.radius + kind.range, fx!(120))?);
            Task::new(swing.cast_by(id).with_filter(reach(kind)).with_limit(1))
        }
    })
}
