//! A change to some of a unit's fields.

use super::unit::Body;
use super::{Faction, Height, Memo, Stops, Tags, Unit};
use crate::accessors::accessors;
use crate::error::Error;
use crate::math::{Angle, Fx, Vec2};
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
    pub(crate) blocked_by: Option<Tags>,
    pub(crate) mass: Option<Fx>,
    pub(crate) wall: Option<Stops>,
    pub(crate) through_walls: Option<Tags>,
    pub(crate) holds: Option<bool>,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $setter:ident($field:ident: $type:ty);)*) => {
        impl UnitChange {
            accessors!(Some: $($(#[$doc])* $setter($field: $type), $field;)*);

            /// How many fields it changes.
            #[inline]
            pub(crate) fn count(&self) -> u8 {
                u8::from(self.body.is_some()) $(+ u8::from(self.$field.is_some()))*
            }

            /// The least change that makes `new` of `old`.
            pub fn between(old: &Unit, new: &Unit) -> Self {
                let mut change = Self {
                    body: (old.body != new.body).then(|| new.body.clone()),
                    $($field: (old.$field != new.$field).then_some(new.$field)),*
                };
                if change.faction_after(old) != new.faction {
                    change.faction = Some(new.faction);
                }
                change
            }

            /// The unit with this change made.
            #[must_use]
            pub fn applied_to(&self, unit: Unit) -> Unit {
                let faction = self.faction_after(&unit);
                let mut changed = Unit {
                    body: self.body.clone().unwrap_or(unit.body),
                    names_faction: Memo(unit.names_faction.0 || self.faction.is_some()),
                    $($field: self.$field.unwrap_or(unit.$field)),*
                };
                changed.faction = faction;
                changed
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
    /// New tags of the bodies that it cannot enter.
    with_blocked_by(blocked_by: Tags);
    /// A new mass, or with 0 none.
    with_mass(mass: Fx);
    /// What it stops from now on. [`Stops::NONE`] opens a door. A unit of a world keeps its faction.
    with_wall(wall: Stops);
    /// New tags of the walls that it passes.
    with_through_walls(through_walls: Tags);
    /// Makes it hold its position, or no longer.
    with_holds(holds: bool);
}

impl UnitChange {
    /// A change of nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new wall that names no faction has none.
    fn faction_after(&self, unit: &Unit) -> Faction {
        let is_new_wall = self.wall.is_some() && !unit.names_faction.0;
        self.faction.unwrap_or(if is_new_wall { Faction::NONE } else { unit.faction })
    }

    /// See [`with_shape`](Self::with_shape).
    pub fn shape(&self) -> Option<Shape> {
        self.body.as_ref().map(Body::to_shape)
    }

    /// A new body.
    ///
    /// # Errors
    /// If the shape is a sector or a tapered capsule.
    pub fn with_shape(self, shape: Shape) -> Result<Self, Error> {
        Ok(Self { body: Some(Body::new(shape)?), ..self })
    }
}
