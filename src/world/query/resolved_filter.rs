//! A filter at work: with its caster and alliances looked up, it tests one unit after another.

use super::sources::Selection;
use crate::broad::TagTest;
use crate::id::UnitId;
use crate::world::{Faction, Filter, Height, Hot, Reason, Slot, Targets, World};

/// A filter with its caster and alliances looked up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResolvedFilter<'a> {
    filter: &'a Filter,
    /// A bit for each faction that can pass.
    pub(crate) factions: u64,
    /// The caster, if that cannot pass or if no other can.
    caster: Option<UnitId>,
    is_for_caster: bool,
    has_tags: bool,
    /// Whether it looks at heights or walls, or at other ids than that of a caster who cannot pass.
    is_detailed: bool,
}

impl Filter {
    /// A bit for each faction that can pass.
    #[inline(always)]
    pub(super) fn factions(&self, world: &World, of_caster: Option<Faction>) -> u64 {
        let Some(faction) = self.faction.or(of_caster) else {
            return if self.targets == Some(Targets::Allies) { 0 } else { u64::MAX };
        };
        // Not one match, which would be an indirect jump.
        if self.targets == Some(Targets::Allies) {
            world.allies_of(faction)
        } else if matches!(self.targets, None | Some(Targets::Enemies)) {
            !world.allies_of(faction)
        } else {
            u64::MAX
        }
    }

    #[inline(always)]
    fn sets_caster_apart(&self) -> bool {
        matches!(self.targets, Some(Targets::Allies | Targets::Caster | Targets::Others))
    }

    #[inline(always)]
    fn has_tags(&self) -> bool {
        (self.require_tags | self.exclude_tags | self.any_tags).to_bits() != 0
    }

    /// Whether it looks at heights or walls, or leaves out units by their ids.
    #[inline(always)]
    fn is_detailed(&self) -> bool {
        self.exclude.0.is_some() || self.height != Height::ANY || self.include_walls
    }

    /// Whether it passes just the [targets](Hot::is_target) of its [factions](Self::factions).
    #[inline(always)]
    pub(super) fn is_plain(&self, has_caster: bool) -> bool {
        !(self.has_tags()
            || self.is_detailed()
            || self.include_dead | self.include_invulnerable
            || has_caster && self.sets_caster_apart())
    }
}

impl<'a> ResolvedFilter<'a> {
    #[inline(always)]
    pub(crate) fn new(
        world: &World,
        filter: &'a Filter,
        caster: Option<UnitId>,
        caster_faction: Option<Faction>,
    ) -> Self {
        let (factions, has_tags) = (filter.factions(world, caster_faction), filter.has_tags());
        let caster = caster.filter(|_| filter.sets_caster_apart());
        let is_for_caster = filter.targets == Some(Targets::Caster);
        let is_detailed = is_for_caster | filter.is_detailed();
        Self { filter, factions, caster, is_for_caster, has_tags, is_detailed }
    }

    /// What it asks of a unit's tags, unless that is nothing.
    #[inline]
    fn tag_test(&self) -> Option<TagTest> {
        self.has_tags.then(|| TagTest {
            any: self.filter.any_tags.to_bits(),
            required: self.filter.require_tags.to_bits(),
            excluded: self.filter.exclude_tags.to_bits(),
            stops: 0,
        })
    }

    #[inline(always)]
    pub(in crate::world) fn selection(&self, world: &World) -> Selection {
        let (indexes, test) = (&world.store.indexes, self.tag_test());
        match self.filter.include_walls {
            true => indexes.select(self.factions | 1 << Faction::NONE.group(), test),
            false => indexes.select_targets(self.factions, test),
        }
    }

    /// Whether a unit passes.
    #[inline]
    pub(crate) fn admits(&self, world: &World, slot: Slot) -> bool {
        self.rejects(world, slot).is_none()
    }

    /// Whether a unit of its [selection](Self::selection) passes.
    #[inline(always)]
    pub(crate) fn admits_member(&self, world: &World, slot: Slot, hot: &Hot) -> bool {
        let is_plain = !self.is_detailed & (self.caster != Some(hot.id));
        if hot.is_target() & is_plain {
            self.tag_test().is_none_or(|test| test.passes(world.get(slot).tags().to_bits()))
        } else {
            self.admits(world, slot)
        }
    }

    /// The first rule that a unit fails.
    #[inline(never)]
    pub(crate) fn rejects(&self, world: &World, slot: Slot) -> Option<Reason> {
        let unit = world.get(slot);
        let filter = self.filter;
        let has_faction = unit.faction() != Faction::NONE;
        if !has_faction && !filter.include_walls {
            Some(Reason::Wall)
        } else if has_faction && self.factions & unit.faction().bit() == 0
            || (self.caster == Some(unit.id())) != self.is_for_caster
        {
            Some(Reason::Faction)
        } else if !unit.is_alive() && !filter.include_dead {
            Some(Reason::Dead)
        } else if unit.is_invulnerable() && !filter.include_invulnerable {
            Some(Reason::Invulnerable)
        } else if self.tag_test().is_some_and(|test| !test.passes(unit.tags().to_bits())) {
            Some(Reason::Tags)
        } else if filter.excluded_units().binary_search(&unit.id()).is_ok() {
            Some(Reason::Excluded)
        } else {
            (!unit.height().overlaps(filter.height)).then_some(Reason::Height)
        }
    }
}
