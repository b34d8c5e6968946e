//! Which units a query considers at all, before any geometry.

use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::accessors::accessors;
use crate::error::{Error, require};
use crate::id::UnitId;
use crate::words::words;
use crate::world::{Faction, Height, Tags};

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
        Self { exclude: ids.into_iter().collect(), ..self }
    }

    accessors! {
        /// Only units that have all of these tags.
        with_required_tags(require_tags: Tags), required_tags;
        /// Only units that have at least one of these tags. With none, it leaves out no unit.
        with_any_tags(any_tags: Tags), any_tags;
        /// No unit that has any of these tags.
        with_excluded_tags(exclude_tags: Tags), excluded_tags;
        /// Whether dead units count too.
        with_include_dead(include_dead: bool), includes_dead;
        /// Whether invulnerable units count too.
        with_include_invulnerable(include_invulnerable: bool), includes_invulnerable;
        /// Only units that share a height with this interval.
        with_height(height: Height), height;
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
