//! The small values, shapes and units.

use alloc::vec::Vec;

use super::codec::{PutFields, TakeFields, Wire, stored_as, take, unknown};
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Vec2};
use crate::replay::Error;
use crate::replay::error::ensure;
use crate::shape::{Shape, ShapeKind};
use crate::world::{Faction, Height, Tags, UnitChange};

stored_as!(Fx, i64, |value| value.to_bits(), |bits| Ok(Fx::from_bits(bits)));
stored_as!(Vec2, (Fx, Fx), |value| (value.x, value.y), |(x, y)| Ok(Vec2::new(x, y)));
stored_as!(UnitId, u64, |id| id.get(), |number| Ok(UnitId::new(number)));
stored_as!(TaskId, u64, |id| id.get(), |number| Ok(TaskId::new(number)));
stored_as!(Tags, u64, |tags| tags.to_bits(), |bits| Ok(Tags::from_bits(bits)));
stored_as!(Faction, u8, |faction| faction.get(), |number| {
    Faction::try_from(u64::from(number)).map_err(Error::invalid)
});
stored_as!(Angle, Fx, |angle| angle.degrees(), |degrees| {
    let angle = Angle::from_degrees(degrees);
    ensure(angle.degrees() == degrees, "an angle is beyond a half turn").map(|()| angle)
});
stored_as!(Height, (Fx, Fx), |height| (height.low, height.high), |ends| match ends {
    _ if ends == (Fx::MIN, Fx::MAX) => Ok(Height::ANY),
    (low, high) => Height::new(low, high).map_err(Error::invalid),
});

impl Wire for Shape {
    fn put(&self, out: &mut Vec<u8>) {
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

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        match take(input)? {
            0 => Ok(Self::point()),
            1 => Self::circle(take(input)?),
            2 => Self::ring_sector(take(input)?, take(input)?, take(input)?),
            3 => Self::rect(take(input)?),
            4 => Self::tapered_capsule(take(input)?, take(input)?, take(input)?, take(input)?),
            5 => Self::polygon(&take::<Vec<Vec2>>(input)?),
            code => return Err(unknown("shape", code)),
        }
        .map_err(Error::invalid)
    }
}

/// A whole unit is stored as its change from a plain point. Its position and velocity are checked
/// only when it enters a world, since a refused command may hold any.
impl Wire for UnitChange {
    fn put(&self, out: &mut Vec<u8>) {
        PutFields::new(out)
            .option(&self.body.as_ref().map(|body| body.to_shape()))
            .option(&self.position)
            .option(&self.facing)
            .option(&self.velocity)
            .option(&self.faction)
            .option(&self.tags)
            .option(&self.alive)
            .option(&self.invulnerable)
            .option(&self.height)
            .option(&self.user);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let mut fields = TakeFields::new(input, "a unit", 10)?;
        let shaped =
            fields.option()?.map_or(Ok(Self::new()), |shape| Self::new().with_shape(shape));
        Ok(Self {
            body: shaped.map_err(Error::invalid)?.body,
            position: fields.option()?,
            facing: fields.option()?,
            velocity: fields.option()?,
            faction: fields.option()?,
            tags: fields.option()?,
            alive: fields.option()?,
            invulnerable: fields.option()?,
            height: fields.option()?,
            user: fields.option()?,
            ..Self::new()
        })
    }
}
