//! The versions of the rules, and every way in which they differ.
//!
//! The engine asks for a difference by its name, never for a version's number. What a later
//! version merely adds, such as an option, needs no difference: no older file uses it.

use crate::error::Error;

/// A version of the rules: of every bit that a world computes. A fix that changes a bit comes as a
/// new version, and the old ones stay, so that stored matches play as they were recorded.
///
/// A world gets the newest. A game that has shipped [pins](crate::World::with_rules) its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rules(u32);

impl Rules {
    /// Version 1.
    pub const V1: Self = Self(1);
    /// Version 2.
    pub const V2: Self = Self(2);
    /// Version 3.
    pub const V3: Self = Self(3);
    /// The newest version of this build, which is the default.
    pub const LATEST: Self = Self::V3;

    /// The number of the version.
    pub const fn get(self) -> u32 {
        self.0
    }
}

macro_rules! differences {
    ($($(#[$doc:meta])* $name:ident since $version:ident;)*) => {
        impl Rules {$(
            $(#[$doc])*
            #[inline]
            pub(crate) const fn $name(self) -> bool {
                self.0 >= Self::$version.0
            }
        )*}
    };
}

// docs/rules.md says what older rules do instead.
differences! {
    /// A chain or a `target_only` shot follows its target only while its filter admits that.
    drops_filtered_targets since V2;
    /// A chain that has hit, and then loses its target, looks for another.
    retargets_chains since V2;
    /// A shot flies straight while its target is inside its turning circle.
    avoids_orbits since V2;
    /// A caster is never one of its own shot's walls.
    spares_casters since V2;
    /// A wall stops only a shot that moves into it, and flush tiles count as one wall.
    lets_shots_graze since V2;
    /// The handler is asked about each blocker that a shot reaches.
    asks_about_blockers since V2;
    /// A wall between a caster and its muzzle stops the shot.
    checks_muzzles since V2;
    /// A swept shape grows during a tick, and not all at once before it.
    grows_within_ticks since V2;
    /// A task in world space goes on once its caster is despawned.
    outlives_casters since V2;
    /// `skip_separating` takes the gap at the start into account.
    separates_by_gap since V2;
    /// Two faces that start flush touch in the middle of their shared part.
    centres_faces since V2;
    /// A query or task without a height has its caster's, for walls.
    lends_heights since V3;
    /// A shot hits no unit behind what blocks it, and meets walls on its way even if it is not swept.
    seals_walls since V3;
    /// `bounces`, `blockers` and `returns` need no `blocked_by`, since any map may have walls.
    expects_walls since V3;
    /// A burst has its task's filter, but for the keys that it gives itself.
    bursts_inherit since V3;
    /// A shot that slows down bursts when its duration is over.
    lights_fuses since V3;
    /// A dead unit's velocity does not move it.
    stills_the_dead since V3;
    /// An attached task ends once its caster is dead.
    ends_with_casters since V3;
    /// An aura, or a task that repeats or grows, lasts until it is stopped. What lasts is swept.
    lasts_by_default since V3;
    /// A swept task that does not fly hits the units that it starts on in its order, not by id.
    orders_first_touches since V3;
    /// Such a task reaches a unit that has left cover by the end of the tick.
    waits_out_cover since V3;
    /// Events enter the checksum.
    sums_events since V3;
    /// A scene's grid gives walls even if it does not say `wall`.
    #[cfg_attr(not(feature = "scene"), expect(dead_code))]
    builds_walls since V3;
    /// A body slides in true contact, finds room on its own side of a fence, and is never left in a wall.
    keeps_units_out since V3;
    /// There is one crowd, in which enemies block and walkers steer. Any body can be in it.
    steers_crowds since V3;
}

impl TryFrom<u32> for Rules {
    type Error = Error;

    fn try_from(version: u32) -> Result<Self, Error> {
        let latest = Self::LATEST.0;
        if (1..=latest).contains(&version) {
            Ok(Self(version))
        } else {
            Err(Error::UnknownRules { version, latest })
        }
    }
}
