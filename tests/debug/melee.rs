//! Random scenes with every option, among walls and a crowd.

use std::io::Cursor;

use hitlock::debug::tools::{Timeline, labels_of};
use hitlock::replay::{Level, Options, Recorder};
use hitlock::scene::{Scene, SceneTask};
use hitlock::{
    Command, Context, Decision, Faction, Query, Shape, Sim, Step, Tags, Task, Unit, Vec2, World,
    fx, vec2,
};
use test_support::random::{Dice, WALL};

pub const TICKS: u64 = 10;

const TASKS: u64 = 24;

/// Units 1 and 2 against 3 to 14, and four walls.
fn world(dice: &mut Dice) -> World {
    let mut world = World::new();
    for id in 1..=14_u8 {
        let unit =
            Unit::circle(fx!(0.7)).unwrap().at(dice.place()).with_velocity(dice.place() / fx!(8));
        let unit =
            unit.with_facing(dice.place().angle()).with_faction(Faction::new((id > 2).into()));
        let unit = unit.with_tags(Tags::from_bits((id % 4).into())).with_blocked_by(WALL);
        world.insert(u64::from(id).into(), unit.with_mass(i32::from(id % 2).into())).unwrap();
    }
    for id in 20..24_u8 {
        let wall = Unit::new(Shape::rect(vec2!(0.3, 3)).unwrap()).unwrap().at(dice.place());
        let wall = wall.with_facing(dice.place().angle()).with_faction(Faction::new(id % 2));
        world.insert(u64::from(id).into(), wall.with_tags(WALL)).unwrap();
    }
    world
}

pub fn scene(seed: u64) -> Scene {
    // A multiple of 6 plays around the origin, with numbers that are not round.
    let mut dice = Dice::new(6 * seed);
    let mut scene = Scene::new(world(&mut dice));
    scene.set_ticks(TICKS).unwrap();
    for number in 1..=TASKS {
        let is_wanted = |task: &Task| {
            let mut units = [task.query().caster(), task.homing()].into_iter().flatten();
            let is_steered = number == 3;
            units.all(|id| scene.world().contains(id))
                && (!is_steered || task.range() > Some(fx!(20)))
        };
        let task = dice.task_with(is_wanted);
        let task = SceneTask::new(format!("task-{number}"), task, 1 + number % 3);
        scene.insert_task(task).unwrap();
    }
    // What chance seldom gives: two of a group, to show a shield, a pulse that lasts, and a least depth.
    let blast = Task::new(Query::overlap(Shape::circle(fx!(5)).unwrap()).cast_by(2.into()));
    let volley = blast.clone().with_group(3).with_max_hits(2).with_shielding(true);
    let deep = Task::new(blast.query().clone().with_min_depth(fx!(3)));
    let pulse = blast.with_pulse_ticks(3).with_duration_ticks(8);
    for (name, task) in
        [("first", volley.clone()), ("second", volley), ("pulse", pulse), ("deep", deep)]
    {
        scene.insert_task(SceneTask::new(name, task, 1)).unwrap();
    }
    let commands = [
        Command::knock_back_to(5.into(), vec2!(9, 0)),
        Command::despawn(3.into()),
        Command::steer(3.into(), Some(vec2!(0, -2)), None),
        Command::place(6.into(), Vec2::ZERO, fx!(3)),
        Command::despawn(1.into()),
    ];
    (3..).zip(commands).for_each(|(tick, command)| scene.push_command(tick, command).unwrap());
    scene
}

/// A game that declines, kills, dodges and ends its own tasks.
fn meddle(context: &mut Context<'_>) -> Decision {
    let strike = *context.strike();
    match (context.is_blocker(), (strike.task().get() * 7 + strike.unit().get()) % 16) {
        (true, 0..4) | (false, 0) => return Decision::Decline,
        (false, 1) => return Decision::Kill,
        (false, 2) => return context.dodge(),
        (false, 3) => _ = context.end_task(strike.task()),
        _ => {}
    }
    Decision::Accept
}

pub fn replay(scene: &Scene, level: Level) -> Timeline {
    let (mut sim, options) = (Sim::new(scene.world().clone()), Options::new().with_level(level));
    let mut recorder =
        Recorder::new(Vec::new(), &sim, options.with_labels(labels_of(scene))).unwrap();
    for tick in 1..=scene.ticks() {
        let step = Step::new(scene.commands(tick));
        recorder.run(&mut sim, step.with_handler(&mut meddle), &mut Vec::new()).unwrap();
    }
    Timeline::of_replay(Cursor::new(recorder.finish().unwrap())).unwrap()
}
