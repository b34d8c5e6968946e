//! Picking each caster's nearest target in sight from the lists.

use wide::i16x32;

use super::{BATCH, Caster, Glance, MARGIN, Sighting, Wall, Walls, Zone, sight_walls};
use crate::broad::ones;
use crate::math::Fx;
use crate::prefetch::prefetch_at;
use crate::world::query::lanes::{Choice, Discs, View, crosses};
use crate::world::query::nearest::{are_within, own_reach};
use crate::world::{Nearest, Slot};

impl Zone<'_> {
    /// Measures a view for each of a batch of casters. Each stage is a loop of its own, without a
    /// branch on what the lanes find, so that the processor works on several casters at once. Only
    /// the casters that have rivals are then [settled](Self::settle) one by one.
    #[inline(never)]
    pub(super) fn glance(
        &self,
        casters: &[Caster],
        discs: &Discs<'_>,
        squares: &mut [i16x32],
        glances: &mut [Glance; BATCH],
    ) {
        let glances = &mut glances[..casters.len()];
        // Most lists are short, and the loops over those unroll.
        match discs.vectors() {
            1 => self.choose(casters, &discs.of_vectors(1), squares, glances),
            2 => self.choose(casters, &discs.of_vectors(2), squares, glances),
            3 => self.choose(casters, &discs.of_vectors(3), squares, glances),
            len => self.choose(casters, &discs.of_vectors(len), squares, glances),
        }
        for (caster, glance) in casters.iter().zip(glances) {
            prefetch_at(&self.world.store.units.hot, caster.slot as usize);
            let target = &discs.list[usize::from(glance.choice.index)];
            prefetch_at(&self.world.store.units.hot, target.slot() as usize);
            let way = [caster.origin, target.centre()];
            glance.is_plain =
                (glance.choice.count == 1) & self.are_round & !self.walls.bounds.meets(way);
        }
    }

    #[inline(always)]
    fn choose(
        &self,
        casters: &[Caster],
        discs: &Discs<'_>,
        squares: &mut [i16x32],
        glances: &mut [Glance],
    ) {
        for ((caster, glance), mut view) in
            casters.iter().zip(&mut *glances).zip(discs.views(squares))
        {
            glance.gap = self.gap(view.measure(caster.origin));
        }
        if self.skips_caster {
            for ((&caster, glance), mut view) in
                casters.iter().zip(&mut *glances).zip(discs.views(squares))
            {
                view.drop_own(caster.slot);
                glance.gap = self.gap(view.distance());
            }
        }
        let mut contested = 0;
        for (at, (glance, view)) in glances.iter_mut().zip(discs.views(squares)).enumerate() {
            glance.choice = view.choose(glance.gap);
            contested |= u64::from((glance.choice.count > 1) & self.are_round) << at;
        }
        for at in ones(contested) {
            let (view, glance) = (discs.view(squares, at), &mut glances[at]);
            (glance.gap, glance.choice) = self.settle(casters[at], &view, glance.gap);
        }
    }

    /// Narrows the gap and the choice among round rivals. [`gap`](Self::gap) takes each to be as small as the least.
    #[inline(always)]
    fn settle(&self, caster: Caster, view: &View<'_>, gap: i16) -> (i16, Choice) {
        let (least, index, lead) = view.nearest_edge(caster.origin, gap);
        let count = 1 + u16::from(lead < 2 * i32::from(MARGIN));
        (gap.min((least + MARGIN).max(0)), Choice { count, index })
    }

    /// By a view's [distance](View::distance), the steps within which the edge of the nearest target is, if it is in range.
    #[inline(always)]
    fn gap(&self, distance: i16) -> i16 {
        let gap = (distance - self.least_radius + MARGIN).max(0).min(self.range);
        if self.are_round { gap } else { self.range }
    }

    /// What [`own_reach`] gives, if distances are from the caster's body.
    #[inline(always)]
    fn own(&self, caster: Caster) -> (Fx, bool) {
        if self.is_from_body { own_reach(self.world, caster.slot) } else { (Fx::ZERO, true) }
    }

    /// A round target, if it is in range. Its distance takes no root.
    #[inline(always)]
    pub(super) fn sighting(&self, caster: Caster, slot: Slot) -> Option<Sighting> {
        let units = &self.world.store.units.hot[..];
        let (from, target) = (&units[caster.slot as usize], &units[slot as usize]);
        let square = (target.position - from.position).wide_square();
        let radii = self.nearest.rule.round(target.radius()) + self.own(caster).0;
        are_within(square, radii, self.nearest.range).then_some(Sighting { slot, square, radii })
    }

    #[inline(never)]
    pub(super) fn nearest_in_sight(
        &self,
        caster: Caster,
        view: &mut View<'_>,
        Glance { mut gap, mut choice, .. }: Glance,
    ) -> Option<Sighting> {
        let Walls { list, bounds } = self.walls;
        loop {
            let (index, found) = match choice.count {
                0 => return None,
                1 if self.are_round => (choice.index.into(), None),
                _ => self
                    .nearest_of_rivals(caster, view, gap)
                    .map(|(index, it)| (index, Some(it)))?,
            };
            let target = &view.discs.list[index];
            let way = [caster.origin, target.centre()];
            let hides = |at: usize| {
                let Wall { slot, bounds, core } = list[at];
                let is_sure = || crosses(way, core) & !crosses([caster.origin; 2], bounds);
                crosses(way, bounds) && self.hides(slot, [caster.slot, target.slot()], is_sure())
            };
            let Some(wall) = bounds.find(way, hides) else {
                return found.or_else(|| self.sighting(caster, target.slot()));
            };
            view.drop_one(index);
            gap = self.gap(view.drop_shadow(caster.origin, list[wall].core));
            choice = view.choose(gap);
            if choice.count > 1 && self.are_round {
                (gap, choice) = self.settle(caster, view, gap);
            }
        }
    }

    /// The nearest of those within a gap, and its index.
    #[inline(always)]
    fn nearest_of_rivals(
        &self,
        caster: Caster,
        view: &View<'_>,
        mut gap: i16,
    ) -> Option<(usize, Sighting)> {
        let (world, own, discs) = (self.world, self.own(caster), view.discs.list);
        let from = self.is_from_body.then_some(caster.slot);
        let nearest = Nearest { origin: world.get(caster.slot).position(), from, ..self.nearest };
        let (mut range, mut best, mut first) = (nearest.range, None, None);
        let mut offer = |index: usize, range: &mut Fx| {
            let slot = discs[index].slot();
            if let Some((key, gap)) = nearest.within(&world.now(), slot, own, *range) {
                let found = (key, world.get(slot).id(), index);
                best = Some(best.map_or(found, |best| found.min(best)));
                // Round rivals are all about as near, and their roots need not wait for each other.
                if !self.are_round {
                    *range = gap;
                }
            }
        };
        if !self.are_round {
            // The nearest centre shrinks the range at once, and spares most others their exact tests.
            first = view.nearest().inspect(|&first| offer(first, &mut range));
            gap = self.frame.gap_steps(range + own.0);
        }
        view.each_within(gap, |index| {
            if Some(index) != first {
                offer(index, &mut range);
            }
        });
        let (square, _, index) = best?;
        Some((index, Sighting { slot: discs[index].slot(), square, radii: Fx::ZERO }))
    }

    /// `is_between` says that the wall is known to stand between them.
    #[inline(always)]
    fn hides(&self, wall: Slot, [caster, target]: [Slot; 2], is_between: bool) -> bool {
        let (world, unit) = (self.world, self.world.get(caster));
        let way = || [unit.position(), world.get(target).position()];
        (is_between || wall != target && world.now().is_between(way(), wall)) && {
            let mut walls = sight_walls(world, self.query, unit.height());
            walls.spared = Some(unit.id());
            walls.admits(world.get(wall)) && !walls.is_inner_smoke(world.now(), way(), wall)
        }
    }
}
