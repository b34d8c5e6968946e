//! Which units a query considers at all, before any geometry.

use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::accessors::accessors;
use crate::error::{Error, require};
use crate::id::UnitId;
use crate::words::words;
use crate::world::{Faction, Height, Memo, Tags};

words! {
    /// Whom a query is meant for, as seen from its caster and faction.
    Targets "targets" {
        /// Units of factions that are not allied. The default with a caster or a faction.
        Enemies = 1 "enemies",
        /// Units of the same and of allied factions, without the caster.
        Allies = 2 "allies",
        /// The caster alone: `self` in scene files.
        Caster = 3 "self",
        /// Everyone but the caster.
        Others = 4 "others",
        /// Everyone. The default without a caster or a faction.
        All = 5 "all",
    }
}

/// Sorted, distinct and not empty. Shared, so that cloning a filter never allocates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct IdSet(pub(crate) Option<Arc<[UnitId]>>);

impl FromIterator<UnitId> for IdSet {
    fn from_iter<I: IntoIterator<Item = UnitId>>(ids: I) -> Self {
        let mut ids: Vec<UnitId> = ids.into_iter().collect();
        ids.sort_unstable();
        ids.dedup();
        Self((!ids.is_empty()).then(|| ids.into()))
    }
}

/// Which units a query considers. By default: the living, vulnerable enemies of its caster, or
/// all living, vulnerable units if it has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub(crate) targets: Option<Targets>,
    pub(crate) faction: Option<Faction>,
    pub(crate) require_tags: Tags,
    pub(crate) exclude_tags: Tags,
    pub(crate) any_tags: Tags,
    pub(crate) exclude: IdSet,
    pub(crate) include_dead: bool,
    pub(crate) include_invulnerable: bool,
    pub(crate) height: Height,
    pub(crate) include_walls: bool,
    /// A bit for each key that was set, by its row in the [table](crate::fields).
    pub(crate) given: Memo<u32>,
}

/// A row is as for [`accessors`], with the key's row in the table.
macro_rules! keys {
    ($($(#[$doc:meta])* $setter:ident($field:ident: $type:ty), $getter:ident = $row:literal;)*) => {
        $(
            $(#[$doc])*
            #[must_use]
            #[inline]
            pub const fn $setter(mut self, $field: $type) -> Self {
                self.$field = $field;
                self.given.0 |= 1 << $row;
                self
            }

            #[doc = concat!("See [`", stringify!($setter), "`](Self::", stringify!($setter), ").")]
            #[inline]
            pub const fn $getter(&self) -> $type {
                self.$field
            }
        )*

        /// This filter with another's value for each key that it leaves at the default, but for the
        /// rows of `resets`.
        pub(crate) fn or(&self, other: &Self, resets: u32) -> Self {
            let is_given = |row: u32, is_set: bool| is_set || resets >> row & 1 == 1;
            let plain = Self::new();
            let exclude = if is_given(0, self.exclude.0.is_some()) { self } else { other }.exclude.clone();
            Self {
                exclude,
                targets: self.targets.or(other.targets),
                faction: self.faction.or(other.faction),
                $($field: if is_given($row, self.$field != plain.$field) { self.$field } else { other.$field },)*
                given: Memo(0),
            }
        }
    };
}

impl Filter {
    /// The default filter.
    #[inline]
    pub const fn new() -> Self {
        Self {
            targets: None,
            faction: None,
            require_tags: Tags::NONE,
            exclude_tags: Tags::NONE,
            any_tags: Tags::NONE,
            exclude: IdSet(None),
            include_dead: false,
            include_invulnerable: false,
            height: Height::ANY,
            include_walls: false,
            given: Memo(0),
        }
    }

    /// The enemies of a faction, in place of the caster's. Other [targets](Self::with_targets) are
    /// then seen from that faction too.
    pub const fn enemies_of(faction: Faction) -> Self {
        let mut filter = Self::new();
        filter.faction = Some(faction);
        filter
    }

    /// The units of a faction and of its allies, but for the caster.
    pub fn allies_of(faction: Faction) -> Self {
        Self::enemies_of(faction).with_targets(Targets::Allies)
    }

    /// None of these units, in place of any named before. It allocates.
    #[must_use]
    pub fn with_excluded_units(self, ids: impl IntoIterator<Item = UnitId>) -> Self {
        Self { exclude: ids.into_iter().collect(), given: Memo(self.given.0 | 1), ..self }
    }

    keys! {
        /// Only units that have all of these tags.
        with_required_tags(require_tags: Tags), required_tags = 3;
        /// Only units that have at least one of these tags. With none, it leaves out no unit.
        with_any_tags(any_tags: Tags), any_tags = 8;
        /// No unit that has any of these tags.
        with_excluded_tags(exclude_tags: Tags), excluded_tags = 4;
        /// Whether dead units count too.
        with_include_dead(include_dead: bool), includes_dead = 5;
        /// Whether invulnerable units count too.
        with_include_invulnerable(include_invulnerable: bool), includes_invulnerable = 6;
        /// Only units that share a height with this interval. Only walls that do stop it; without
        /// one, those that share its caster's height.
        with_height(height: Height), height = 7;
        /// Whether walls without a faction count too.
        with_include_walls(include_walls: bool), includes_walls = 9;
    }

    accessors! {
        Some:
        /// Whom it is meant for.
        with_targets(targets: Targets), targets;
    }

    /// The faction whose [enemies](Self::enemies_of) or [allies](Self::allies_of) are meant.
    pub const fn faction(&self) -> Option<Faction> {
        self.faction
    }

    /// The ids of [`with_excluded_units`](Self::with_excluded_units), in order.
    #[inline]
    pub fn excluded_units(&self) -> &[UnitId] {
        self.exclude.0.as_deref().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn check(&self, has_caster: bool) -> Result<(), Error> {
        match self.targets {
            Some(Targets::Enemies | Targets::Allies) => require(
                has_caster || self.faction.is_some(),
                "targets",
                "enemies and allies need a caster or a faction",
            ),
            Some(Targets::Caster) => {
                require(has_caster, "targets", "targeting the caster needs a caster")
            }
            _ => Ok(()),
        }
    }
}
