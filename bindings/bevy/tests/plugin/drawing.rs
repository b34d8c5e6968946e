//! Interpolated transforms.

use std::f32::consts::PI;
use std::time::Duration;

use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_hitlock::{Layout, Overstep};

use crate::support::*;

fn drawn(app: &App, entity: Entity) -> Transform {
    *app.world().get(entity).unwrap()
}

#[test]
fn frames_between_fixed_ticks_move_evenly() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, HitlockPlugin::default()))
        .insert_resource(Time::<Fixed>::from_hz(10.0))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(25)));
    let body = Body::new(1, ball(10, 3).with_velocity(vec2!(4, 0)));
    let walker = app.spawn((body, Transform::from_xyz(0.0, 0.0, 5.0)));
    for x in [10, 10, 10, 10, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19] {
        app.update();
        let at = drawn(&app, walker).translation;
        assert!(at.abs_diff_eq(Vec3::new(x as f32, 3.0, 5.0), 1e-4), "{at} for {x}");
    }
}

#[test]
fn a_turn_takes_the_short_way_and_a_teleport_is_not_drawn_as_motion() {
    let mut app = app();
    app.insert_resource(Overstep(0.5)).insert_resource(Layout::Ground { scale: 2.0 });
    let body = Body::new(1, ball(0, 0).with_facing(Angle::from_degrees(fx!(170))));
    let hero = app.spawn((body, Transform::from_xyz(0.0, 1.0, 0.0)));
    app.update();
    app.body(hero).set_facing(Angle::from_degrees(fx!(-170)));
    app.orders().push(SimCommand::move_to(1.into(), vec2!(4, 6)));
    app.update();
    assert_eq!(drawn(&app, hero).translation, Vec3::new(4.0, 1.0, -6.0));
    assert!(drawn(&app, hero).rotation.angle_between(Quat::from_rotation_y(PI)) < 1e-2);

    app.body(hero).set(UnitChange::new().at(vec2!(50, 0)));
    app.update();
    assert_eq!(drawn(&app, hero).translation.x, 100.0);
    app.orders().push(SimCommand::place(1.into(), vec2!(-50, 0), fx!(1)));
    app.update();
    assert_eq!(drawn(&app, hero).translation.x, -100.0);
}

#[test]
fn an_entity_follows_a_projectile_to_where_it_stops() {
    let mut app = app();
    app.insert_resource(Overstep(0.5));
    let shot = app.spawn((Follows(1.into()), Transform::default()));
    app.orders().start(1, bolt());
    for x in [10.0, 30.0, 45.0, 50.0, 50.0] {
        app.update();
        assert_eq!(drawn(&app, shot).translation.x, x);
    }
}
