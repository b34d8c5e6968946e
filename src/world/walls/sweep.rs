//! A sweep query among walls: where it ends, and whom it reaches before that.

use alloc::vec::Vec;

use super::{Approach, Eye, Sight, Touching, WallFilter};
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Contact, Pair, Path};
use crate::shape::{Hull, PlacedShape, Shape, View};
use crate::world::{Cast, Hits, Moment, Motion, Query, Reason, Slot, TargetRadius};

/// A sweep, and the wall that ends it.
#[derive(Clone, Copy)]
pub(crate) struct WalledSweep<'a> {
    cast: &'a Cast<'a>,
    motion: Motion,
    moment: Moment<'a>,
    walls: WallFilter,
    rule: TargetRadius,
    blocker: Option<(Slot, Contact)>,
    /// Whether that is between the caster and the muzzle.
    is_stillborn: bool,
}

impl PlacedShape {
    /// Where a shot's way from its caster ends: its origin, if it holds that. A hollow one, such as
    /// a crescent, could otherwise begin beyond a wall that it never touches.
    #[inline]
    pub(crate) fn muzzle(&self) -> Vec2 {
        let origin = self.pose.position();
        origin
            + match self.form.view() {
                View::Sector(sector) => {
                    Vec2::new(sector.inner_radius, Fx::ZERO).rotate(self.pose.facing())
                }
                View::Convex(hull) if hull.points != [Vec2::ZERO] => {
                    let apart =
                        Pair::new(self, Hull::circle(Fx::ZERO), origin).separation(Vec2::ZERO);
                    apart.map_or(Vec2::ZERO, |apart| apart.normal * apart.gap.max(Fx::ZERO))
                }
                _ => Vec2::ZERO,
            }
    }
}

impl WallFilter {
    /// Gives each wall that a ray meets on its way from a caster to its muzzle.
    pub(crate) fn each_before_muzzle(
        &self,
        moment: Moment<'_>,
        from: Vec2,
        way: Vec2,
        mut visit: impl FnMut(Slot, Contact),
    ) {
        let (world, ray) = (moment.world, PlacedShape::new(&Shape::point(), Pose::at(from)));
        let path = Path { motion: way, body_motion: Vec2::ZERO, latest: Fx::ONE };
        self.each_along(world, (from, Fx::ZERO), way, |slot, _| {
            let pair = world.pair(&ray, world.hull(slot), moment.position(slot));
            let contact =
                pair.sweep(&path, world.wall_tolerance(slot)).contact(&path, false, world.rules);
            if let Some(met) =
                contact.filter(|at| at.time > Fx::ZERO || way.wide_dot(at.normal) < 0)
            {
                visit(slot, met);
            }
        });
    }
}

impl<'a> WalledSweep<'a> {
    pub(crate) fn new(
        (cast, motion): (&'a Cast<'a>, Motion),
        moment: Moment<'a>,
        (walls, eye): (WallFilter, Eye),
        rule: TargetRadius,
        around: &mut Vec<Touching>,
    ) -> Self {
        let from = if let Eye::Caster(caster) = eye { caster } else { cast.shape.pose.position() };
        let mut first = None;
        if !walls.is_empty() && cast.shape.muzzle() != from {
            walls.each_before_muzzle(moment, from, cast.shape.muzzle() - from, |slot, contact| {
                keep_first(moment, &mut first, (slot, contact));
            });
        }
        let blocker = first.map(|(slot, contact)| (slot, Contact { time: Fx::ZERO, ..contact }));
        let sweep =
            Self { cast, motion, moment, walls, rule, blocker, is_stillborn: first.is_some() };
        Self { blocker: blocker.or_else(|| sweep.first_wall(around)), ..sweep }
    }

    fn first_wall(&self, around: &mut Vec<Touching>) -> Option<(Slot, Contact)> {
        let (Self { cast, motion, moment, .. }, mut first) = (*self, None);
        let (world, disc) = (moment.world, cast.shape.bounding_circle(cast.shape.bounds()));
        let mut looked_at = None;
        self.walls.each_along(world, disc, motion.by, |slot, latest| {
            let path = Path { latest: *latest, ..motion.path(moment, slot) };
            let pair = world.pair(cast.shape, world.hull(slot), moment.position(slot));
            let is_moving = path.body_motion != Vec2::ZERO;
            let touch = pair.sweep(&path, world.wall_tolerance(slot));
            let Some(mut contact) = touch.contact(&path, is_moving, world.rules) else { return };
            if !is_moving {
                let mut shape = cast.shape.clone();
                shape.pose = Pose::new(self.origin_at(contact.time), shape.pose.facing());
                let approach =
                    Approach::new((moment, &[]), shape, motion.by, contact.time > Fx::ZERO);
                if looked_at.replace(contact.time) != Some(contact.time) {
                    approach.look_around(&self.walls, around);
                }
                let Some(impact) = approach.impact(slot, contact, around) else { return };
                contact.normal = impact.normal;
            }
            *latest = keep_first(moment, &mut first, (slot, contact));
        });
        first
    }

    fn origin_at(&self, time: Fx) -> Vec2 {
        self.cast.shape.pose.position() + self.motion.by * time
    }

    /// The contact with a unit that is its blocker, and that it may hit.
    pub(crate) fn hit_on_blocker(&self) -> Option<(Slot, Contact)> {
        self.blocker.filter(|&(slot, _)| self.cast.filter.admits(self.moment.world, slot))
    }

    /// The least gap to a unit on the way up to the wall that ends it, and that wall.
    pub(crate) fn gap_before_wall(&self, slot: Slot) -> Option<(Option<Fx>, Slot)> {
        let (wall, end) = self.blocker?;
        let way = self.motion.path(self.moment, slot).relative() * end.time;
        Some((self.cast.least(self.moment, slot, |pair| pair.closest_approach(way)), wall))
    }

    /// Why a contact at a time is no hit, and the wall that is the cause.
    pub(crate) fn obstacle(&self, slot: Slot, time: Fx) -> Option<(Reason, Slot)> {
        match self.blocker {
            Some((wall, end)) if self.is_stillborn || time > end.time => {
                Some((Reason::Blocked, wall))
            }
            Some((wall, _)) if wall == slot => None,
            _ => {
                let (moment, eye) = (self.moment, Eye::Trailing(self.origin_at(Fx::ZERO)));
                let sight = Sight::new(self.origin_at(time), WallFilter::NONE);
                let at = moment.position(slot) + self.motion.path(moment, slot).body_motion * time;
                let sight = sight.with_cover(moment, self.walls, eye, self.rule);
                sight.hidden_by(moment, slot, at).map(|wall| (Reason::Occluded, wall))
            }
        }
    }

    pub(crate) fn run(&self, query: &Query, hits: &mut Hits, mut trace: impl FnMut(usize)) {
        let (moment, latest) = (self.moment, self.blocker.map_or(Fx::ONE, |(_, end)| end.time));
        // Units in cover seldom use up the limit. If they do, it looks again without one.
        for limit in [query.limit, None] {
            hits.begin(query.order, limit);
            self.cast.run_until(moment, latest, hits, &mut trace);
            hits.finish();
            let found = hits.len();
            hits.found.retain(|hit| self.obstacle(hit.slot, hit.time()).is_none());
            if hits.len() == found || limit.is_none_or(|limit| found < limit as usize) {
                break;
            }
        }
        let square = |slot| (moment.position(slot) - self.origin_at(Fx::ZERO)).wide_square();
        if let Some((slot, contact)) = self.hit_on_blocker()
            && hits.slots().all(|hit| hit != slot)
        {
            hits.offer_contact(contact, square(slot), moment.world.get(slot).id(), slot);
        }
        hits.set_limit(query.limit);
        hits.finish();
        if let Some((slot, contact)) = self.blocker {
            hits.set_blocker(moment.world.get(slot).id(), contact, square(slot));
        }
    }
}

/// Keeps the earlier of two contacts, or that with the lower id, and gives its time.
fn keep_first(moment: Moment<'_>, first: &mut Option<(Slot, Contact)>, new: (Slot, Contact)) -> Fx {
    let key = |&(slot, contact): &(Slot, Contact)| (contact.time, moment.world.get(slot).id());
    first.insert(first.map_or(new, |old| core::cmp::min_by_key(old, new, key))).1.time
}
