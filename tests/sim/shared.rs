//! A shared task plays as the plain one that the same calls make.

use hitlock::{
    Command, CommandKind, Event, Fx, Query, Rules, Shape, SharedTask, Sim, Task, TaskId, UnitId,
    Vec2, World, fx, vec2,
};
use test_support::handler::meddle;

use crate::model::seeds;
use crate::random::Dice;

#[derive(Clone, Copy, Debug)]
enum Call {
    CastBy(UnitId),
    Homing(UnitId),
    Group(u64),
    At(Vec2),
    AimedAt(Vec2),
    Velocity(Vec2),
}

fn start_both(id: TaskId, pair: &(Task, SharedTask), calls: &[Call]) -> [Command; 2] {
    let (task, shared) = calls.iter().fold(pair.clone(), |(task, shared), &call| match call {
        Call::CastBy(unit) => (task.cast_by(unit), shared.cast_by(unit)),
        Call::Homing(unit) => (task.with_homing(unit), shared.with_homing(unit)),
        Call::Group(group) => (task.with_group(group), shared.with_group(group)),
        Call::At(at) => (task.clone().with_query(task.query().clone().at(at)), shared.at(at)),
        Call::AimedAt(at) => (task.aimed_at(at), shared.aimed_at(at)),
        Call::Velocity(by) => (task.with_velocity(by), shared.with_velocity(by)),
    });
    [Command::start(id, task), Command::start_shared(id, shared)]
}

fn with_shared(task: Task) -> (Task, SharedTask) {
    (task.clone(), SharedTask::new(task))
}

/// Most suit the task.
fn any_calls(dice: &mut Dice, task: &Task) -> Vec<Call> {
    let unit = |dice: &mut Dice| UnitId::new(1 + dice.up_to(11));
    let flies = task.velocity().is_some();
    let call = |_| match dice.up_to(7) {
        0 if flies || dice.one_in(8) => Call::Homing(unit(dice)),
        1 | 2 if flies || dice.one_in(8) => Call::Velocity((dice.place() - dice.place()) / 4),
        3 if !task.is_aura() => Call::Group(dice.up_to(2)),
        4 => Call::At(dice.place()),
        5 => Call::AimedAt(dice.place()),
        _ => Call::CastBy(unit(dice)),
    };
    (0..3).map(call).collect()
}

fn step(sim: &mut Sim, commands: &[Command]) -> Vec<Event> {
    let (tick, mut events) = (sim.tick() + 1, Vec::new());
    sim.step_with_context(commands, &mut events, |context| meddle(tick, context)).unwrap();
    events
}

#[test]
fn random_matches_have_the_same_events_checksums_and_states() {
    let mut hits = 0;
    for seed in seeds(48) {
        let mut dice = Dice::new(seed);
        let rules = [Rules::LATEST, Rules::LATEST, Rules::V2, Rules::V1][seed as usize % 4];
        let abilities = Vec::from_iter((0..12).map(|_| with_shared(dice.task())));
        let mut sims = [(); 2].map(|()| Sim::new(World::with_rules(rules)));
        for tick in 1..=40 {
            let both = dice.commands(tick).into_iter().map(|command| match command.kind() {
                CommandKind::Start { id, .. } => {
                    let ability = &abilities[dice.up_to(11) as usize];
                    start_both(id, ability, &any_calls(&mut dice, &ability.0))
                }
                _ => [command.clone(), command],
            });
            let (plain, shared): (Vec<_>, Vec<_>) = both.map(|[a, b]| (a, b)).unzip();
            let (events, case) = (step(&mut sims[0], &plain), format!("seed {seed}, tick {tick}"));
            assert_eq!(step(&mut sims[1], &shared), events, "{case}");
            assert_eq!(sims[1].checksum(), sims[0].checksum(), "{case}");
            assert_eq!(shared, plain, "{case}");
            assert!(shared.iter().map(Command::kind).eq(plain.iter().map(Command::kind)), "{case}");
            for (plain, shared) in sims[0].tasks().zip(sims[1].tasks()) {
                assert_eq!((shared, shared.task()), (plain, plain.task()), "{case}");
                let pose = |sim: &Sim| sim.task_shape(plain.id()).map(|shape| shape.pose());
                assert_eq!(pose(&sims[1]), pose(&sims[0]), "{case}");
            }
            hits += events.iter().filter(|event| matches!(event, Event::Hit(_))).count();
        }
        #[cfg(feature = "replay")]
        assert_eq!(sims[1].snapshot().to_bytes(0), sims[0].snapshot().to_bytes(0), "seed {seed}");
    }
    assert!(hits > 500, "{hits}");
}

#[test]
fn each_start_is_refused_for_its_own_values() {
    let area = Query::overlap(Shape::point()).with_offset(vec2!(1, 0));
    let shot = Task::new(area.clone()).with_velocity(vec2!(1, 0)).with_range(fx!(9));
    let (me, edge) = (UnitId::new(1), Vec2::new(Fx::LIMIT, Fx::ZERO));
    let beyond = edge + Vec2::new(Fx::ULP, Fx::ZERO);
    let rocket = shot.clone().with_acceleration(fx!(1)).with_max_speed(fx!(2));
    let cases = [
        (Task::new(area.clone()), Call::At(vec2!(5, 0)), Call::At(edge)),
        (Task::new(area.clone()), Call::AimedAt(edge), Call::AimedAt(beyond)),
        (Task::new(area.clone()), Call::Group(1), Call::Homing(me)),
        (Task::new(area.clone()), Call::Group(1), Call::Velocity(vec2!(1, 0))),
        (Task::new(area).with_aura(true), Call::CastBy(me), Call::Group(1)),
        (shot.clone(), Call::Velocity(edge), Call::Velocity(beyond)),
        (shot.clone(), Call::Velocity(vec2!(0, 3)), Call::Velocity(Vec2::ZERO)),
        (shot.clone().with_target_only(true), Call::Homing(me), Call::CastBy(me)),
        (shot.with_returns(true), Call::CastBy(me), Call::Homing(me)),
        (rocket, Call::Velocity(vec2!(2, 0)), Call::Velocity(vec2!(2, 1))),
    ];
    for (task, good, bad) in cases {
        let ability = with_shared(task);
        for (call, is_refused) in [(good, false), (bad, true)] {
            let [plain, shared] = start_both(TaskId::new(1), &ability, &[call])
                .map(|start| step(&mut Sim::default(), &[start]));
            assert_eq!(shared, plain, "{call:?}");
            assert_eq!(matches!(shared[..], [Event::Refused { .. }]), is_refused, "{call:?}");
        }
    }
}

#[cfg(feature = "replay")]
#[test]
fn a_replay_has_the_same_bytes() {
    use hitlock::replay::{Options, Recorder};

    let record = |side: usize| {
        let mut dice = Dice::new(3);
        let ability = with_shared(dice.task_with(|task| task.velocity().is_some()));
        let (mut sim, mut events) = (dice.empty_sim(), Vec::new());
        let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
        for tick in 1..=30 {
            let mut commands = dice.commands(tick);
            let calls = any_calls(&mut dice, &ability.0);
            commands.push(start_both(TaskId::new(100 + tick), &ability, &calls)[side].clone());
            recorder.step(&mut sim, &commands, &mut events).unwrap();
            recorder.end_tick(None).unwrap();
        }
        recorder.finish().unwrap()
    };
    assert_eq!(record(1), record(0));
}
