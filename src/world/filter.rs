//! Which units a query considers at all, before any geometry.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Faction, Height, Hot, Reason, Slot, Tags, World};
use crate::error::{Error, require};
use crate::id::UnitId;

/// Whom a query is meant for, as seen from its caster and faction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Targets {
    /// Units of factions that are not allied. The default with a caster or a faction.
    Enemies,
    /// Units of the same and of allied factions, without the caster.
    Allies,
    /// The caster alone: `self` in scene files.
    Caster,
    /// Everyone but the caster.
    Others,
    /// Everyone. The default without a caster or a faction.
    All,
}

/// Which units a query considers. By default: the living, vulnerable enemies of its caster, or
/// all living, vulnerable units if it has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub(crate) targets: Option<Targets>,
    pub(crate) faction: Option<Faction>,
    pub(crate) require_tags: Tags,
    pub(crate) exclude_tags: Tags,
    /// Sorted, distinct and not empty. Shared, so that cloning a filter never allocates.
    exclude: Option<Arc<[UnitId]>>,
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
            exclude: None,
            include_dead: false,
            include_invulnerable: false,
            height: Height::ANY,
        }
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

    /// No unit that has any of these tags.
    #[must_use]
    #[inline]
    pub fn with_excluded_tags(self, exclude_tags: Tags) -> Self {
        Self { exclude_tags, ..self }
    }

    /// None of these units, in place of any named before. It allocates.
    #[must_use]
    pub fn with_excluded_units(self, ids: impl IntoIterator<Item = UnitId>) -> Self {
        let mut ids: Vec<UnitId> = ids.into_iter().collect();
        ids.sort_unstable();
        ids.dedup();
        Self { exclude: (!ids.is_empty()).then(|| ids.into()), ..self }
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

    /// See [`with_faction`](Self::with_faction).
    pub const fn faction(&self) -> Option<Faction> {
        self.faction
    }

    /// See [`with_required_tags`](Self::with_required_tags).
    pub const fn required_tags(&self) -> Tags {
        self.require_tags
    }

    /// See [`with_excluded_tags`](Self::with_excluded_tags).
    pub const fn excluded_tags(&self) -> Tags {
        self.exclude_tags
    }

    /// The ids of [`with_excluded_units`](Self::with_excluded_units), in order.
    #[inline]
    pub fn excluded_units(&self) -> &[UnitId] {
        self.exclude.as_deref().unwrap_or_default()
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

    #[inline(always)]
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

/// A filter with its caster and alliances looked up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen<'a> {
    filter: &'a Filter,
    /// A bit for each faction that can pass.
    pub(crate) factions: u64,
    caster: Option<UnitId>,
    targets: Targets,
    /// If there are any, a unit needs one of them.
    any_of: Tags,
    /// Whether it looks at more than factions and flags.
    is_detailed: bool,
}

impl<'a> Screen<'a> {
    #[inline(always)]
    pub(crate) fn new(
        world: &World,
        filter: &'a Filter,
        caster: Option<UnitId>,
        caster_faction: Option<Faction>,
    ) -> Self {
        let allies = filter
            .faction
            .or(caster_faction)
            .map(|faction| world.allies[usize::from(faction.get()) % 64]);
        let targets = filter.targets.unwrap_or(if allies.is_some() {
            Targets::Enemies
        } else {
            Targets::All
        });
        let (factions, minds_caster) = match targets {
            Targets::Enemies => (!allies.unwrap_or(0), false),
            Targets::Allies => (allies.unwrap_or(0), caster.is_some()),
            Targets::Caster | Targets::Others => (u64::MAX, true),
            Targets::All => (u64::MAX, false),
        };
        let has_tags = filter.require_tags | filter.exclude_tags != Tags::NONE;
        let is_detailed =
            minds_caster | has_tags | filter.exclude.is_some() | (filter.height != Height::ANY);
        Self { filter, factions, caster, targets, any_of: Tags::NONE, is_detailed }
    }

    pub(crate) const fn with_any_of(self, any_of: Tags) -> Self {
        Self { any_of, is_detailed: true, ..self }
    }

    /// Whether a unit of one of its factions passes. Most do, without a look at the rules.
    #[inline(always)]
    pub(crate) fn passes(&self, world: &World, slot: Slot, hot: &Hot) -> bool {
        (hot.is_alive() & !hot.is_invulnerable() & !self.is_detailed)
            || self.rejects(world, slot).is_none()
    }

    /// The first rule that a unit fails.
    #[inline(never)]
    pub(crate) fn rejects(&self, world: &World, slot: Slot) -> Option<Reason> {
        let hot = &world.store.hot[slot as usize];
        if self.factions & world.store.cold[slot as usize].faction.bit() == 0
            || self.is_detailed && self.rejects_as_caster(hot.id)
        {
            Some(Reason::Faction)
        } else if !hot.is_alive() && !self.filter.include_dead {
            Some(Reason::Dead)
        } else if hot.is_invulnerable() && !self.filter.include_invulnerable {
            Some(Reason::Invulnerable)
        } else if self.is_detailed {
            self.rejects_in_detail(world, slot)
        } else {
            None
        }
    }

    #[inline]
    fn rejects_as_caster(&self, id: UnitId) -> bool {
        match self.targets {
            Targets::Allies | Targets::Others => self.caster == Some(id),
            Targets::Caster => self.caster != Some(id),
            Targets::Enemies | Targets::All => false,
        }
    }

    fn rejects_in_detail(&self, world: &World, slot: Slot) -> Option<Reason> {
        let (filter, cold) = (self.filter, &world.store.cold[slot as usize]);
        let has_one = self.any_of == Tags::NONE || cold.tags.intersects(self.any_of);
        if !has_one
            || !cold.tags.contains(filter.require_tags)
            || cold.tags.intersects(filter.exclude_tags)
        {
            Some(Reason::Tags)
        } else if filter.excluded_units().binary_search(&world.store.hot[slot as usize].id).is_ok()
        {
            Some(Reason::Excluded)
        } else {
            (!cold.height.overlaps(filter.height)).then_some(Reason::Height)
        }
    }
}
