//! Which units a query considers at all, before any geometry.

use alloc::sync::Arc;
use alloc::vec::Vec;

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

    /// Whom it is meant for.
    #[must_use]
    #[inline]
    pub fn with_targets(self, targets: Targets) -> Self {
        Self { targets: Some(targets), ..self }
    }

    /// The faction whose enemies or allies are meant, in place of the caster's.
    #[must_use]
    #[inline]
    pub fn with_faction(self, faction: Faction) -> Self {
        Self { faction: Some(faction), ..self }
    }

    /// Only units that have all of these tags.
    #[must_use]
    #[inline]
    pub fn with_required_tags(self, require_tags: Tags) -> Self {
        Self { require_tags, ..self }
    }

    /// Only units that have at least one of these tags. With none, it leaves out no unit.
    #[must_use]
    #[inline]
    pub fn with_any_tags(self, any_tags: Tags) -> Self {
        Self { any_tags, ..self }
    }

    /// No unit that has any of these tags.
    #[must_use]
    #[inline]
    pub fn with_excluded_tags(self, exclude_tags: Tags) -> Self {
        Self { exclude_tags, ..self }
    }

    /// None of these units, in place of any named before. It allocates.
    #[must_use]
    pub fn with_excluded_units(self, ids: impl IntoIterator<Item = UnitId>) -> Self {
        Self { exclude: ids.into_iter().collect(), ..self }
    }

    /// Whether dead units count too.
    #[must_use]
    #[inline]
    pub fn with_include_dead(self, include_dead: bool) -> Self {
        Self { include_dead, ..self }
    }

    /// Whether invulnerable units count too.
    #[must_use]
    #[inline]
    pub fn with_include_invulnerable(self, include_invulnerable: bool) -> Self {
        Self { include_invulnerable, ..self }
    }

    /// Only units that share a height with this interval.
    #[must_use]
    #[inline]
    pub fn with_height(self, height: Height) -> Self {
        Self { height, ..self }
    }

    /// See [`with_targets`](Self::with_targets). `None` is the default.
    pub const fn targets(&self) -> Option<Targets> {
        self.targets
    }

    /// The faction whose [enemies](Self::enemies_of) or [allies](Self::allies_of) are meant.
    pub const fn faction(&self) -> Option<Faction> {
        self.faction
    }

    /// See [`with_required_tags`](Self::with_required_tags).
    pub const fn required_tags(&self) -> Tags {
        self.require_tags
    }

    /// See [`with_any_tags`](Self::with_any_tags).
    pub const fn any_tags(&self) -> Tags {
        self.any_tags
    }

    /// See [`with_excluded_tags`](Self::with_excluded_tags).
    pub const fn excluded_tags(&self) -> Tags {
        self.exclude_tags
    }

    /// The ids of [`with_excluded_units`](Self::with_excluded_units), in order.
    #[inline]
    pub fn excluded_units(&self) -> &[UnitId] {
        self.exclude.0.as_deref().unwrap_or_default()
    }

    /// See [`with_include_dead`](Self::with_include_dead).
    pub const fn includes_dead(&self) -> bool {
        self.include_dead
    }

    /// See [`with_include_invulnerable`](Self::with_include_invulnerable).
    pub const fn includes_invulnerable(&self) -> bool {
        self.include_invulnerable
    }

    /// See [`with_height`](Self::with_height).
    pub const fn height(&self) -> Height {
        self.height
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
