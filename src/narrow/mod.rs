//! Exact tests between one placed shape and one placed body, for games with their own index.
//!
//! A [`World`](crate::World) calls the same code. Every pair of shape and body works. These
//! functions follow the newest [`Rules`].
//!
//! ```
//! use hitlock::narrow::{self, Sweep};
//! use hitlock::{Fx, Pose, Shape, fx, vec2};
//!
//! let ray = Shape::point().place(Pose::default())?;
//! let hero = Shape::circle(fx!(24))?.place_body(Pose::at(vec2!(74, 0)))?;
//! assert!(!narrow::overlaps(&ray, &hero, Fx::ZERO)?);
//! assert_eq!(narrow::separation(&ray, &hero).unwrap().gap(), fx!(50));
//!
//! let contact = narrow::sweep(&ray, &hero, &Sweep::new(vec2!(200, 0)), Fx::ZERO)?.unwrap();
//! assert_eq!((contact.time(), contact.normal()), (fx!(0.25), vec2!(-1, 0)));
//! # Ok::<(), hitlock::Error>(())
//! ```

// The bit budget of every file here: in ULP, each edge and motion is below 2^58, and each sum of
// radii and difference of two points is below 2^60. So dot and cross products stay below 2^120.

mod circle_aligned_box;
mod circle_circle;
mod convex;
mod crossing;
mod face;
mod pair;
mod point_ring;
mod polygon_proximity;
mod results;
mod sector;
mod sector_depth;
mod sector_sweep;
mod segment_body;
mod target;

pub(crate) use circle_aligned_box::AlignedBox;
pub(crate) use circle_circle::{distance, is_within};
pub(crate) use pair::{Pair, Path, Touch};
pub(crate) use polygon_proximity::Slabs;
pub use results::{Contact, Separation};
pub(crate) use sector::is_near_sector;
pub(crate) use segment_body::hides;
pub(crate) use target::Target;

use crate::error::{Error, check_size, check_vector};
use crate::math::{Fx, Vec2};
use crate::rules::Rules;
use crate::shape::{PlacedBody, PlacedShape};

/// How a shape and a body move during a [`sweep`], in the world's axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sweep {
    motion: Vec2,
    body_motion: Vec2,
    skip_separating: bool,
}

impl Sweep {
    /// The shape moves by `motion`, and the body stands still.
    pub const fn new(motion: Vec2) -> Self {
        Self { motion, body_motion: Vec2::ZERO, skip_separating: false }
    }

    /// The body moves too, over the same time.
    #[must_use]
    pub const fn with_body_motion(self, body_motion: Vec2) -> Self {
        Self { body_motion, ..self }
    }

    /// See [`Query::with_skip_separating`](crate::Query::with_skip_separating).
    #[must_use]
    pub const fn with_skip_separating(self, skip_separating: bool) -> Self {
        Self { skip_separating, ..self }
    }
}

fn pair<'a>(shape: &'a PlacedShape, body: &'a PlacedBody) -> Pair<'a> {
    Pair::new(shape, body.convex.hull(), body.pose.position()).under(Rules::LATEST)
}

/// Whether the gap between the two is at most `tolerance`. Touching is a hit.
///
/// # Errors
/// If the tolerance is negative or out of range.
pub fn overlaps(shape: &PlacedShape, body: &PlacedBody, tolerance: Fx) -> Result<bool, Error> {
    check_size("tolerance", tolerance)?;
    Ok(pair(shape, body).overlaps(tolerance))
}

/// The signed distance between the two, or `None` if the shape is empty.
pub fn separation(shape: &PlacedShape, body: &PlacedBody) -> Option<Separation> {
    pair(shape, body).separation(Vec2::ZERO)
}

/// The first contact while the two move in straight lines, if there is one.
///
/// # Errors
/// If a motion or the tolerance is out of range.
pub fn sweep(
    shape: &PlacedShape,
    body: &PlacedBody,
    sweep: &Sweep,
    tolerance: Fx,
) -> Result<Option<Contact>, Error> {
    check_size("tolerance", tolerance)?;
    check_vector("sweep", sweep.motion)?;
    check_vector("velocity", sweep.body_motion)?;
    let Sweep { motion, body_motion, skip_separating } = *sweep;
    let path = Path { motion, body_motion, latest: Fx::ONE };
    Ok(pair(shape, body).sweep(&path, tolerance).contact(&path, skip_separating, Rules::LATEST))
}
