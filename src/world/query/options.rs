//! The choices that a query offers.

use crate::id::UnitId;
use crate::math::Fx;
use crate::words::words;

words! {
    /// What a query's offset and rotation are relative to.
    Space "space" {
        /// The caster's position and facing. The default with a caster.
        Caster = 0 "caster",
        /// The world. A caster then gives only its faction.
        World = 1 "world",
    }
}

impl Space {
    /// The one that was set, or else the default.
    #[inline]
    pub(crate) const fn of(set: Option<Self>, caster: Option<UnitId>) -> Self {
        match (set, caster) {
            (Some(space), _) => space,
            (None, Some(_)) => Self::Caster,
            (None, None) => Self::World,
        }
    }
}

words! {
    /// The order of hits, which applies before the limit. Ties go to the lower id.
    #[derive(Default)]
    Order "order" {
        /// By [`Hit::distance`](crate::Hit::distance), and for a sweep by the time of contact.
        #[default]
        Distance = 0 "distance",
        /// By id alone.
        Id = 1 "id",
    }
}

words! {
    /// Where a nearest query measures its distances from.
    #[derive(Default)]
    RangeFrom "from" {
        /// The query's origin.
        #[default]
        Origin = 0 "origin",
        /// The edge of its caster's body, as weapon ranges do.
        Body = 1 "body",
    }
}

/// What a query takes each unit to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetRadius {
    /// Its body.
    #[default]
    Body,
    /// Its position alone.
    Center,
    /// A circle of this radius at its position, whatever its body.
    Fixed(Fx),
    /// Its body together with a circle of this radius at its position.
    AtLeast(Fx),
}

/// A [`TargetRadius`], taken apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizing {
    pub(crate) has_body: bool,
    /// The circle at each unit's position.
    pub(crate) circle: Option<Fx>,
}

impl Sizing {
    pub(crate) const BODY: Self = Self { has_body: true, circle: None };

    /// The radius that it gives a round body,
    #[inline]
    pub(crate) fn round(self, radius: Fx) -> Fx {
        Fx::from_bits(self.body(radius).to_bits().max(self.circle.map_or(0, Fx::to_bits)))
    }

    /// and the same without its circle.
    #[inline]
    pub(crate) fn body(self, radius: Fx) -> Fx {
        Fx::from_bits(radius.to_bits() & -i64::from(self.has_body))
    }
}

impl TargetRadius {
    #[inline]
    pub(crate) const fn sizing(self) -> Sizing {
        // Not one match, which would be an indirect jump.
        let radius = match self {
            Self::Fixed(radius) | Self::AtLeast(radius) => radius,
            _ => Fx::ZERO,
        };
        let circle = if matches!(self, Self::Body) { None } else { Some(radius) };
        Sizing { has_body: matches!(self, Self::Body | Self::AtLeast(_)), circle }
    }
}
