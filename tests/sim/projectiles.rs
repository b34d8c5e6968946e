//! Straight projectiles: ranges, walls, moving targets and kills.

use hitlock::{
    Angle, Command, Decision, Filter, Fx, Height, Query, Shape, Tags, Task, Unit, Vec2, fx,
};

use crate::arena::{NOTHING, arena, circle, foe, play, point, shot, start, step, step_with};

const WALL: Tags = Tags::bit(3);

#[test]
fn shots_after_the_killing_one_fly_on() {
    let shots: Vec<Command> = (1..=6).map(|id| start(id, shot(8, 16).with_max_hits(1))).collect();
    let (mut sim, mut health) = (arena([foe(5, 0)]), 3);
    let events = step_with(&mut sim, &shots, |_, _| {
        health -= 1;
        if health == 0 { Decision::Kill } else { Decision::Accept }
    });
    let spent = |id| [format!("hit t{id} u1 at 0.5"), format!("end t{id} max_hits at 0.5 (4, 0)")];
    assert_eq!(events, [1, 2, 3].map(spent).concat());
    assert_eq!(health, 0);
    assert_eq!(step(&mut sim, &[]), [4, 5, 6].map(|id| format!("end t{id} range (16, 0)")));
}

#[test]
fn the_last_partial_tick_reaches_the_range_to_one_ulp() {
    for (speed, range) in
        [(fx!(3), fx!(10)), (fx!(53.3), fx!(1300)), (fx!(7000), fx!(0.1)), (fx!(0.3), fx!(1))]
    {
        for degrees in [0, 90, 180, 270] {
            let facing = Angle::from_degrees(degrees.into());
            let ahead = |distance| Vec2::new(distance, Fx::ZERO).rotate(facing);
            let edges = [range, range + Fx::ULP].map(|edge| foe(0, 0).at(ahead(edge + Fx::ONE)));
            let bolt = Task::new(Query::overlap(Shape::point()).with_rotation(facing))
                .with_velocity(Vec2::new(speed, Fx::ZERO))
                .with_range(range);
            let (speed, left) = (speed.to_bits(), range.to_bits() % speed.to_bits());
            let tick = range.to_bits() / speed + 1;
            let time = Fx::from_bits(((i128::from(left) << 32) / i128::from(speed)) as i64);
            assert_eq!(
                play(&mut arena(edges), &[start(1, bolt)]),
                [
                    format!("{tick}: hit t1 u1 at {time}"),
                    format!("{tick}: end t1 range at {time} {}", ahead(range))
                ]
            );
        }
    }
}

#[test]
fn it_keeps_its_speed_in_the_last_tick() {
    // Both cross (2, 0): one as the shot ends there, and one when a slowed shot would arrive.
    let crossing = |y| Unit::point().at(point(2, y)).with_velocity(point(0, 4));
    assert_eq!(
        play(&mut arena([crossing(-1), crossing(-4)]), &[start(1, shot(8, 2))]),
        ["1: hit t1 u1 at 0.25", "1: end t1 range at 0.25 (2, 0)"]
    );
}

#[test]
fn an_unswept_projectile_is_tested_and_ends_at_the_end_of_the_tick() {
    assert_eq!(
        play(&mut arena([foe(4, 0), foe(10, 0)]), &[start(1, shot(8, 10).with_swept(false))]),
        ["2: hit t1 u2", "2: end t1 range (10, 0)"]
    );
}

#[test]
fn fast_things_never_tunnel() {
    let runner = Unit::point().at(point(500, -4000)).with_velocity(point(0, 8000));
    let mut sim = arena([runner, Unit::point().at(point(250, 100))]);
    let commands = [start(1, shot(1000, 5000)), Command::move_to(2.into(), point(250, -300))];
    assert_eq!(step(&mut sim, &commands), ["hit t1 u2 at 0.25", "hit t1 u1 at 0.5"]);
}

#[test]
fn it_starts_before_its_caster_moves_and_outlives_it() {
    let mut sim = arena([Unit::point().with_velocity(point(0, 50)), foe(8, 0)]);
    let bolt = Task::new(circle(1).cast_by(1.into())).with_velocity(point(4, 0));
    assert_eq!(step(&mut sim, &[start(1, bolt.with_duration_ticks(2))]), NOTHING);
    assert_eq!(
        step(&mut sim, &[Command::despawn(1.into())]),
        ["hit t1 u2 at 0.5", "end t1 duration (8, 0)"]
    );
}

#[test]
fn a_wall_stops_it_after_the_hits_of_the_same_time() {
    let tile = |y| Unit::new(Shape::rect(point(1, 1)).unwrap()).unwrap().at(point(5, y));
    let mut sim = arena([tile(1).with_tags(WALL), tile(-1), foe(6, 0)]);
    assert_eq!(
        step(&mut sim, &[start(1, shot(8, 80).with_blocked_by(WALL))]),
        ["hit t1 u2 at 0.5", "end t1 u1 blocked at 0.5 (4, 0)"]
    );
}

#[test]
fn walls_that_are_dead_low_or_just_killed_stop_nothing() {
    let height = |low: i32, high: i32| Height::new(low.into(), high.into()).unwrap();
    let walls = [foe(2, 0).with_alive(false), foe(3, 0).with_height(height(0, 1)), foe(5, 0)];
    let high = Query::overlap(Shape::point()).with_filter(Filter::new().with_height(height(2, 3)));
    let arrow = Task::new(high.clone()).with_velocity(point(8, 0)).with_range(fx!(8));
    let breaker = Task::new(high).with_velocity(point(16, 0)).with_range(fx!(16));
    assert_eq!(
        step_with(
            &mut arena(walls.map(|wall| wall.with_tags(WALL))),
            &[start(1, arrow.with_blocked_by(WALL)), start(2, breaker)],
            |_, _| Decision::Kill
        ),
        ["hit t2 u3 at 0.25", "end t1 range (8, 0)", "end t2 range (16, 0)"]
    );
}
