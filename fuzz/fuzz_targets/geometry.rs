//! The narrow phase against the tests' big-integer oracle, and as each rules version uses it.
#![no_main]

use hitlock::narrow::{self, Sweep};
use hitlock::{Fx, Hits, Pose, Query, Rules, Settings, Shape, Unit, UnitId, Vec2, World};
use hitlock_fuzz::Input;
use test_support::oracle;

/// Rules 2 move a contact's point, and keep more of the contacts at the start. Nothing else changes.
fn compare_rules(shape: Shape, pose: Pose, unit: Unit, sweep: Vec2, tolerance: Fx) {
    let (placed, body) =
        (shape.place(pose).unwrap(), unit.shape().place_body(unit.pose()).unwrap());
    let motions = Sweep::new(sweep.rotate(pose.facing())).with_body_motion(unit.velocity());
    let Ok(free) = narrow::sweep(&placed, &body, &motions, tolerance) else { return };
    let query = Query::sweep(shape, sweep).with_moving_targets(true);
    let query = query.with_offset(pose.position()).with_rotation(pose.facing());
    let [[old, old_skipping], [new, new_skipping]] = [Rules::V1, Rules::LATEST].map(|rules| {
        let settings = Settings::new().with_rules(rules).with_tolerance(tolerance);
        let (mut world, mut hits) = (World::with_settings(settings).unwrap(), Hits::new());
        world.insert(UnitId::new(1), unit.clone()).unwrap();
        [false, true].map(|skips| {
            world.query(&query.clone().with_skip_separating(skips), &mut hits).unwrap();
            hits.iter().next().and_then(|hit| hit.contact())
        })
    });
    assert_eq!(new, free);
    let [old_touch, new_touch] = [old, new].map(|found| found.map(|at| (at.time(), at.normal())));
    assert_eq!(old_touch, new_touch);
    let starts_apart = old.is_some() && !narrow::overlaps(&placed, &body, tolerance).unwrap();
    for (all, skipping) in [(old, old_skipping), (new, new_skipping)] {
        assert!(skipping == all || (skipping.is_none() && !starts_apart));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (tolerance, closes_in) = (input.tolerance(), input.flag());
    let unplaced = input.shape();
    let shape = unplaced.place(Pose::new(input.vector(), input.angle())).unwrap();
    let (outline, pose) = (input.body(), Pose::new(input.vector(), input.angle()));
    let mut body = outline.place_body(pose).unwrap();
    let (motion, body_motion) = (input.vector(), input.vector());

    // Mutation alone seldom brings two turned shapes within a few ULP of touching.
    if closes_in && let Some(found) = narrow::separation(&shape, &body) {
        let by: Vec2 = found.normal() * (found.gap() - tolerance) + input.vector();
        body = outline.place_body(Pose::new(pose.position() + by, pose.facing())).unwrap_or(body);
    }
    oracle::check(&shape, &body, motion, body_motion, tolerance);

    let unit = Unit::new(outline).unwrap().at(body.pose().position()).with_facing(pose.facing());
    compare_rules(unplaced, shape.pose(), unit.with_velocity(body_motion), motion, tolerance);
});
