//! A MOBA hero with an aura, a hook, a cone, a chain and a bomb, at 30 ticks a second. The simulation
//! remembers who has been hit; the game keeps only health. A task's user value is its damage.

use std::collections::BTreeMap;

use hitlock::{
    Command, Decision, Error, Event, Faction, Query, Shape, Sim, Stops, Task, TaskId, Unit, UnitId,
    World, fx, vec2,
};

const HERO: UnitId = UnitId::new(0);
const RED: Faction = Faction::new(1);

struct Game {
    sim: Sim,
    health: BTreeMap<UnitId, u64>,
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
    fn cast(&mut self, name: &str, task: Task) -> Vec<u64> {
        let id = TaskId::new(self.sim.tick());
        println!("the {name} is task {id}");
        self.commands.push(Command::start(id, task));
        let events = (0..60).flat_map(|_| self.tick());
        let unit = |event| match event {
            Event::Hit(it) | Event::Enter(it) if it.task() == id => Some(it.unit().get()),
            _ => None,
        };
        events.filter_map(unit).collect()
    }

    fn tick(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.sim.step_with(&std::mem::take(&mut self.commands), &mut events, |strike, _| {
            let health = self.health.get_mut(&strike.unit()).expect("only enemies are struck");
            *health = health.saturating_sub(strike.task_user());
            if *health > 0 { Decision::Accept } else { Decision::Kill }
        });
        for event in &events {
            println!("tick {}: {event}", self.sim.tick());
        }
        events
    }
}

fn main() -> Result<(), Error> {
    let mut game = Game::new()?;
    let from_hero = |shape| Query::overlap(shape).cast_by(HERO);

    let aura = Task::new(from_hero(Shape::circle(fx!(700))?)).with_aura(true);
    assert_eq!(game.cast("aura", aura), [3, 2, 4]);

    let hook = Task::new(from_hero(Shape::circle(fx!(50))?))
        .with_velocity(vec2!(53.3, 0))
        .with_range(fx!(1300))
        .with_max_hits(1)
        .with_user(150);
    let into_wall = hook.clone().aimed_at(vec2!(0, -900));
    assert!(game.cast("hook", into_wall).is_empty());
    let hooked = game.cast("hook", hook.clone().aimed_at(vec2!(1000, 30)));
    assert_eq!(hooked, [1]);
    game.commands.push(Command::move_to(UnitId::new(hooked[0]), vec2!(100, 0)));

    let cone = from_hero(Shape::sector(fx!(500), fx!(140))?);
    let cleave = Task::new(cone.clone()).with_delay_ticks(9).with_user(100);
    assert_eq!(game.cast("cone", cleave), [1, 2]);
    println!("the cone and unit 3: {}", game.sim.world().explain(&cone, UnitId::new(3))?);

    // Unit 1 is dead by now, so the orb passes it by.
    let orb = Task::new(from_hero(Shape::point()))
        .with_velocity(vec2!(28.3, 0))
        .with_duration_ticks(Task::FOREVER)
        .with_homing(UnitId::new(2))
        .with_target_only(true)
        .with_chain(10, fx!(600))
        .with_user(60);
    assert_eq!(game.cast("chain", orb), [2, 3, 4]);

    // It bursts on unit 3, which takes both hits, and the blast reaches units 2 and 4.
    let blast = Query::overlap(Shape::circle(fx!(600))?);
    let bomb = hook.with_burst(blast).with_user(40).aimed_at(vec2!(-200, 0));
    assert_eq!(game.cast("bomb", bomb), [3, 3, 2, 4]);

    assert!(game.health.values().eq(&[0, 50, 110, 150]));
    Ok(())
}
