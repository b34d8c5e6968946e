//! Random pairs of a shape and a body.

use hitlock::narrow::{self, Separation, Sweep};
use hitlock::{Contact, Fx, PlacedBody, PlacedShape, Pose, Shape, Vec2};

use crate::dice::{Dice, in_range};

#[derive(Clone, Debug)]
pub struct Pair {
    pub shape: Shape,
    pub pose: Pose,
    pub body: Shape,
    pub body_pose: Pose,
    pub motion: Vec2,
    pub body_motion: Vec2,
    pub tolerance: Fx,
}

impl Pair {
    /// The kinds are those of [`Dice::shape_of`], and the scales are of the shape, the body and
    /// the distance between them.
    pub fn new(dice: &mut Dice, kinds: [i64; 2], scales: [i64; 3]) -> Self {
        let reach = dice.pick(&[0, scales[2], 56]);
        let origin = dice.vector(reach);
        let position = in_range(origin + dice.vector(scales[2]) * dice.pick(&[1, 2]));
        let aimed =
            (position - origin) * dice.pick(&[1, 2]) + dice.vector(scales[0].max(scales[1]));
        let motions = [aimed, aimed, dice.vector(scales[2] + 1)];
        let tolerances =
            [Fx::ZERO, Fx::ZERO, Fx::from_bits(1 << 12.min(scales[2])), dice.size(scales[1])];
        Self {
            shape: dice.shape_of(kinds[0], scales[0]),
            pose: Pose::new(origin, dice.angle()),
            body: dice.shape_of(kinds[1], scales[1]),
            body_pose: Pose::new(position, dice.angle()),
            motion: in_range(dice.pick(&motions)),
            body_motion: if dice.one_in(3) { dice.vector(scales[2]) } else { Vec2::ZERO },
            tolerance: dice.pick(&tolerances),
        }
    }

    pub fn placed(&self) -> (PlacedShape, PlacedBody) {
        (self.shape.place(self.pose).unwrap(), self.body.place_body(self.body_pose).unwrap())
    }

    pub fn separation(&self) -> Option<Separation> {
        let (shape, body) = self.placed();
        narrow::separation(&shape, &body)
    }

    pub fn contact(&self, skip_separating: bool) -> Option<Contact> {
        let ((shape, body), sweep) =
            (self.placed(), Sweep::new(self.motion).with_skip_separating(skip_separating));
        narrow::sweep(&shape, &body, &sweep.with_body_motion(self.body_motion), self.tolerance)
            .unwrap()
    }

    pub fn with_body_moved(&self, by: Vec2) -> Self {
        let position = in_range(self.body_pose.position() + by);
        Self { body_pose: Pose::new(position, self.body_pose.facing()), ..self.clone() }
    }
}
