//! The funnels of many queries of one world, without a look at each unit in their bounds.
//!
//! A `nearest` query across the map tests a few units, but its funnel counts all of them. So the
//! units that no filter can tell apart, but by id, share a k-d tree, whose branches count as wholes.

use std::collections::{BTreeMap, BTreeSet};

use crate::debug::prelude::*;
use crate::world::{Plan, ResolvedFilter, Slot};
use crate::{Bounds, Error, Funnel, Hits, Query, World};

/// With more kinds of unit than this, going over their trees could cost more than it saves.
const MOST_TREES: usize = 1024;

/// Gives the numbers of [`World::query_traced`], but for `visited`.
#[derive(Debug)]
pub struct Funnels<'a> {
    world: &'a World,
    trees: Option<Vec<Node>>,
    /// How many nodes and units it has looked at.
    pub work: usize,
}

#[derive(Debug)]
struct Node {
    count: usize,
    /// One of its units.
    slot: Slot,
    /// Around its units' positions and bodies, all along their velocities.
    bounds: Bounds,
    halves: Option<Box<[Node; 2]>>,
}

impl Node {
    fn new(world: &World, slots: &mut [Slot]) -> Self {
        let (count, slot) = (slots.len(), slots[0]);
        let around = |&slot: &Slot| {
            let unit = world.get(slot);
            let position = Bounds::between(unit.position(), unit.position());
            world.body_bounds(slot).union(position).swept(unit.velocity())
        };
        let bounds = slots.iter().map(around).fold(around(&slot), Bounds::union);
        let halves = (count > 1).then(|| {
            let size = bounds.max() - bounds.min();
            slots.select_nth_unstable_by_key(count / 2, |&slot| {
                let position = world.get(slot).position();
                if size.x > size.y { position.x } else { position.y }
            });
            let halves: [_; 2] = slots.split_at_mut(count / 2).into();
            Box::new(halves.map(|half| Self::new(world, half)))
        });
        Self { count, slot, bounds, halves }
    }
}

impl<'a> Funnels<'a> {
    /// Sorts the units into their trees.
    pub fn new(world: &'a World) -> Self {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for slot in world.slots() {
            let unit = world.get(slot);
            let flags = (unit.is_alive(), unit.is_invulnerable(), unit.wall().to_bits());
            let kind = (unit.faction(), unit.tags().to_bits(), unit.height().ends(), flags);
            kinds.entry(kind).or_default().push(slot);
        }
        let is_few = kinds.len() <= MOST_TREES;
        let trees = kinds.values_mut().map(|slots| Node::new(world, slots));
        Self { world, trees: is_few.then(|| trees.collect()), work: 0 }
    }

    /// Runs a query, and gives its funnel.
    ///
    /// # Errors
    /// As for [`World::query`].
    pub fn query(&mut self, query: &Query, hits: &mut Hits) -> Result<Funnel, Error> {
        let (world, work) = (self.world, &mut self.work);
        let Some(trees) = &self.trees else {
            return world.query_traced(query, hits).inspect(|funnel| *work += funnel.broad());
        };
        world.query(query, hits)?;
        let mut funnel = Funnel { scene: world.len(), hit: hits.len(), ..Funnel::default() };
        let faction = query.caster.and_then(|id| world.unit(id)).map(|unit| unit.faction());
        let without_ids = query.filter.clone().with_excluded_units([]);
        let by_kind = ResolvedFilter::new(world, &without_ids, None, faction);
        world.now().with_plan(query, None, |plan, _| {
            let Some(area) = plan.bounds(world) else { return funnel };
            let margin = query.target_radius.sizing().circle.unwrap_or_default() + world.tolerance;
            let counter = Counter { world, plan, area, reach: area.padded(margin) };
            for tree in trees {
                let count = counter.count(tree, work);
                funnel.broad += count;
                funnel.filtered += if by_kind.admits(world, tree.slot) { count } else { 0 };
            }
            // Those that the filter names need not fare as their kind does.
            let named =
                BTreeSet::from_iter(query.filter.excluded_units().iter().chain(&query.caster));
            for slot in
                named.into_iter().filter_map(|&id| world.find(id)).filter(|&slot| counter.has(slot))
            {
                funnel.filtered += usize::from(plan.filter().admits(world, slot));
                funnel.filtered -= usize::from(by_kind.admits(world, slot));
            }
            funnel
        })
    }
}

/// Counts the units whose bounds overlap those of a query.
struct Counter<'a> {
    world: &'a World,
    plan: &'a Plan<'a>,
    area: Bounds,
    /// The area, widened by all that the query adds to a unit's size.
    reach: Bounds,
}

impl Counter<'_> {
    fn has(&self, slot: Slot) -> bool {
        self.plan.unit_bounds(self.world.now(), slot).overlaps(self.area)
    }

    fn count(&self, node: &Node, work: &mut usize) -> usize {
        *work += 1;
        match &node.halves {
            _ if !self.reach.overlaps(node.bounds) => 0,
            _ if self.area.union(node.bounds) == self.area => node.count,
            Some(halves) => halves.iter().map(|half| self.count(half, work)).sum(),
            None => self.has(node.slot).into(),
        }
    }
}
