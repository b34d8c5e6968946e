//! What is fixed for the life of a world.

use crate::accessors::accessors;
use crate::error::{Error, check_size, check_vector, require};
use crate::math::{Fx, Vec2};
use crate::rules::Rules;
use crate::shape::Bounds;

/// The settings of a [`World`](crate::World).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub(crate) tolerance: Fx,
    pub(crate) rules: Rules,
    pub(crate) cell_size: Option<Fx>,
    pub(crate) bounds: Option<Bounds>,
}

impl Settings {
    /// The defaults: a tolerance of 2^-20, the newest rules, an automatic cell size and no bounds.
    pub const fn new() -> Self {
        Self {
            tolerance: Fx::from_bits(1 << 12),
            rules: Rules::LATEST,
            cell_size: None,
            bounds: None,
        }
    }

    accessors! {
        /// The largest gap that counts as a hit. It may be 0. The default is there because typed
        /// decimals are rounded: 0.2 + 0.4 is one ULP short of 0.6, yet such circles should touch.
        with_tolerance(tolerance: Fx), tolerance;
        /// Pins a version of the rules, for a game that has shipped.
        with_rules(rules: Rules), rules;
    }

    accessors! {
        Some:
        /// A hint for the spatial index, which otherwise follows the density of the units.
        /// It can change speed, never a result, and it is not stored.
        with_cell_size(cell_size: Fx), cell_size;
    }

    /// The map, from its least corner to its greatest. No motion, and no search for room, takes a
    /// unit's position out of it.
    #[must_use]
    pub const fn with_bounds(mut self, min: Vec2, max: Vec2) -> Self {
        self.bounds = Some(Bounds::between(min, max));
        self
    }

    /// See [`with_bounds`](Self::with_bounds).
    pub const fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some((min, max)) = self.bounds.map(|bounds| (bounds.min(), bounds.max())) {
            check_vector("bounds", min).and(check_vector("bounds", max))?;
            let why = "give the least corner first, and then one with a greater x and y";
            require(min.x < max.x && min.y < max.y, "bounds", why)?;
        }
        check_size("tolerance", self.tolerance)?;
        check_size("cell_size", self.cell_size.unwrap_or_default())?;
        require(
            self.cell_size != Some(Fx::ZERO),
            "cell_size",
            "use a size above 0, or leave it out",
        )
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}
