//! Normals to the last bit, and the choices where a point or normal is not unique.

use hitlock::narrow::{self, Sweep};
use hitlock::{Fx, Outline, Pose, Shape, Vec2, fx, vec2};

use crate::big::{big, fine_root, with_length};
use crate::dice::{Dice, cases};
use crate::pairs::Pair;

fn pair_of(dice: &mut Dice, kinds: [i64; 2]) -> Pair {
    let scale = dice.pick(&[4, 34, 34, 56]);
    Pair::new(dice, kinds, [scale; 3])
}

#[test]
fn between_circles_it_is_the_true_normal_at_the_true_time() {
    cases(1500, |dice| {
        let pair = pair_of(dice, [1, 1]);
        let apart = pair.pose.position() - pair.body_pose.position();
        let Some(at_rest) = pair.separation().filter(|_| apart != Vec2::ZERO) else { return };
        let [x, y] = [apart.x, apart.y].map(big);
        assert_eq!(at_rest.normal(), with_length([x.clone(), y.clone()], Fx::ONE));
        let Some(contact) = pair.contact(false).filter(|_| at_rest.gap() > pair.tolerance) else {
            return;
        };
        let (shape, body) = pair.placed();
        let radius = |bounds: hitlock::Bounds| big(bounds.max().x - bounds.min().x) / 2;
        let reach = radius(shape.bounds()) + radius(body.bounds()) + big(pair.tolerance);
        let motion = pair.motion - pair.body_motion;
        let [u, v] = [motion.x, motion.y].map(big);
        let (a, b, c) = (&u * &u + &v * &v, &x * &u + &y * &v, &x * &x + &y * &y - &reach * &reach);
        let (time, scale) = (-(&b << 256_u32) - fine_root(&b * &b - &a * c), a << 256);
        let then = [x * &scale + u * &time, y * &scale + v * &time];
        assert_eq!(contact.normal(), with_length(then, Fx::ONE), "{pair:?}");
    });
}

#[test]
fn off_a_tapered_side_it_is_the_true_normal() {
    cases(500, |dice| {
        let pair = pair_of(dice, [5, 0]);
        let shape = pair.shape.place(Pose::new(Vec2::ZERO, pair.pose.facing())).unwrap();
        let Outline::Tapered { from, to, radius, end_radius, .. } = shape.outline() else { return };
        // Off the middle of the axis, a point that is close enough is nearest to the side.
        let (middle, edge) = (from.lerp(to, fx!(0.5)), to - from);
        let spot = middle + edge.perp() * fx!(0.01);
        let Ok(body) = Shape::point().place_body(Pose::at(spot)) else { return };
        if edge.length() > fx!(0.001) && (end_radius - radius).abs() < edge.length() * fx!(0.99) {
            let [x, y, taper] = [edge.x, edge.y, end_radius - radius].map(big);
            let side = fine_root(&x * &x + &y * &y - &taper * &taper);
            let inward = [((&x * &taper) << 256) + &y * &side, ((&y * &taper) << 256) - &x * &side];
            assert_eq!(
                narrow::separation(&shape, &body).unwrap().normal(),
                with_length(inward, Fx::ONE)
            );
        }
    });
}

/// Time, point and normal for a shape that starts at `from`, against a body at the origin.
fn sweep(shape: &Shape, from: Vec2, motion: Vec2, body: &Shape) -> (Fx, Vec2, Vec2) {
    let (shape, body) =
        (shape.place(Pose::at(from)).unwrap(), body.place_body(Pose::default()).unwrap());
    let contact = narrow::sweep(&shape, &body, &Sweep::new(motion), Fx::ZERO).unwrap().unwrap();
    (contact.time(), contact.point(), contact.normal())
}

#[test]
fn the_documented_choices() {
    let (square, circle) = (Shape::rect(vec2!(1, 1)).unwrap(), Shape::circle(Fx::ONE).unwrap());
    let (ray, zero, half) = (Shape::point(), Vec2::ZERO, fx!(0.5));
    // Face to face, the middle of the shared part.
    assert_eq!(sweep(&square, vec2!(4, 1), vec2!(-4, 0), &square), (half, vec2!(1, 0.5), Vec2::X));
    // Concentric, along the motion or else +x.
    assert_eq!(sweep(&circle, zero, vec2!(0, -3), &circle), (Fx::ZERO, -Vec2::Y, -Vec2::Y));
    assert_eq!(sweep(&circle, zero, zero, &circle), (Fx::ZERO, Vec2::X, Vec2::X));
    // Equally deep under several faces, the one most along the motion.
    assert_eq!(sweep(&ray, zero, vec2!(-1, 3), &square), (Fx::ZERO, Vec2::Y, Vec2::Y));
    // On a sharp corner, against the motion if the corner allows that.
    assert_eq!(
        sweep(&ray, vec2!(4, 5), vec2!(-6, -8), &square),
        (half, vec2!(1, 1), vec2!(0.6, 0.8))
    );
    assert_eq!(sweep(&ray, vec2!(4, -3), vec2!(-6, 8), &square), (half, vec2!(1, 1), Vec2::X));
}

#[test]
fn a_dash_slides_along_a_wall_at_any_angle() {
    cases(300, |dice| {
        let (facing, wall) = (dice.angle(), Shape::rect(vec2!(50, 1)).unwrap());
        let frame = Pose::new(dice.vector(50), facing);
        let dash = |motion: Vec2| Pair {
            shape: Shape::circle(Fx::ONE).unwrap(),
            pose: Pose::at(frame.to_world(vec2!(3, 2))),
            body: wall.clone(),
            body_pose: frame,
            motion: motion.rotate(facing),
            body_motion: Vec2::ZERO,
            tolerance: Fx::from_bits(1 << 12),
        };
        assert!(dash(vec2!(20, 0)).contact(false).is_some());
        assert_eq!(dash(vec2!(20, 0)).contact(true), None);
        assert_eq!(dash(vec2!(20, -0.0001)).contact(true).map(|at| at.time()), Some(Fx::ZERO));
    });
}
