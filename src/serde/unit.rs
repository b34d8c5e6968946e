//! Units, and changes to them.

use super::mirror::{Layout, Mirror, NO_ID, mirrored, mirrors, record};
use crate::error::Error;
use crate::id::UnitId;
use crate::math::{Angle, Fx, Vec2};
use crate::shape::Shape;
use crate::world::{Faction, Height, Tags, Unit, UnitChange};

mirrored! {
    /// The keys of a scene's `unit`, all optional, without `id` and `name`. Tags are their bits.
    Unit as UnitKeys, Layout<UnitKeys>
}
mirrored! {
    /// The keys of a [`Unit`] that it changes.
    UnitChange as UnitKeys, Layout<UnitKeys>
}

/// A record with the keys of a unit, after its own.
macro_rules! unit_record {
    ($name:ident $label:literal { $($own:tt)* }) => {
        record!($name $label {
            $($own)*
            radius: Option<Fx>,
            shape: Option<Shape>,
            position: Option<Vec2>,
            facing: Option<Angle>,
            velocity: Option<Vec2>,
            faction: Option<Faction>,
            tags: Option<Tags>,
            alive: Option<bool>,
            invulnerable: Option<bool>,
            height: Option<Height>,
            user: Option<u64>,
        });

        impl $name {
            #[allow(clippy::needless_update)] // for its own keys, if it has any
            fn of_change(change: &UnitChange) -> Self {
                let UnitChange {
                    ref body, position, facing, velocity, faction, tags, alive, invulnerable,
                    height, user, ..
                } = *change;
                let radius = body.as_ref().filter(|body| body.shape.is_none()).map(|body| body.radius);
                let shape = body.as_ref().and_then(|body| body.shape.as_deref().cloned());
                Self {
                    radius, shape, position, facing, velocity, faction, tags, alive, invulnerable,
                    height, user,
                    ..Self::default()
                }
            }

            fn change(self) -> Result<UnitChange, Error> {
                let Self {
                    position, facing, velocity, faction, tags, alive, invulnerable, height, user, ..
                } = self;
                let change = UnitChange {
                    body: None,
                    position, facing, velocity, faction, tags, alive, invulnerable, height, user, ..UnitChange::new()
                };
                match (self.radius, self.shape) {
                    (None, None) => Ok(change),
                    (Some(radius), None) => change.with_shape(Shape::circle(radius)?),
                    (None, Some(shape)) => change.with_shape(shape),
                    (Some(_), Some(_)) => {
                        Err(Error::Invalid { what: "radius", why: "give it or a shape, not both" })
                    }
                }
            }
        }
    };
}

unit_record!(UnitKeys "Unit" {});
unit_record!(SetKeys "Set" { id: Option<UnitId>, });

mirrors! {
    UnitChange as UnitKeys: |change| Self::of_change(change), |keys| keys.change();
    Unit as UnitKeys:
        |unit| Self::of_change(&from_point(unit)),
        |keys| Ok(keys.change()?.applied_to(Unit::point()));
    (UnitId, UnitChange) as SetKeys:
        |(id, change)| Self { id: Some(*id), ..Self::of_change(change) },
        |keys| Ok((keys.id.ok_or(NO_ID)?, keys.change()?));
}

/// The least change that makes this unit of a plain point.
pub(super) fn from_point(unit: &Unit) -> UnitChange {
    UnitChange::between(&Unit::point(), unit)
}
