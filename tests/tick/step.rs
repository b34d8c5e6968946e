//! A step's options, and the default rules.

use hitlock::narrow::{self, Sweep};
use hitlock::{
    Command, Context, Decision, Error, Event, Fx, Hits, Pose, Query, Rules, Settings, Shape, Sim,
    Step, Tags, Task, TaskId, Unit, UnitId, World, fx, vec2,
};

const NOVA: TaskId = TaskId::new(1);
const WALL: Tags = Tags::bit(0);

/// Three units walk in a nova that lasts, and that the commands start.
fn nova() -> (Sim, [Command; 2]) {
    let mut world = World::new();
    for id in 1..=3 {
        world.insert(id.into(), Unit::point().with_velocity(vec2!(0.25, 0))).unwrap();
    }
    let task = Task::new(Query::overlap(Shape::circle(fx!(3)).unwrap())).with_duration_ticks(5);
    (Sim::new(world), [Command::despawn(3.into()), Command::start(NOVA, task)])
}

#[test]
fn a_step_whose_handler_fails_is_taken_back() {
    let ((mut sim, commands), mut events, mut asked) = (nova(), Vec::new(), Vec::new());
    let (mut twin, before) = (sim.clone(), sim.checksum());
    let failed = sim.step_with_context(&commands, &mut events, |context| {
        asked.push(context.strike().unit().get());
        context.kill(2.into()).unwrap();
        context.fail()
    });
    assert_eq!((failed, asked), (Err(Error::HandlerFailed), vec![1]));
    assert_eq!((sim.tick(), sim.checksum(), events.len()), (0, before, 0));

    let mut expected = Vec::new();
    sim.step(&commands, &mut events);
    twin.step(&commands, &mut expected);
    assert_eq!((events.len(), sim.checksum()), (2, twin.checksum()));
    assert_eq!(events, expected);
}

#[test]
fn a_handler_and_an_explanation_combine() {
    let ((mut sim, commands), mut events) = (nova(), Vec::new());
    let mut spare_the_first = |context: &mut Context<'_>| match context.strike().unit().get() {
        1 => Decision::Decline,
        _ => Decision::Kill,
    };
    let step = Step::new(&commands).with_explanation(NOVA).with_handler(&mut spare_the_first);
    let explanation = sim.run(step, &mut events).unwrap().unwrap();
    let hits: Vec<_> = explanation.verdicts().iter().map(|verdict| verdict.is_hit()).collect();
    assert_eq!((hits, events.len()), (vec![false, true], 1));
    assert!(!sim.world().unit(2.into()).unwrap().is_alive());
}

#[test]
fn what_names_no_rules_gets_the_newest() {
    let named = [World::new().settings(), Settings::new(), Sim::default().world().settings()];
    assert_eq!(named.map(|settings| settings.rules()), [Rules::LATEST; 3]);
}

#[test]
fn the_narrow_phase_follows_the_newest_rules() {
    // It starts deep in the tile, and creeps inward.
    let (tile, at, creep) = (Shape::rect(vec2!(1, 1)).unwrap(), vec2!(1.5, 0), vec2!(0.000001, 0));
    let in_world = |rules| {
        let (mut world, mut hits) = (World::with_rules(rules), Hits::new());
        world.insert(1.into(), Unit::new(tile.clone()).unwrap().at(at)).unwrap();
        world
            .query(&Query::sweep(tile.clone(), creep).with_skip_separating(true), &mut hits)
            .unwrap();
        hits.first().and_then(|hit| hit.contact())
    };
    let (shape, body) =
        (tile.place(Pose::default()).unwrap(), tile.place_body(Pose::at(at)).unwrap());
    let alone =
        narrow::sweep(&shape, &body, &Sweep::new(creep).with_skip_separating(true), Fx::ZERO)
            .unwrap();
    assert_eq!(alone.unwrap().point(), vec2!(0.5, 0));
    assert_eq!(alone, in_world(Rules::LATEST));
    assert_eq!(in_world(Rules::V1), None);
}

#[test]
fn old_rules_refuse_no_later_option() {
    let (mut world, hero) = (World::with_rules(Rules::V1), UnitId::new(1));
    let wall = Unit::new(Shape::rect(vec2!(1, 9)).unwrap()).unwrap().at(vec2!(4, 0));
    world.insert(9.into(), wall.with_tags(WALL)).unwrap();
    world.insert(hero, Unit::point().at(vec2!(0, 5)).with_blocked_by(WALL)).unwrap();
    let ball =
        Task::new(Query::overlap(Shape::point())).with_velocity(vec2!(4, 0)).with_range(fx!(20));
    let commands = [
        Command::knock_back_to(hero, vec2!(9, 5)),
        Command::start(NOVA, ball.with_blocked_by(WALL).with_bounces(1)),
    ];
    let mut events = Vec::new();
    Sim::new(world).step(&commands, &mut events);
    assert!(matches!(events[..], [Event::Bump(_), Event::Bounce(_)]), "{events:?}");
}
