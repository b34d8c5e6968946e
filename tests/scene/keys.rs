//! The keys of walls, sight and the options of projectiles.

use hitlock::scene::Scene;
use hitlock::{
    Blockers, Command, Error, Filter, OnLost, Query, RangeFrom, Shape, Sim, Tags, Task, TaskId,
    Unit, UnitChange, UnitId, Vec2, World, fx, vec2,
};

use crate::is_refused;

const ALL: &str = include_str!("keys.toml");
const WALL: Tags = Tags::bit(0);
const AIR: Tags = Tags::bit(1);
const ONE: UnitId = UnitId::new(1);
const TWO: UnitId = UnitId::new(2);

#[test]
fn each_key_sets_what_its_setter_sets() -> Result<(), Error> {
    let scene = Scene::parse(ALL).unwrap();
    let hero = Unit::circle(fx!(0.5))?.with_tags(Tags::bit(2));
    let hero = hero.with_blocked_by(WALL).with_mass(fx!(2.5));
    assert_eq!(scene.world().units().next(), Some((ONE, hero)));
    assert!(scene.unit_expects().eq([(ONE, vec2!(0, 1)), (UnitId::new(3), vec2!(-9, 0))]));

    let look = Query::nearest(fx!(9)).cast_by(ONE).with_range_from(RangeFrom::Body);
    let look = look.with_filter(Filter::new().with_any_tags(AIR | Tags::bit(2)));
    assert_eq!(scene.queries()[0].query(), &look.with_occluded_by(WALL));
    let site = Query::overlap(Shape::rect(vec2!(1, 2))?).with_min_depth(fx!(0.125));
    assert_eq!(scene.queries()[1].query(), &site.aimed_at(vec2!(3, 4)));

    let burst = Query::overlap(Shape::circle(fx!(2))?).with_limit(4).with_occluded_by(WALL);
    let disc = Task::new(Query::overlap(Shape::circle(fx!(0.25))?).cast_by(ONE))
        .with_group(0)
        .with_max_hits(3)
        .with_velocity(vec2!(1, 0))
        .with_range(fx!(12))
        .with_blocked_by(WALL)
        .with_homing(TWO)
        .with_on_lost(OnLost::LastPosition)
        .with_bounces(2)
        .with_returns(true)
        .with_acceleration(fx!(0.25))
        .with_max_speed(fx!(3))
        .with_curve(fx!(-5))
        .with_spin(fx!(30))
        .with_pulse_ticks(2)
        .with_shielding(true)
        .with_blockers(Blockers::Enemies)
        .with_burst(burst.with_filter(Filter::new().with_excluded_tags(AIR)));
    assert_eq!(scene.task(TaskId::new(1)).unwrap().task(), &disc);

    let commands = [
        Command::steer(TaskId::new(1), Some(vec2!(0, 1)), Some(TWO)),
        Command::knock_back_to(ONE, vec2!(9, 0)),
        Command::place(ONE, vec2!(0, 1), fx!(1.5)),
        Command::set(ONE, UnitChange::new().with_blocked_by(Tags::NONE).with_mass(fx!(0))),
    ];
    assert!((2..=5).flat_map(|tick| scene.commands(tick)).eq(&commands));
    Ok(())
}

#[test]
fn writing_keeps_every_key() {
    fn lines(text: &str) -> Vec<&str> {
        let mut lines: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).collect();
        lines.sort_unstable();
        lines
    }
    let scene = Scene::parse(ALL).unwrap();
    assert_eq!(lines(&scene.to_toml()), lines(ALL));
    assert_eq!(Scene::parse(scene.to_json()).unwrap().to_toml(), scene.to_toml());
}

const UNIT: &str = "[[unit]]\nid = 1\nposition = [0, 0]\n";
const QUERY: &str = "[[query]]\nshape.kind = 'point'\n";
const TASK: &str = "[[task]]\nshape.kind = 'point'\nname = 'bolt'\n";
const COMMAND: &str = "[[task]]\nshape.kind = 'point'\nname = 'bolt'\n[[command]]\ntick = 1\n";

#[test]
fn older_rules_take_every_key() {
    let pinned = ALL.replace("rules = 2", "rules = 1");
    let written = Scene::parse(ALL).unwrap().to_toml().replace("rules = 2", "rules = 1");
    assert_eq!(Scene::parse(pinned).unwrap().to_toml(), written);
}

#[test]
fn bad_values_are_refused_at_their_key() {
    let shot = format!("{TASK}velocity = [1, 0]\nrange = 5\nfaction = 0\n");
    for (start, text, key, cause) in [
        (UNIT, "mass = -1", "unit.mass", "negative"),
        (UNIT, "expect = [1]", "unit.expect", "[x, y]"),
        (UNIT, "expect = [2e7, 0]", "unit.expect", "out of range"),
        (QUERY, "from = 'body'", "query.from", "unknown key"),
        (TASK, "bounce = 1", "task.bounce", "did you mean `bounces`?"),
        (TASK, "delay = 1", "task.delay", "unknown key"),
        (TASK, "on_lost = 'flyon'", "task.on_lost", "did you mean `fly_on`?"),
        (TASK, "spin = 361", "task.spin", "above"),
        (&shot, "burst = 3", "task.burst", "expected a table"),
        (&shot, "burst = { limit = 3 }", "task.burst", "`shape`"),
        (&shot, "burst = { shape.kind = 'point', limt = 3 }", "task.burst.limt", "`limit`"),
        (&shot, "burst = { shape.kind = 'point', offset = [1, 0] }", "task.burst", "pose"),
        (
            &shot,
            "targets = 'all'\nburst = { shape.kind = 'point', targets = 'self' }",
            "task.burst.targets",
            "needs a caster",
        ),
        (COMMAND, "steer = { task = 'bolt' }", "command.steer", "or both"),
        (COMMAND, "steer = { task = 'blot', homing = 1 }", "command.steer.task", "`bolt`"),
        (
            COMMAND,
            "steer = { task = 'bolt', velocity = [2e7, 0] }",
            "command.steer.velocity",
            "range",
        ),
        (
            COMMAND,
            "place = { id = 1, position = 0, range = -1 }",
            "command.place.range",
            "negative",
        ),
        (COMMAND, "place = { id = 1, position = 0 }", "command.place", "`range` is missing"),
        (COMMAND, "set = { id = 1, expect = 0 }", "command.set.expect", "unknown key"),
        (
            &format!("{UNIT}expect = 0\n{COMMAND}"),
            "spawn = { id = 1, position = 0, expect = 0 }",
            "command.spawn.expect",
            "already",
        ),
    ] {
        let text = format!("{start}{text}");
        is_refused(Scene::parse(&text), text.lines().count(), key, cause);
    }
}

#[test]
fn a_refusal_leaves_a_built_scene_as_it_was() {
    let mut scene = Scene::parse(ALL).unwrap();
    assert!(scene.set_world(World::new()).unwrap_err().cause().contains("caster"));
    assert!(scene.set_unit_expect(UnitId::new(404), Some(Vec2::ZERO)).is_err());
    assert!(scene.push_command(1, Command::steer(TaskId::new(2), None, Some(ONE))).is_err());
    assert_eq!(scene.to_toml(), Scene::parse(ALL).unwrap().to_toml());
}

#[test]
fn an_expect_goes_with_its_unit() {
    let mut scene = Scene::parse(format!("{UNIT}expect = [1, 2]")).unwrap();
    scene.set_world(World::new()).unwrap();
    assert_eq!(scene.unit_expects().len(), 0);
}

#[test]
fn units_end_where_the_cases_expect_them() {
    let cases =
        [include_str!("../cases/wall-crowd.toml"), include_str!("../cases/wall-moving.toml")];
    for (text, count) in cases.into_iter().zip([2, 4]) {
        let scene = Scene::parse(text).unwrap();
        let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
        (1..=scene.ticks()).for_each(|tick| sim.step(scene.commands(tick), &mut events));
        assert_eq!(scene.unit_expects().len(), count);
        for (id, expected) in scene.unit_expects() {
            let position = sim.world().position(id).unwrap();
            assert!((position - expected).length() <= Scene::EXPECT_MARGIN, "{id}: {position:?}");
        }
    }
}

/// The message for an unknown key lists the known ones.
#[test]
fn the_manual_has_every_key() {
    let manual = include_str!("../../docs/scene-format.md");
    for table in ["", "[unit]", "[grid]", "[query]", "[task]", "[command]"] {
        let error = Scene::parse(format!("{table}\nxxxxxxxxxxxxxxxx = 1")).unwrap_err();
        for key in error.cause().split_once("out of ").unwrap().1.split(", ") {
            let spellings = [format!("`{key}`"), format!("`{key} = ")];
            assert!(spellings.iter().any(|key| manual.contains(key)), "{table} {key}");
        }
    }
}
