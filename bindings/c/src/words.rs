//! The enums, as numbers.

use hitlock as rs;

use crate::status::Failure;

enums! {
    /// Which fields of a shape count.
    ShapeKind {
        /// The origin alone. Swept, it is a ray.
        HL_SHAPE_KIND_POINT = 0,
        /// It has a radius.
        HL_SHAPE_KIND_CIRCLE = 1,
        /// It has a radius and an arc, and may have an inner radius.
        HL_SHAPE_KIND_SECTOR = 2,
        /// It has half extents.
        HL_SHAPE_KIND_BOX = 3,
        /// It has two ends and a radius, and may have another radius at its second end.
        HL_SHAPE_KIND_CAPSULE = 4,
        /// It has points.
        HL_SHAPE_KIND_POLYGON = 5,
    }

    /// What a query takes each unit to be.
    TargetRadius {
        /// Its body.
        HL_TARGET_RADIUS_BODY = 0,
        /// Its position alone.
        HL_TARGET_RADIUS_CENTER = 1,
        /// A circle of the query's target size at its position, whatever its body.
        HL_TARGET_RADIUS_FIXED = 2,
        /// Its body together with such a circle.
        HL_TARGET_RADIUS_AT_LEAST = 3,
    }

    /// What a wall stops. Join them with `|`: water stops units, smoke sight, and glass units and shots.
    Stops {
        /// Nothing, like an open door.
        HL_STOPS_NONE = 0,
        /// Units slide along it, and a knockback ends at it.
        HL_STOPS_UNITS = 1,
        /// Projectiles and sweeps end at it, and areas do not reach behind it.
        HL_STOPS_SHOTS = 2,
        /// A nearest query, or a chain's next jump, chooses no unit behind it.
        HL_STOPS_SIGHT = 4,
        /// All three.
        HL_STOPS_ALL = 7,
    }

    /// What a handler makes of a strike.
    Decision {
        /// The hit lands.
        HL_DECISION_ACCEPT = 0,
        /// It is as if they had not touched. If they still touch at the next tick, the handler is asked again.
        HL_DECISION_DECLINE = 1,
        /// The hit lands and the unit is dead from now on, so later shots are not spent on it.
        HL_DECISION_KILL = 2,
        /// There is no hit, but the contact is spent, and a shot for that unit alone ends.
        HL_DECISION_DODGE = 3,
        /// The handler cannot go on. It is not asked again, and the whole step is taken back.
        HL_DECISION_FAIL = 4,
    }
}

/// The core's enums of words that results have, whose constants the generator reads from its source.
/// After `or` comes the name of 0, and the core's numbers are then one higher.
macro_rules! words {
    ($($name:ident of $core:ty $(: or $zero:ident)?,)*) => {
        $(
            #[repr(transparent)]
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct $name(pub u32);

            impl From<$core> for $name {
                fn from(word: $core) -> Self {
                    Self(u32::from(word.code()) + u32::from(!stringify!($($zero)?).is_empty()))
                }
            }

            impl From<Option<$core>> for $name {
                fn from(word: Option<$core>) -> Self {
                    word.map_or(Self(0), Self::from)
                }
            }
        )*
    };
}

words! {
    Level of rs::replay::Level: or Default,
    Part of rs::replay::Part,
    Stage of rs::Stage,
    Reason of rs::Reason: or None,
    Cause of rs::Cause: or None,
    EndReason of rs::EndReason: or None,
    ExitReason of rs::ExitReason: or None,
    Refusal of rs::Refusal: or None,
}

pub(crate) fn unknown(what: &str, number: u32) -> Failure {
    Failure::bad_argument(what, &format!("{number} is none of its values"))
}
