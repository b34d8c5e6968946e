//! The verdict on a whole shot, in the cases that players ask about.

use hitlock::debug::tools::Timeline;
use hitlock::debug::{Moment, Subject};
use hitlock::replay::{Options, Reader, Recorder};
use hitlock::scene::Scene;
use hitlock::{Cause, Command, Context, Decision, Fx, Inquest, Sim, Step, TaskId, UnitId, fx};

const BOLT: TaskId = TaskId::new(1);
const CREEP: UnitId = UnitId::new(1);
const WALL: &str = r#"{ id = 2, position = [2.5, 0], wall = true, shape = { kind = "box", half_extents = [0.5, 3] } }"#;
const SHOT: &str = r#"shape = { kind = "point" }, velocity = [4, 0]"#;

/// A creep of radius 0.5 with these keys, other units, and one task.
fn scene(creep: &str, others: &str, task: &str) -> Scene {
    let units = format!("unit = [{{ id = 1, radius = 0.5, {creep} }}, {others}]");
    Scene::parse(format!("ticks = 9\n{units}\ntask = [{{ {task} }}]")).unwrap()
}

fn inquest(scene: Scene) -> Inquest {
    Timeline::of_scene(scene).inquest(BOLT, 1).unwrap().0
}

fn is_near(number: Option<Fx>, wanted: Fx) -> bool {
    number.is_some_and(|number| (number - wanted).abs() < fx!(0.001))
}

#[test]
fn a_wall_that_stops_a_bolt_is_blamed_and_no_gap_counts_the_way_behind_it() {
    let scene = scene("position = [5, 0]", WALL, &format!("{SHOT}, range = 16"));
    let verdict = inquest(scene.clone()).verdict(CREEP).unwrap();
    let sentence = "missed: unit 2 stopped it 2.5 short; it would have hit in tick 2";
    assert_eq!((verdict.cause(), verdict.to_string()), (Some(Cause::Blocked), sentence.into()));
    assert!(verdict.tick() == 1 && is_near(Some(verdict.time()), fx!(0.5)));
    assert!(is_near(Some(verdict.origin().x), fx!(2)));

    let moment = Moment::new(&Sim::new(scene.world().clone()), scene.commands(1));
    let look = moment.look(Some(Subject::Task(BOLT)));
    assert_eq!(look.verdict(CREEP).unwrap().to_string(), "missed: stopped 2.5 short by unit 2");
    assert!(is_near(look.explanation().unwrap().motion().map(|by| by.x), fx!(2)));
}

#[test]
fn each_cause_has_its_sentence() {
    let second_wall = format!("{WALL}, {}", WALL.replace("id = 2", "id = 3").replace("2.5", "3.5"));
    let ogre = "{ id = 2, position = [3, 0], radius = 1 }";
    let burst = r#"burst = { shape = { kind = "circle", radius = 4 } }"#;
    let lob = r#"range = 8, height = [6, 6], burst = { shape = { kind = "circle", radius = 2 }, height = [0, 0] }"#;
    let cases = [
        ("position = [7, 0]", "", "range = 16", "hit: in tick 2"),
        ("position = [7, 0.8]", "", "range = 16", "missed: bad aim: it passed 0.3 wide"),
        (
            "position = [7, 0.8]",
            WALL,
            "range = 16",
            "missed: bad aim: it would have passed 0.3 wide",
        ),
        (
            "position = [7, 0], velocity = [0, 1]",
            "",
            "range = 16",
            "missed: bad aim: it passed 1.2 wide",
        ),
        (
            "position = [9, 0]",
            "",
            "range = 6",
            "missed: its range ran out 2.5 short; it would have hit in tick 3",
        ),
        ("position = [90, 0]", "", "range = 6", "missed: 83.5 out of range"),
        ("position = [6, 3]", "", "range = 6", "missed: bad aim: it passed 2.5 wide"),
        ("position = [14, 0]", "", "duration = 8, acceleration = -1", "missed: 3.5 out of range"),
        (
            "position = [-3, 0]",
            "",
            "range = 16",
            "missed: it was 2.5 away at the start, and came no nearer",
        ),
        (
            "position = [7, 0], velocity = [5, 0]",
            "",
            "range = 16",
            "missed: it was 6.5 away at the start, and came no nearer",
        ),
        ("position = [9, 0]", WALL, "range = 6", "missed: 2.5 out of range"),
        (
            "position = [9, 0]",
            "",
            "range = 6, returns = true, caster = 9",
            "missed: its range ran out 2.5 short; it would have hit in tick 3",
        ),
        (
            "position = [5, 0]",
            WALL,
            "range = 9, returns = true, caster = 9",
            "missed: unit 2 turned it back 2.5 short; it would have hit in tick 2",
        ),
        (
            "position = [5, 0]",
            WALL,
            "range = 9, bounces = 1",
            "missed: it bounced off unit 2; it would have hit in tick 2",
        ),
        (
            "position = [5, 0]",
            &second_wall,
            "range = 9",
            "missed: unit 2 stopped it 2.5 short, with 1 more in the way; it would have hit in tick 2",
        ),
        (
            "position = [9, 0]",
            ogre,
            "range = 16, max_hits = 1",
            "missed: unit 2 took its last hit; it would have hit in tick 3",
        ),
        ("position = [7, 0], invulnerable = true", "", "range = 16", "missed: invulnerable"),
        ("position = [7, 0], invulnerable = true", WALL, "range = 16", "missed: invulnerable"),
        (
            "position = [5, 1]",
            WALL,
            &format!("range = 1, {burst}"),
            "missed: hidden from the burst by unit 2",
        ),
        ("position = [3, 0], height = [0, 1]", "", lob, "missed: 2.5 outside the burst"),
        ("position = [9, 1], height = [0, 1]", "", lob, "hit: by the burst, in tick 2"),
        (
            "position = [0.6, 0.6]",
            ogre,
            "range = 16, homing = 2, target_only = true",
            "missed: the projectile is for another unit",
        ),
        ("position = [40, 0]", "", "range = 99", "missed: so far it is 3.5 short"),
    ];
    let wrong = cases.iter().filter_map(|&(creep, others, keys, sentence)| {
        let (creep, comma) =
            (format!("{creep}, faction = 1"), if others.is_empty() { "" } else { "," });
        let others =
            format!("{others}{comma} {{ id = 9, position = [0, 0], invulnerable = true }}");
        let verdict = inquest(scene(&creep, &others, &format!("{SHOT}, {keys}"))).verdict(CREEP);
        let text = verdict.unwrap().to_string();
        (text != sentence).then(|| format!("{creep}; {keys}: {text}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_area_is_judged_where_the_unit_came_nearest() {
    let nova = r#"shape = { kind = "circle", radius = 2 }, duration = 8, swept = false"#;
    let passing = inquest(scene("position = [-4, 3], velocity = [1, 0]", "", nova));
    let verdict = passing.verdict(CREEP).unwrap();
    assert_eq!((verdict.to_string(), verdict.tick()), ("missed: 0.5 out of range".into(), 4));
    let burning = inquest(scene("position = [1, 0]", "", &format!("{nova}, interval = 3")));
    assert_eq!(burning.verdict(CREEP).unwrap().to_string(), "hit: 3 times, first in tick 1");
}

#[test]
fn a_dodge_is_no_bad_aim_in_the_game_or_in_its_replay() {
    let scene = scene("position = [7, 0]", "", &format!("{SHOT}, range = 8"));
    let [mut sim, mut recorded] = [(); 2].map(|()| Sim::new(scene.world().clone()));
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    let (mut live, mut later, events) = (Inquest::new(BOLT), Inquest::new(BOLT), &mut Vec::new());
    let mut dodge = |context: &mut Context<'_>| -> Decision { context.dodge() };
    for commands in (1..=5).map(|tick| scene.commands(tick)) {
        live.step(&mut sim, Step::new(commands).with_handler(&mut dodge), events).unwrap();
        recorder.run(&mut recorded, Step::new(commands).with_handler(&mut dodge), events).unwrap();
    }
    assert!(live.is_settled() && sim.checksum() == recorded.checksum());
    let bytes = recorder.finish().unwrap();
    let reader = Reader::new(&bytes[..]).unwrap();
    let mut played = reader.start();
    reader.for_each(|tick| later.play(&mut played, &tick.unwrap(), events).unwrap());
    assert_eq!(live.verdict(CREEP).unwrap().to_string(), "missed: dodged");
    assert_eq!(live.verdict(CREEP), later.verdict(CREEP));

    sim.step(&[], events);
    let error = live.step(&mut sim, Step::new(&[]), events).unwrap_err();
    assert!(error.to_string().contains("each tick in turn") && sim.tick() == 6);
}

#[test]
fn what_it_would_have_hit_depends_on_where_the_unit_really_went() {
    let scene = scene("position = [13, 0]", WALL, &format!("{SHOT}, range = 16"));
    let (mut sim, mut inquest) = (Sim::new(scene.world().clone()), Inquest::new(BOLT));
    inquest.step(&mut sim, Step::new(scene.commands(1)), &mut Vec::new()).unwrap();
    assert_eq!(inquest.verdict(CREEP).unwrap().cause(), Some(Cause::InFlight));
    let mut guessed = inquest.clone();
    guessed.settle(&sim);
    assert_eq!(guessed.verdict(CREEP).unwrap().would_hit_tick(), Some(4));

    // A new task under the old id is no part of the story.
    let heir = Command::start(BOLT, scene.task(BOLT).unwrap().task().clone());
    let sidestep = [Command::move_to(CREEP, hitlock::vec2!(13, 2)), heir];
    inquest.step(&mut sim, Step::new(&sidestep), &mut Vec::new()).unwrap();
    inquest.settle(&sim);
    let verdict = inquest.verdict(CREEP).unwrap();
    assert!(verdict.cause() == Some(Cause::Aim) && is_near(verdict.best_gap(), fx!(1.5)));
}
