//! Listing the targets and walls around a zone.

use super::{
    Caster, EDGE, FEWEST_CASTERS, Frame, Lists, MOST_LISTED, MOST_LISTED_EACH, MOST_RADIUS,
    MOST_RANGE, STEP_BITS, Wall, Walls, Zone, sight_walls,
};
use crate::math::{Fx, Vec2};
use crate::prefetch::prefetch_at;
use crate::shape::Bounds;
use crate::world::query::lanes::{DiscBuffer, Discs, extent};
use crate::world::query::nearest::own_reach;
use crate::world::{
    Height, Nearest, Order, Query, QueryKind, RangeFrom, ResolvedFilter, Slot, Space, Stops,
    Targets, World,
};

impl Lists {
    /// Lists what is around some casters of one zone, unless they had better search alone.
    #[inline(never)]
    pub(super) fn begin<'a>(
        &'a mut self,
        world: &'a World,
        query: &'a Query,
        casters: &[Caster],
    ) -> Option<Zone<'a>> {
        let QueryKind::Nearest { range } = query.kind else { return None };
        let is_simple = (query.limit, query.order, query.min_range)
            == (Some(1), Order::Distance, None)
            && (query.space(), query.offset) == (Space::Caster, Vec2::ZERO)
            && query.filter.targets != Some(Targets::Caster);
        if !is_simple || casters.len() < FEWEST_CASTERS {
            return None;
        }
        let (first, is_from_body) =
            (world.get(casters[0].slot), query.range_from == RangeFrom::Body);
        let bits = world.store.indexes.round.zone_bits(first.faction().group());
        let (at, shift) = (first.position(), bits - STEP_BITS);
        let middle = |at: Fx| at.to_bits() >> bits << bits | 1 << (bits - 1);
        let frame = Frame { middle: Vec2::from_bits(middle(at.x), middle(at.y)), shift };
        let area = frame.bounds(extent(casters.iter().map(|caster| caster.origin)));
        let (mut reach, mut are_round) = (Fx::ZERO, true);
        for caster in if is_from_body { casters } else { &[] } {
            let own = own_reach(world, caster.slot);
            (reach, are_round) = (reach.max(own.0), are_round & own.1);
        }
        if frame.steps(reach.max(world.tolerance)) >= MOST_RADIUS {
            return None;
        }
        let (range, most) = (range + world.tolerance, Fx::from_bits(MOST_RANGE << shift));
        let filter = ResolvedFilter::new(world, &query.filter, None, Some(first.faction()));
        let nearest =
            Nearest::new(frame.middle, range.min(most), filter, query.target_radius.sizing());
        let (room, wide) =
            (MOST_LISTED.min(MOST_LISTED_EACH * casters.len()), area.padded(nearest.range + reach));
        world.list_in((filter.selection(world), nearest.rule), wide, room, &mut self.candidates)?;
        let (targets, are_all_round) =
            list_targets(world, nearest, frame, &self.candidates, &mut self.targets)?;
        let extent = targets.extent();
        let lines = extent.map(|(centres, _)| frame.bounds(centres).union(area));
        let walls = sight_walls(world, query, Height::ANY);
        self.candidates.clear();
        if let Some(area) = lines.filter(|_| !walls.is_empty()) {
            let (among, selection) = walls.among().selected(world);
            world.list_in((selection, among.rule), area, room, &mut self.candidates)?;
            self.candidates.retain(|&slot| {
                world.body_bounds(slot).overlaps(area.padded(world.tolerance))
                    & walls.admits(world.get(slot))
            });
        }
        self.walls.set(world, &filter, frame, &self.candidates);
        Some(Zone {
            world,
            query,
            targets,
            walls: &self.walls,
            nearest,
            frame,
            range: frame.gap_steps(nearest.range + reach),
            is_whole: range <= most,
            are_round: are_round & are_all_round,
            least_radius: extent.unwrap_or_default().1,
            skips_caster: matches!(query.filter.targets, Some(Targets::Allies | Targets::Others)),
            is_from_body,
        })
    }
}

/// The candidates that a search admits around a zone, and whether its target radius makes them all
/// round. `None` if one is too large for the lanes.
#[inline(never)]
fn list_targets<'a>(
    world: &World,
    Nearest { filter, rule, .. }: Nearest<'_>,
    frame: Frame,
    candidates: &[Slot],
    buffer: &'a mut DiscBuffer,
) -> Option<(Discs<'a>, bool)> {
    let (units, mut are_round) = (&world.store.units.hot[..], true);
    let (targets, mut len) = (buffer.open(candidates.len()), 0);
    for (at, &slot) in candidates.iter().enumerate() {
        prefetch_at(units, candidates.get(at + 16).map_or(0, |&slot| slot as usize));
        let hot = &units[slot as usize];
        if !filter.admits_member(world, slot, hot) {
            continue;
        }
        let mut reach = hot.radius();
        if !hot.is_round() && rule.has_body {
            (reach, are_round) = own_reach(world, slot);
        }
        let ([x, y], radius) = (frame.offset(hot.position), frame.steps(rule.round(reach)));
        if radius >= MOST_RADIUS {
            return None;
        }
        if (x + EDGE) as u64 <= 2 * EDGE as u64 && (y + EDGE) as u64 <= 2 * EDGE as u64 {
            targets[len].set(slot, [x as i16, y as i16], radius as i16);
            len += 1;
        }
    }
    Some((buffer.close(len), are_round))
}

impl Walls {
    #[inline(never)]
    fn set(&mut self, world: &World, filter: &ResolvedFilter<'_>, frame: Frame, walls: &[Slot]) {
        self.list.clear();
        self.bounds.clear();
        // A segment in steps is within one step of the true one.
        let depth = world.tolerance + Fx::from_bits(3 << frame.shift);
        let corners =
            |bounds: Bounds| [bounds.min(), bounds.max()].map(|corner| frame.locate(corner));
        for &slot in walls {
            // A wall that can be a target does not hide itself, and smoke does not hide from all.
            let stops = world.get(slot).wall();
            let is_smoke = stops.intersects(Stops::SIGHT) && !stops.intersects(Stops::UNITS);
            let inner =
                world.inner_bounds(slot).filter(|_| !is_smoke && !filter.admits(world, slot));
            let core = inner.map_or([[1, 1], [0, 0]], |inner| {
                let by = Vec2::new(depth, depth);
                [inner.min() + by, inner.max() - by].map(|corner| frame.locate(corner))
            });
            let bounds = corners(world.body_bounds(slot).padded(depth));
            self.list.push(Wall { slot, bounds, core });
            self.bounds.push(bounds);
        }
    }
}
