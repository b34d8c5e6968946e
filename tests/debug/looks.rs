//! Seeking, edited ticks and pictures.

use std::io::Cursor;

use hitlock::debug::tools::Timeline;
use hitlock::debug::{Exposure, Look, Moment, Picture, Role, Subject};
use hitlock::replay::{Labels, Level, Options, Recorder};
use hitlock::scene::Scene;
use hitlock::{
    Command, Query, Reason, Shape, Sim, TaskId, Unit, UnitChange, UnitId, World, fx, vec2,
};

use crate::melee;

#[test]
fn any_order_of_ticks_gives_the_recorded_states_whatever_the_cache() {
    let mut scene = melee::scene(1);
    scene.set_ticks(210).unwrap();
    for (level, bytes) in
        [(Level::Checksums, 100_000), (Level::Keyframes, 0), (Level::Changes, 1 << 30)]
    {
        let mut timeline = melee::replay(&scene, level).with_cache_bytes(bytes);
        assert!(timeline.moment(211).unwrap_err().to_string().ends_with("ends with tick 210"));
        for tick in [5, 210, 0, 101, 100, 99, 3, 3, 4, 64] {
            let moment = timeline.moment(tick).unwrap();
            assert_eq!(
                (moment.tick(), moment.after().checksum()),
                (tick, moment.record().unwrap().checksum())
            );
        }
        let summary = timeline.summary().unwrap();
        assert!(summary.ticks == (0..=210) && summary.desync.is_none() && summary.damage.is_none());
    }
}

#[test]
fn an_id_that_is_used_again_has_the_name_and_the_fate_of_its_time() {
    let (mut sim, id) = (Sim::default(), UnitId::new(1));
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    for name in ["imp", "ogre"] {
        recorder.step(&mut sim, &[Command::spawn(id, Unit::point())], &mut Vec::new()).unwrap();
        recorder.add_labels(Labels::new().with_unit(id, name));
        recorder.step(&mut sim, &[Command::despawn(id)], &mut Vec::new()).unwrap();
    }
    let mut timeline = Timeline::of_replay(Cursor::new(recorder.finish().unwrap())).unwrap();
    for (tick, name) in [(4, "ogre"), (2, "imp")] {
        let moment = timeline.moment(tick).unwrap();
        assert_eq!(moment.labels().unit(id), Some(name));
        assert_eq!(timeline.why_absent(&moment, id), format!("was despawned in tick {tick}"));
    }
}

#[test]
fn an_edit_that_changes_nothing_changes_nothing() {
    let mut timeline = melee::replay(&melee::scene(2), Level::Checksums);
    for tick in 1..=melee::TICKS {
        let moment = timeline.moment(tick).unwrap();
        let mut edited = moment.clone();
        for id in moment.tasks() {
            edited.edit_task(id, moment.task(id).unwrap()).unwrap();
        }
        let stay = |(id, _)| (id, UnitChange::new().at(moment.unit(id).unwrap().position()));
        edited.edit_units(&Vec::from_iter(moment.after().world().units().map(stay))).unwrap();
        assert_eq!(edited.events(), moment.events(), "tick {tick}");
        assert_eq!(edited.after().world().checksum(), moment.after().world().checksum());
    }
}

#[test]
fn an_edited_task_remembers_its_hits_and_a_bad_edit_changes_nothing() {
    let scene = r#"ticks = 2
        unit = [{ id = 1, position = [1, 0] }, { id = 2, position = [3, 0] }]
        task = [{ shape = { kind = "circle", radius = 2 }, duration = 2, max_hits = 5 }]"#;
    let (mut moment, id) =
        (Timeline::of_scene(Scene::parse(scene).unwrap()).moment(2).unwrap(), TaskId::new(1));
    let wider = moment.task(id).unwrap().with_query(Query::overlap(Shape::circle(fx!(4)).unwrap()));
    moment.edit_task(id, wider.clone()).unwrap();
    assert!(
        moment.edit_task(id, wider.with_max_hits(1)).unwrap_err().to_string().contains("max_hits")
    );
    moment.edit_units(&[(UnitId::new(2), UnitChange::new().at(vec2!(20000000, 0)))]).unwrap_err();
    let look = moment.look(Some(Subject::Task(id)));
    let reasons = [1, 2].map(|unit| look.verdict(UnitId::new(unit)).unwrap().reason());
    assert_eq!(reasons, [Some(Reason::Interval), None]);
}

fn points(look: &Look, role: Role) -> Vec<Vec<[f64; 2]>> {
    points_in(&look.picture(), role)
}

fn points_in(picture: &Picture, role: Role) -> Vec<Vec<[f64; 2]>> {
    let round = |point: &[f64; 2]| point.map(|along| (along * 1000.0).round() / 1000.0);
    let lines = picture.lines();
    lines
        .iter()
        .filter(|line| line.role() == role)
        .map(|line| line.points().iter().map(round).collect())
        .collect()
}

#[test]
fn a_game_draws_a_query_of_its_own_world() {
    let mut world = World::new();
    world.insert(UnitId::new(1), Unit::circle(fx!(0.5)).unwrap().at(vec2!(3, 4))).unwrap();
    let look = Look::of_query(&world, &Query::overlap(Shape::circle(fx!(6)).unwrap())).unwrap();
    let body = &points(&look, Role::Body)[0];
    assert!(body.len() > 100 && body.first() == body.last());
    assert!(body.iter().all(|[x, y]| ((x - 3.0).hypot(y - 4.0) - 0.5).abs() < 0.001));
    let region = serde_json::json!(look.hit_region(fx!(1), [-9.0, -9.0, 9.0, 9.0]).unwrap());
    let samples: f64 =
        region["runs"].as_array().unwrap().iter().map(|run| run[2].as_f64().unwrap()).sum();
    let area = samples * region["cell"].as_f64().unwrap().powi(2);
    assert!((area / (49.0 * std::f64::consts::PI) - 1.0).abs() < 0.01);
}

#[test]
fn slides_bounces_bursts_sight_and_spins_are_drawn_where_they_are() {
    let scene = Scene::parse(r#"ticks = 1
        unit = [
          { id = 1, position = [5, 0], tags = "wall", invulnerable = true, shape = { kind = "box", half_extents = [1, 50] } },
          { id = 2, position = [2, 20], velocity = [4, 3], radius = 1, blocked_by = "wall" },
          { id = 3, position = [7, 6] },
        ]
        [[task]]
        shape = { kind = "point" }
        velocity = [6, 6]
        duration = 1
        blocked_by = "wall"
        bounces = 1
        [[task]]
        shape = { kind = "point" }
        offset = [0, 6]
        velocity = [4, 0]
        range = 2
        burst = { shape = { kind = "circle", radius = 6 }, occluded_by = "wall" }
        [[task]]
        shape = { kind = "capsule", from = [0, 0], to = [2, 0], radius = 0.1 }
        spin = 90"#).unwrap();
    let moment = Moment::new(&Sim::new(scene.world().clone()), scene.commands(1));
    let [ball, shell, sword] =
        [1, 2, 3].map(|id| moment.look(Some(Subject::Task(TaskId::new(id)))));
    assert_eq!(points(&ball, Role::Wish), [[[2.0, 20.0], [6.0, 23.0]]]);
    assert_eq!(points(&ball, Role::Slide), [[[2.0, 20.0], [3.0, 23.0]]]);
    assert_eq!(points(&ball, Role::Motion)[0], [[0.0, 0.0], [4.0, 4.0]]);
    assert_eq!(points(&ball, Role::Bounce), [[[4.0, 4.0]]]);
    assert_eq!(points(&ball, Role::Rebound)[0], [[4.0, 4.0], [2.0, 6.0]]);
    assert!(points(&shell, Role::Burst)[0].contains(&[8.0, 6.0]));
    assert_eq!(points(&shell, Role::Hidden), [[[2.0, 6.0], [7.0, 6.0]]]);
    assert!(points(&shell, Role::Wall)[0].contains(&[4.0, 50.0]));
    let turn = points(&sword, Role::Spin);
    assert!(turn.len() == 8 && turn[7].contains(&[0.0, 2.1]), "{turn:?}");
}

#[test]
fn an_exposure_has_the_whole_path_of_a_shot_and_of_a_unit() {
    let scene = r#"ticks = 6
        unit = [
          { id = 1, position = [5, 0], tags = "wall", invulnerable = true, shape = { kind = "box", half_extents = [1, 50] } },
          { id = 2, position = [0, 20], velocity = [2, 1], radius = 1, blocked_by = "wall" },
          { id = 3, position = [0, 11], shape = { kind = "box", half_extents = [0.5, 5] } },
        ]
        command = [{ tick = 4, set = { id = 2, position = [9, 30], velocity = [0, 0] } }]
        task = [{ shape = { kind = "point" }, start = 2, velocity = [3, 3], duration = 5, blocked_by = "wall", bounces = 1, max_hits = 1 }]"#;
    let mut timeline = Timeline::of_scene(Scene::parse(scene).unwrap());
    let (id, first) = timeline.find_task(|_, _| true).unwrap().unwrap();
    assert_eq!((first, timeline.find_task(|own, _| own != id).unwrap()), (2, None));
    let mut both = [Exposure::of_task(id), Exposure::of_unit(UnitId::new(2))];
    for moment in (0..=6).map(|tick| timeline.moment(tick).unwrap()) {
        both.iter_mut().for_each(|exposure| exposure.add(&moment));
    }
    let [shot, walker] = both.map(|exposure| exposure.picture());
    let flight = &points_in(&shot, Role::Flight)[0];
    assert_eq!(flight[..], [[0.0, 0.0], [3.0, 3.0], [4.0, 4.0], [2.0, 6.0], [0.5, 7.5]]);
    assert_eq!(points_in(&shot, Role::Contact), [[[0.5, 7.5]]]);
    assert!(shot.to_svg("", "").contains(">tick 4<"));
    let walk = &points_in(&walker, Role::Slide)[0];
    assert_eq!(walk[..], [[0.0, 20.0], [2.0, 21.0], [3.0, 22.0], [3.0, 23.0]]);
    assert_eq!(points_in(&walker, Role::Teleport)[0], [[3.0, 23.0], [9.0, 30.0]]);
}

#[test]
fn the_path_of_a_chain_turns_at_each_hit() {
    let scene = r#"ticks = 2
        unit = [{ id = 1, position = [3, 0] }, { id = 2, position = [3, 4] }]
        task = [{ shape = { kind = "point" }, velocity = [9, 0], duration = 9, homing = 1, chain = { jumps = 1, range = 5 } }]"#;
    let mut timeline = Timeline::of_scene(Scene::parse(scene).unwrap());
    let mut exposure = Exposure::of_task(TaskId::new(1));
    (1..=2).for_each(|tick| exposure.add(&timeline.moment(tick).unwrap()));
    let flight = &points_in(&exposure.picture(), Role::Flight)[0];
    assert_eq!(flight[..], [[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]]);
}
