//! Shots, areas and buildings among walls, with nothing more said.

use hitlock::{
    Angle, Blockers, Command, Decision, Event, Faction, Fx, Height, Hits, Query, QueryKind,
    Settings, Shape, Sim, Stops, TargetRadius, Task, Unit, Vec2, fx, vec2,
};
use test_support::dice::cases;

use crate::arena::*;
use crate::random::Dice;

fn slab(centre: Vec2, half_extents: Vec2) -> Unit {
    Unit::new(Shape::rect(half_extents).unwrap()).unwrap().at(centre).with_wall(Stops::ALL)
}

fn victims(sim: &mut Sim, task: Task) -> Vec<u64> {
    let hits = events_of(sim, task).into_iter().filter(|(_, event)| event.kind() == "hit");
    hits.map(|(_, event)| event.unit().unwrap().get()).collect()
}

/// The wall is the line x = 0, turned. Units lean on its far side as deeply as they can.
#[test]
fn no_kind_of_shot_reaches_a_unit_that_leans_on_the_far_side_of_a_wall() {
    let shapes = [
        Shape::point(),
        Shape::circle(fx!(0.3)).unwrap(),
        Shape::capsule(vec2!(-1.5, 0), Vec2::ZERO, fx!(0.1)).unwrap(),
        Shape::rect(vec2!(0.2, 1)).unwrap(),
        Shape::ring_sector(fx!(3.5), fx!(20), fx!(3)).unwrap(),
        Shape::capsule(vec2!(3, -0.5), vec2!(3, 0.5), fx!(0.1)).unwrap(),
    ];
    let reached = std::cell::Cell::new(0);
    cases(1500, |dice| {
        let facing = dice.angle();
        let at = |x: Fx, y: i64| Vec2::new(x, Fx::from_bits(y << 30)).rotate(facing);
        let half = dice.pick(&[Fx::ZERO, Fx::ZERO, fx!(0.0001), fx!(0.05), fx!(0.5)]);
        let mut units = vec![slab(Vec2::ZERO, Vec2::new(half, fx!(90))).with_facing(facing)];
        let (lean, size) = (half - Fx::from_bits(1 << 21), fx!(0.4));
        let body = dice.pick(&[Shape::circle(size), Shape::rect(Vec2::new(size, size))]).unwrap();
        let leaning =
            Unit::new(body).unwrap().with_facing(facing).with_through_walls(hitlock::Tags::ALL);
        units.extend((-8..=8).map(|y| leaning.clone().at(at(lean + size, 3 * y))));
        units.push(Unit::circle(size).unwrap().at(at(fx!(-1.5), dice.int(-9, 9))));
        let tolerance = dice.pick(&[Fx::ZERO, Settings::new().tolerance()]);
        let mut sim = arena_of(Settings::new().with_tolerance(tolerance), units);
        let heading =
            facing + Angle::from_degrees(dice.pick(&[0_i32, 0, 30, 45, -60, 89, 90]).into());
        let query = Query::overlap(dice.pick(&shapes))
            .at(at(-half - dice.pick(&[fx!(0.25), fx!(2)]), dice.int(-9, 9)));
        let speed = Vec2::new(dice.pick(&[fx!(0.25), fx!(1), fx!(1.8), fx!(9)]), Fx::ZERO);
        let shot = Task::new(query.with_rotation(heading)).with_velocity(speed).with_range(fx!(6));
        let shot = match dice.int(0, 4) {
            0 => shot.with_bounces(1),
            1 => shot.with_growth(fx!(0.5)),
            2 => shot.with_swept(false),
            3 => shot.with_spin(fx!(100)),
            _ => shot,
        };
        let hit = victims(&mut sim, shot.clone().with_burst(circle(3)));
        assert!(hit.iter().all(|&id| id == 19), "{hit:?} behind {half} by {shot:?}");
        reached.set(reached.get() + usize::from(!hit.is_empty()));
    });
    assert!(reached.get() > 500, "{reached:?}");
}

#[test]
fn a_crescent_does_not_begin_beyond_a_wall() {
    let crescent = Shape::ring_sector(fx!(3), fx!(60), fx!(2.5)).unwrap();
    let bar = Shape::capsule(vec2!(3, -1), vec2!(3, 1), fx!(0.1)).unwrap();
    for (shape, wall_x, wanted) in
        [(&crescent, 1, 0), (&bar, 1, 0), (&crescent, -1, 1), (&bar, -1, 1)]
    {
        let mut sim = arena([Unit::point(), foe(8, 0), slab(point(wall_x, 0), vec2!(0.1, 9))]);
        let (sweep, mut hits) = (Query::sweep(shape.clone(), point(9, 0)), Hits::new());
        sim.world().query(&sweep.cast_by(1.into()), &mut hits).unwrap();
        assert_eq!((hits.len(), hits.blocker().is_none()), (wanted, wanted == 1));
        let wave = Task::new(Query::overlap(shape.clone()).cast_by(1.into()));
        assert_eq!(
            victims(&mut sim, wave.with_velocity(point(1, 0)).with_range(fx!(9))).len(),
            wanted
        );
    }
}

#[test]
fn a_blast_on_a_building_splashes_those_around_it_and_one_in_a_rock_does_not() {
    let house = slab(point(5, 0), vec2!(1, 1));
    let around = |wall: Unit| arena([Unit::point(), wall, foe(7, 0), foe(5, -2)]);
    let (keep, caster) = (house.clone().with_faction(Faction::new(1)), 1.into());
    let meteor = Task::new(circle(3).cast_by(caster).at(point(5, 0)));
    assert_eq!(victims(&mut around(keep.clone()), meteor.clone()), [2, 3, 4]);
    assert_eq!(victims(&mut around(house), meteor), [0; 0]);
    // A swing whose origin is in the building is still judged from its caster.
    let slam = Task::new(circle(3).cast_by(caster).with_offset(point(5, 0)));
    assert_eq!(victims(&mut around(keep), slam), [2, 4]);
}

#[test]
fn a_swing_does_not_reach_through_a_wall_by_its_offset() {
    let units = [Unit::point(), foe(2, 0), slab(point(4, 0), vec2!(0.1, 9)), foe(6, 0)];
    let slam = Query::overlap(Shape::rect(vec2!(5, 1)).unwrap())
        .with_offset(point(5, 0))
        .cast_by(1.into());
    let (mut sim, mut hits) = (arena(units), Hits::new());
    sim.world().query(&slam, &mut hits).unwrap();
    assert!(hits.ids().eq([2.into()]));
    assert_eq!(victims(&mut sim, Task::new(slam)), [2]);
    // A blast at a point of the world comes from there.
    assert_eq!(victims(&mut sim, Task::new(circle(5).at(point(5, 0)).cast_by(1.into()))), [4]);
}

#[test]
fn a_building_is_hit_and_then_stops_the_shot_whatever_the_shot_takes_units_to_be() {
    let units = || [Unit::point(), slab(point(5, 0), point(2, 2)).with_faction(RED), foe(9, 0)];
    let arrow = shot(4, 20).cast_by(1.into());
    let with = |change: fn(Query) -> Query| arrow.clone().with_query(change(arrow.query().clone()));
    let stopped = ["1: hit t1 u2 at 0.75", "1: end t1 u2 blocked at 0.75 (3, 0)"];
    for task in [
        arrow.clone(),
        arrow.clone().with_swept(false),
        with(|query| query.with_target_radius(TargetRadius::Center)),
        with(|query| query.with_target_radius(TargetRadius::Fixed(fx!(4.5)))).with_range(fx!(3.5)),
    ] {
        assert_eq!(play(&mut arena(units()), &[start(1, task)]), stopped);
    }
    let point_blank = with(|query| query.with_offset(point(4, 0)));
    assert_eq!(
        play(&mut arena(units()), &[start(1, point_blank)]),
        ["1: hit t1 u2 at 0", "1: end t1 u2 blocked at 0 (3, 0)"]
    );
    assert_eq!(victims(&mut arena(units()), arrow.clone().with_blockers(Blockers::Allies)), [2, 3]);
    // The shot that razes it is spent, and the next flies on.
    let volley = [start(1, arrow.clone()), start(2, arrow.clone())];
    let mut sim = arena(units());
    assert_eq!(step_with(&mut sim, &volley, |_, _| Decision::Kill).len(), 2);
    assert_eq!(step(&mut sim, &[]), ["hit t2 u3"]);
}

#[test]
fn a_shell_on_a_seam_damages_the_row_and_no_one_behind_it() {
    for size in ["1", "0.3", "0.7"].map(|size| size.parse::<Fx>().unwrap()) {
        let half = size / 2;
        let piece = |x: i32, y: i32| {
            slab(Vec2::new(size * x, size * y + half), Vec2::new(half, half)).with_faction(RED)
        };
        let rows = (9..=10).flat_map(|x| (-3..3).map(move |y| piece(x, y)));
        let shell = shot(2, 20).with_burst(Query::overlap(Shape::circle(size * 5).unwrap()));
        let mut hit = victims(&mut arena_of(Settings::new(), rows), shell);
        hit.sort_unstable();
        hit.dedup();
        assert_eq!(hit, [1, 2, 3, 4, 5, 6], "pieces of {size}");
    }
}

#[test]
fn a_door_opens_and_is_no_target_either_way() {
    let units =
        [Unit::point().with_faction(Faction::new(2)), slab(point(3, 0), point(1, 1)), foe(7, 0)];
    let (mut sim, arrow) = (arena(units), shot(9, 9).cast_by(1.into()));
    for (wall, expected) in
        [(Stops::ALL, &[][..]), (Stops::NONE, &[3]), (Stops::SHOTS, &[]), (Stops::SIGHT, &[3])]
    {
        step(&mut sim, &[set(2, |door| door.with_wall(wall))]);
        assert_eq!(victims(&mut sim, arrow.clone()), expected);
    }
}

#[test]
fn a_shot_keeps_the_height_of_its_caster() {
    let height = |low: i32| Height::new(low.into(), (low + 1).into()).unwrap();
    for (low, expected) in [(0, "4: end t1 u2 blocked (4, 0)"), (5, "7: hit t1 u3")] {
        let units = [
            Unit::point().with_height(height(low)),
            slab(point(5, 0), point(1, 9)).with_height(height(0)),
            foe(8, 0),
        ];
        let mut sim = arena(units);
        step(&mut sim, &[start(1, shot(1, 9).cast_by(1.into()))]);
        assert_eq!(play(&mut sim, &[Command::despawn(1.into())])[0], expected);
    }
}

/// Tasks agree with the naive simulation, so this holds queries to that too.
#[test]
fn a_query_finds_what_the_task_of_one_tick_hits() {
    let (mut blocked, mut covered) = (0, 0);
    for seed in crate::model::seeds(150) {
        let mut dice = Dice::new(seed);
        let mut world = dice.empty_sim().world().clone();
        for command in dice.commands(1) {
            if let hitlock::CommandKind::Spawn { id, unit, .. } = command.kind() {
                let still = unit
                    .clone()
                    .with_velocity(Vec2::ZERO)
                    .with_mass(Fx::ZERO)
                    .with_blocked_by(hitlock::Tags::NONE);
                _ = world.insert(id, still.with_through_walls(hitlock::Tags::ALL));
            }
        }
        for query in (0..30).map(|_| dice.query()) {
            let (mut hits, mut events) = (Hits::new(), Vec::new());
            let Some((task, ())) = as_task(&query).zip(world.query(&query, &mut hits).ok()) else {
                continue;
            };
            Sim::new(world.clone()).step(&[start(1, task)], &mut events);
            let blocker = events.iter().find(|event| event.reason() == Some("blocked"));
            assert_eq!(
                hits.blocker().map(|wall| (wall.id(), wall.contact())),
                blocker.map(|end| (end.unit().unwrap(), end.contact())),
                "seed {seed}: {query:?}"
            );
            // A shot hits no wall that it passes, where a sweep ranks them among the units.
            let is_wall = |id| {
                query.limit().is_none()
                    && hits.blocker().is_some()
                    && world.unit(id).unwrap().wall() != Stops::NONE
            };
            let mut hit = Vec::from_iter(
                events.iter().filter(|it| matches!(it, Event::Hit(_))).filter_map(Event::unit),
            );
            let mut found = Vec::from_iter(hits.ids());
            for list in [&mut hit, &mut found] {
                list.retain(|&id| !is_wall(id));
                list.sort_unstable();
            }
            assert_eq!(found, hit, "seed {seed}: {query:?}");
            let explanation = world.explain_all(&query).unwrap();
            for verdict in explanation.verdicts() {
                assert_eq!(
                    verdict.is_hit(),
                    hits.ids().any(|id| id == verdict.unit()),
                    "seed {seed}: {query:?}"
                );
                covered += usize::from(verdict.blocker().is_some());
            }
            blocked += usize::from(blocker.is_some());
        }
    }
    assert!(blocked > 100 && covered > 300, "{blocked} blocked, {covered} in cover");
}

fn as_task(query: &Query) -> Option<Task> {
    match query.kind() {
        QueryKind::Overlap { .. } => Some(Task::new(query.clone())),
        QueryKind::Sweep { shape, motion, .. }
            if query.limit().is_none() && query.target_radius() == TargetRadius::Body =>
        {
            let overlap = Query::overlap(shape.clone())
                .with_filter(query.filter().clone())
                .with_through_walls(query.through_walls());
            let overlap =
                query.caster().into_iter().fold(overlap, Query::cast_by).with_space(query.space());
            let overlap = query
                .aim()
                .into_iter()
                .fold(overlap, Query::aimed_at)
                .with_rotation(query.rotation());
            Some(
                Task::new(overlap.with_offset(query.offset()))
                    .with_velocity(*motion)
                    .with_duration_ticks(1),
            )
        }
        _ => None,
    }
}
