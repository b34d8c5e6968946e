//! The body of a pair.

use crate::math::Vec2;
use crate::shape::Hull;

/// A body as a shape sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target<'a> {
    /// Never tapered.
    pub(crate) hull: Hull<'a>,
    /// Its position, from the shape's origin.
    pub(crate) at: Vec2,
}
