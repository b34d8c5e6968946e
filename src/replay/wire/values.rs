//! The small values, and shapes.

use alloc::vec::Vec;

use super::codec::{Input, Output, Wire};
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::narrow::Contact;
use crate::replay::Error;
use crate::replay::error::ensure;
use crate::shape::{Bounds, Shape, ShapeKind};
use crate::world::{Faction, Height, Stops, Tags, TargetRadius};

stored_as!(Vec2, (Fx, Fx), |value| (value.x, value.y), |(x, y)| Ok(Vec2::new(x, y)));
stored_as!(UnitId, u64, |id| id.get(), |number| Ok(UnitId::new(number)));
stored_as!(TaskId, u64, |id| id.get(), |number| Ok(TaskId::new(number)));
stored_as!(Tags, u64, |tags| tags.to_bits(), |bits| Ok(Tags::from_bits(bits)));
stored_as!(Faction, u8, |faction| faction.get(), |number| match number {
    u8::MAX => Ok(Faction::NONE),
    _ => Faction::try_from(u64::from(number)).map_err(Error::invalid),
});
stored_as!(Stops, u8, |stops| stops.to_bits(), |bits| {
    Stops::from_bits(bits).ok_or_else(|| Error::invalid("a wall stops something unknown"))
});
stored_as!(Bounds, (Vec2, Vec2), |bounds| (bounds.min(), bounds.max()), |(min, max)| Ok(
    Bounds::between(min, max)
));
stored_as!(Angle, Fx, |angle| angle.degrees(), |degrees| {
    let angle = Angle::from_degrees(degrees);
    ensure(angle.degrees() == degrees, "an angle is beyond a half turn").map(|()| angle)
});
stored_as!(Height, (Fx, Fx), |height| (height.low, height.high), |ends| match ends {
    _ if ends == (Fx::MIN, Fx::MAX) => Ok(Height::ANY),
    (low, high) => Height::new(low, high).map_err(Error::invalid),
});
stored_as!(Pose, (Vec2, Angle), |pose| (pose.position(), pose.facing()), |(position, facing)| {
    Ok(Pose::new(position, facing))
});
record!(Contact, "contact", 0, { time, point, normal });

impl Wire for Shape {
    fn put(&self, out: &mut Output) {
        match self.kind() {
            ShapeKind::Point => 0_u8.put(out),
            ShapeKind::Circle { radius } => (1_u8, radius).put(out),
            ShapeKind::Sector { radius, arc, inner_radius } => {
                (2_u8, radius, arc, inner_radius).put(out);
            }
            ShapeKind::Box { half_extents } => (3_u8, half_extents).put(out),
            ShapeKind::Capsule { from, to, radius, end_radius } => {
                (4_u8, (from, to, radius, end_radius)).put(out);
            }
            ShapeKind::Polygon { points } => (5_u8, points.to_vec()).put(out),
        }
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        match input.take()? {
            0 => Ok(Self::point()),
            1 => Self::circle(input.take()?),
            2 => Self::ring_sector(input.take()?, input.take()?, input.take()?),
            3 => Self::rect(input.take()?),
            4 => Self::tapered_capsule(input.take()?, input.take()?, input.take()?, input.take()?),
            5 => Self::polygon(&input.take::<Vec<Vec2>>()?),
            code => return Err(input.unknown("shape", code)),
        }
        .map_err(Error::invalid)
    }
}

variants!(TargetRadius, "target radius", 4, {
    0 => Body,
    1 => Center,
    2 => Fixed(radius),
    3 => AtLeast(radius),
});
