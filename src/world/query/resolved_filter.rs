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

impl<'a> ResolvedFilter<'a> {
    #[inline(always)]
    pub(crate) fn new(
        world: &World,
        filter: &'a Filter,
        caster: Option<UnitId>,
        caster_faction: Option<Faction>,
    ) -> Self {
        let allies = filter.faction.or(caster_faction).map(|faction| world.allies_of(faction));
        let (factions, caster) = match (filter.targets, allies) {
            (Some(Targets::Enemies), _) | (None, Some(_)) => (!allies.unwrap_or(0), None),
            (Some(Targets::Allies), _) => (allies.unwrap_or(0), caster),
            (Some(Targets::Caster | Targets::Others), _) => (u64::MAX, caster),
            (Some(Targets::All), _) | (None, None) => (u64::MAX, None),
        };
        let is_for_caster = filter.targets == Some(Targets::Caster);
        let has_tags = (filter.require_tags | filter.exclude_tags | filter.any_tags).to_bits() != 0;
        let is_detailed = is_for_caster
            | filter.include_walls
            | filter.exclude.0.is_some()
            | (filter.height != Height::ANY);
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
