//! Shapes.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::mirror::{Mirror, mirrored};
use crate::error::Error;
use crate::math::{Fx, Vec2};
use crate::shape::{Shape, ShapeKind};

mirrored! {
    /// As in scene files: `{ kind = "circle", radius = 2 }`.
    Shape as Named, Numbered
}

/// The same enum twice, since binary formats cannot read a `kind` among the fields.
macro_rules! shapes {
    ($($(#[$tag:meta])* $name:ident),*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Shape", expecting = "Shape", rename_all = "snake_case", deny_unknown_fields)]
        $(#[$tag])*
        enum $name {
            // A unit variant would let unknown keys pass.
            Point {},
            Circle { radius: Fx },
            Sector { radius: Fx, arc: Fx, inner_radius: Option<Fx> },
            Box { half_extents: Vec2 },
            Capsule { from: Vec2, to: Vec2, radius: Fx, end_radius: Option<Fx> },
            Polygon { points: Vec<Vec2> },
        }

        impl Mirror<Shape> for $name {
            fn of(shape: &Shape) -> Self {
                match shape.kind() {
                    ShapeKind::Point => Self::Point {},
                    ShapeKind::Circle { radius } => Self::Circle { radius },
                    ShapeKind::Sector { radius, arc, inner_radius } => {
                        Self::Sector { radius, arc, inner_radius: Some(inner_radius) }
                    }
                    ShapeKind::Box { half_extents } => Self::Box { half_extents },
                    ShapeKind::Capsule { from, to, radius, end_radius } => {
                        Self::Capsule { from, to, radius, end_radius: Some(end_radius) }
                    }
                    ShapeKind::Polygon { points } => Self::Polygon { points: points.into() },
                }
            }

            fn build(self) -> Result<Shape, Error> {
                match self {
                    Self::Point {} => Ok(Shape::point()),
                    Self::Circle { radius } => Shape::circle(radius),
                    Self::Sector { radius, arc, inner_radius } => {
                        Shape::ring_sector(radius, arc, inner_radius.unwrap_or_default())
                    }
                    Self::Box { half_extents } => Shape::rect(half_extents),
                    Self::Capsule { from, to, radius, end_radius } => {
                        Shape::tapered_capsule(from, to, radius, end_radius.unwrap_or(radius))
                    }
                    Self::Polygon { points } => Shape::polygon(&points),
                }
            }
        }
    )*};
}

shapes!(
    #[serde(tag = "kind")]
    Named,
    Numbered
);
