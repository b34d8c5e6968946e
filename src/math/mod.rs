//! Fixed-point numbers, vectors, angles and poses.

mod angle;
pub(crate) mod estimate;
mod float;
mod fx;
mod integer;
mod intercept;
mod operators;
mod pose;
mod power;
mod product;
mod rng;
mod round;
mod squared;
mod steer;
mod surd;
mod text;
mod trig;
mod vec2;

pub use angle::Angle;
pub use fx::Fx;
pub use intercept::{Intercept, intercept};
pub use pose::Pose;
pub(crate) use product::{floored_dot, squared, truncated_product, wide_dot, wide_product};
pub use rng::Rng;
pub(crate) use round::{ceil_sqrt, div_round, wide_div_round};
pub use squared::Squared;
pub(crate) use surd::{Root, Surd, product};
pub use text::ParseFxError;
pub use vec2::Vec2;
