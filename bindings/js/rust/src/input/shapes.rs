//! Shapes.

use hitlock::{Fx, Shape, Vec2};

use super::{In, Keys, Value, records};
use crate::fault::Result;

records! {
    /// The keys of a `circle`.
    Circle {
        radius: Fx,
    }
    /// The keys of a `sector`, which points along +x.
    Sector {
        radius: Fx,
        /// Its whole width in degrees, up to 360.
        arc: Fx,
        inner_radius: Option<Fx>,
    }
    /// The keys of a `box`.
    Rectangle {
        half_extents: Vec2,
    }
    /// The keys of a `capsule`.
    Capsule {
        from: Vec2,
        to: Vec2,
        radius: Fx,
        /// The radius at `to`, if it tapers.
        end_radius: Option<Fx>,
    }
    /// The keys of a `polygon`.
    Polygon {
        /// Up to 16 corners of a convex outline, in either winding.
        points: Vec<Vec2>,
    }
}

struct Point;

impl Keys for Point {
    fn has(_: &[u8]) -> bool {
        false
    }

    fn read_own(_: Value<'_>) -> Result<Self> {
        Ok(Self)
    }
}

macro_rules! kinds {
    ($($kind:literal $type:ident $keys:tt => $build:expr,)*) => {
        impl In for Shape {
            fn ts() -> String {
                "Shape".into()
            }

            fn read(value: Value<'_>) -> Result<Self> {
                let kind = value.get("kind")?;
                match kind.text() {
                    Some("point") => Point::read_all(value, b"kind").map(|_| Self::point()),
                    $(Some($kind) => {
                        let $type $keys = Keys::read_all(value, b"kind")?;
                        Ok($build?)
                    })*
                    _ => kind.refuse(concat!("a `kind` among point", $(", ", $kind),*)),
                }
            }
        }

        pub fn kinds() -> Vec<(&'static str, String)> {
            vec![("point", String::new()), $(($kind, $type::ts())),*]
        }
    };
}

kinds! {
    "circle" Circle { radius } => Shape::circle(radius),
    "sector" Sector { radius, arc, inner_radius } =>
        Shape::ring_sector(radius, arc, inner_radius.unwrap_or_default()),
    "box" Rectangle { half_extents } => Shape::rect(half_extents),
    "capsule" Capsule { from, to, radius, end_radius } =>
        Shape::tapered_capsule(from, to, radius, end_radius.unwrap_or(radius)),
    "polygon" Polygon { points } => Shape::polygon(&points),
}
