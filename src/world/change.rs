//! A change to some of a unit's fields.

use super::unit::Body;
use super::{Faction, Height, Tags, Unit};
use crate::error::Error;
use crate::math::{Angle, Vec2};
use crate::shape::Shape;

/// New values for some of a unit's fields, for [`World::update`](crate::World::update) and
/// [`Command::set`](crate::Command::set). The setters are those of [`Unit`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UnitChange {
    pub(crate) body: Option<Body>,
    pub(crate) position: Option<Vec2>,
    pub(crate) facing: Option<Angle>,
    pub(crate) velocity: Option<Vec2>,
    pub(crate) faction: Option<Faction>,
    pub(crate) tags: Option<Tags>,
    pub(crate) alive: Option<bool>,
    pub(crate) invulnerable: Option<bool>,
    pub(crate) height: Option<Height>,
    pub(crate) user: Option<u64>,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $setter:ident($field:ident: $type:ty);)*) => {
        impl UnitChange {
            $(
                $(#[$doc])*
                #[must_use]
                pub fn $setter(self, $field: $type) -> Self {
                    Self { $field: Some($field), ..self }
                }
            )*

            /// The unit with this change made.
            #[must_use]
            pub fn applied_to(&self, unit: Unit) -> Unit {
                Unit { body: self.body.clone().unwrap_or(unit.body), $($field: self.$field.unwrap_or(unit.$field)),* }
            }
        }
    };
}

setters! {
    /// A new position. In a simulation this is a teleport: it is no motion, and nothing is swept.
    at(position: Vec2);
    /// A new facing.
    with_facing(facing: Angle);
    /// A new velocity.
    with_velocity(velocity: Vec2);
    /// A new faction.
    with_faction(faction: Faction);
    /// A new set of tags, in place of the old.
    with_tags(tags: Tags);
    /// Kills or revives the unit.
    with_alive(alive: bool);
    /// Makes it invulnerable, or no longer so.
    with_invulnerable(invulnerable: bool);
    /// A new height.
    with_height(height: Height);
    /// A new value of the game's own.
    with_user(user: u64);
}

impl UnitChange {
    /// A change of nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new body.
    ///
    /// # Errors
    /// If the shape is a sector or a tapered capsule.
    pub fn with_shape(self, shape: Shape) -> Result<Self, Error> {
        Ok(Self { body: Some(Body::new(shape)?), ..self })
    }
}
