//! A MOBA hero with an aura, a hook, a cone, a chain and a bomb, at 30 ticks a second. The simulation
//! remembers who has been hit; the game keeps only health.

use std::collections::BTreeMap;

use hitlock::{
    Command, Decision, Error, Event, Faction, Query, Shape, Sim, Stops, Task, TaskId, Unit, UnitId,
    World, fx, vec2,
};

const HERO: UnitId = UnitId::new(0);
const RED: Faction = Faction::new(1);

/// A task's user value is its place here: its name and its damage.
const ABILITIES: [(&str, i32); 5] =
    [("aura", 0), ("hook", 150), ("cone", 100), ("chain", 60), ("bomb", 40)];
const AURA: u64 = 0;
const HOOK: u64 = 1;
const CONE: u64 = 2;
const CHAIN: u64 = 3;
const BOMB: u64 = 4;

struct Game {
    sim: Sim,
    health: BTreeMap<UnitId, i32>,
    /// For the next tick.
    commands: Vec<Command>,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let (mut world, mut health) = (World::new(), BTreeMap::new());
        world.insert(HERO, Unit::circle(fx!(24))?)?;
        let places = [vec2!(1000, 30), vec2!(300, 300), vec2!(-200, 0), vec2!(-600, -300)];
        for (id, place) in (1..).map(UnitId::new).zip(places) {
            world.insert(id, Unit::circle(fx!(24))?.at(place).with_faction(RED))?;
            health.insert(id, 250);
        }
        let wall = Unit::new(Shape::capsule(vec2!(-100, 0), vec2!(100, 0), fx!(10))?)?;
        world.insert(UnitId::new(9), wall.at(vec2!(0, -400)).with_wall(Stops::ALL))?;
        Ok(Self { sim: Sim::new(world), health, commands: Vec::new() })
    }

    /// Starts an ability and plays two seconds. Gives the units that it hit or took in, in order.
    fn cast(&mut self, ability: u64, task: Task) -> Vec<u64> {
        self.commands.push(Command::start(TaskId::new(self.sim.tick()), task.with_user(ability)));
        let events: Vec<Event> = (0..60).flat_map(|_| self.tick()).collect();
        let unit = |event: &Event| match event {
            Event::Hit(it) | Event::Enter(it) if it.task_user() == ability => Some(it.unit().get()),
            _ => None,
        };
        events.iter().filter_map(unit).collect()
    }

    fn tick(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.sim.step_with(&std::mem::take(&mut self.commands), &mut events, |strike, _| {
            let Some(health) = self.health.get_mut(&strike.unit()) else {
                return Decision::Decline;
            };
            *health -= ABILITIES[strike.task_user() as usize].1;
            if *health > 0 { Decision::Accept } else { Decision::Kill }
        });
        for event in &events {
            println!("tick {}: {}", self.sim.tick(), describe(event));
            if let Event::Hit(hit) = event
                && hit.task_user() == HOOK
            {
                self.commands.push(Command::move_to(hit.unit(), vec2!(100, 0)));
            }
        }
        events
    }
}

fn describe(event: &Event) -> String {
    let name = |user: u64| ABILITIES[user as usize].0;
    match *event {
        Event::Hit(hit) => format!("the {} hits unit {}", name(hit.task_user()), hit.unit()),
        Event::Enter(strike) => format!("unit {} enters the aura", strike.unit()),
        Event::Exit { unit, reason, .. } => format!("unit {unit} exits the aura: {reason}"),
        Event::End { task_user, reason, .. } => format!("the {} ends: {reason}", name(task_user)),
        _ => format!("{event:?}"),
    }
}

fn main() -> Result<(), Error> {
    let mut game = Game::new()?;
    let from_hero = |shape| Query::overlap(shape).cast_by(HERO);

    let aura = Task::new(from_hero(Shape::circle(fx!(700))?)).with_aura(true);
    assert_eq!(game.cast(AURA, aura), [3, 2, 4]);

    let hook = Task::new(from_hero(Shape::circle(fx!(50))?))
        .with_velocity(vec2!(53.3, 0))
        .with_range(fx!(1300))
        .with_max_hits(1);
    assert!(game.cast(HOOK, hook.clone().aimed_at(vec2!(0, -900))).is_empty(), "the wall stops it");
    assert_eq!(game.cast(HOOK, hook.clone().aimed_at(vec2!(1000, 30))), [1]);

    let cone = from_hero(Shape::sector(fx!(500), fx!(140))?);
    assert_eq!(game.cast(CONE, Task::new(cone.clone()).with_delay_ticks(9)), [1, 2]);
    println!("the cone and unit 3: {}", game.sim.world().explain(&cone, UnitId::new(3))?);

    // Unit 1 is dead by now, so the orb passes it by.
    let orb = Task::new(from_hero(Shape::point()))
        .with_velocity(vec2!(28.3, 0))
        .with_duration_ticks(Task::FOREVER)
        .with_homing(UnitId::new(2))
        .with_target_only(true)
        .with_chain(10, fx!(600));
    assert_eq!(game.cast(CHAIN, orb), [2, 3, 4]);

    // It bursts on unit 3, which takes both hits, and the blast reaches units 2 and 4.
    let blast = Query::overlap(Shape::circle(fx!(600))?);
    let bomb = hook.with_burst(blast).aimed_at(vec2!(-200, 0));
    assert_eq!(game.cast(BOMB, bomb), [3, 3, 2, 4]);

    assert!(game.health.values().eq(&[0, 50, 110, 150]));
    Ok(())
}
