//! The narrow phase against the tests' big-integer oracle.
#![no_main]

use hitlock::{Pose, Vec2, narrow};
use hitlock_fuzz::Input;
use test_support::oracle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (tolerance, closes_in) = (input.tolerance(), input.flag());
    let shape = input.shape().place(Pose::new(input.vector(), input.angle())).unwrap();
    let (outline, pose) = (input.body(), Pose::new(input.vector(), input.angle()));
    let mut body = outline.place_body(pose).unwrap();
    let (motion, body_motion) = (input.vector(), input.vector());

    // Mutation alone seldom brings two turned shapes within a few ULP of touching.
    if closes_in && let Some(found) = narrow::separation(&shape, &body) {
        let by: Vec2 = found.normal() * (found.gap() - tolerance) + input.vector();
        body = outline.place_body(Pose::new(pose.position() + by, pose.facing())).unwrap_or(body);
    }
    oracle::check(&shape, &body, motion, body_motion, tolerance);
});
