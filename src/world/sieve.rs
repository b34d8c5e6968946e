//! A filter at work: with its caster and alliances looked up, it tests one unit after another.

use super::{Faction, Filter, Height, Hot, Reason, Slot, Tags, Targets, World};
use crate::broad::TagTest;
use crate::id::UnitId;

/// A filter with its caster and alliances looked up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sieve<'a> {
    filter: &'a Filter,
    /// A bit for each faction that can pass.
    pub(crate) factions: u64,
    caster: Option<UnitId>,
    targets: Targets,
    /// Whether it looks at more than factions and flags.
    is_detailed: bool,
}

impl<'a> Sieve<'a> {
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
        let has_tags = filter.require_tags | filter.exclude_tags | filter.any_tags != Tags::NONE;
        let is_detailed =
            minds_caster | has_tags | filter.exclude.0.is_some() | (filter.height != Height::ANY);
        Self { filter, factions, caster, targets, is_detailed }
    }

    /// What it asks of a unit's tags, unless that is plainly nothing.
    #[inline(always)]
    pub(super) fn tag_test(&self) -> Option<TagTest> {
        self.is_detailed.then(|| TagTest {
            any: self.filter.any_tags.to_bits(),
            required: self.filter.require_tags.to_bits(),
            excluded: self.filter.exclude_tags.to_bits(),
        })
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
        let has_one = filter.any_tags == Tags::NONE || cold.tags.intersects(filter.any_tags);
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
