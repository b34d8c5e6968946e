//! Validated shapes, their placement and their bounds.

mod bounds;
mod convex;
mod placed;
mod polygon;
mod sample;
mod sector;
mod spec;

pub use bounds::Bounds;
pub(crate) use convex::{Convex, Hull};
pub(crate) use placed::{Form, View};
pub use placed::{Outline, PlacedBody, PlacedShape};
pub(crate) use sector::{Sector, Wedge};
pub use spec::{Shape, ShapeKind};
