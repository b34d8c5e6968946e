//! Shapes.

use alloc::vec::Vec;

use super::form::{SchemaBuilder, schema, tables};
use super::{Fault, Form, Key, Mapped, Node, Schema};
use crate::math::{Fx, Vec2};
use crate::shape::{Shape, ShapeKind};

/// Calls a macro with a row for each `kind`: its [`ShapeKind`] with the keys, and how it is built.
/// The order of the rows is stored.
macro_rules! with_shapes {
    ($then:ident) => {
        $then! {
            "point" Point {} => Ok::<_, $crate::Error>(Shape::point()),
            "circle" Circle { radius: Fx } => Shape::circle(radius),
            "sector" Sector { radius: Fx, arc: Fx, inner_radius: Option<Fx> } =>
                Shape::ring_sector(radius, arc, inner_radius.unwrap_or_default()),
            "box" Box { half_extents: Vec2 } => Shape::rect(half_extents),
            "capsule" Capsule { from: Vec2, to: Vec2, radius: Fx, end_radius: Option<Fx> } =>
                Shape::tapered_capsule(from, to, radius, end_radius.unwrap_or(radius)),
            "polygon" Polygon { points: Vec<Vec2> } => Shape::polygon(&points),
        }
    };
}
#[cfg(feature = "serde")]
pub(crate) use with_shapes;

macro_rules! shapes {
    ($($kind:literal $variant:ident { $($key:ident: $type:ty),* } => $build:expr,)*) => {
        tables!($($variant { $($key: $type),* })*);

        static KINDS: Schema = schema!("Shape", SchemaBuilder::NEW$(.with(Key::of::<$variant>($kind)))*);

        impl Mapped for Shape {
            const FORM: Form = Form::Shape(&KINDS);

            fn to_node(&self) -> Node {
                let (kind, keys) = match self.kind() {
                    $(ShapeKind::$variant { $($key),* } => ($kind, $variant { $($key: $key.into()),* }.to_node()),)*
                };
                Node::table([("kind", Node::Word(kind))]).and(keys)
            }

            fn from_node(node: &Node) -> Result<Self, Fault> {
                match node.get("kind") {
                    $(Node::Word($kind) => {
                        let $variant { $($key),* } = Mapped::from_node(node)?;
                        $build.map_err(Fault::from)
                    })*
                    _ => Err(Fault::unsuited()),
                }
            }
        }
    };
}

with_shapes!(shapes);
