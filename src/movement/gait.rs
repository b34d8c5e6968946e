//! What a simulation remembers of how a unit moves: its order, and how far it has got with it.

use alloc::boxed::Box;
use alloc::sync::Arc;

use twox_hash::XxHash3_64;

use crate::error::{Error, check_count, check_size, check_vector};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};

/// The points that a walk goes by. Snapshots share them, and most walks have none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Waypoints(Option<Arc<(u64, Box<[Vec2]>)>>);

impl Waypoints {
    pub(crate) fn new(points: &[Vec2]) -> Self {
        let chain = |before: u64, point: &Vec2| {
            let words = [before as i64, point.x.to_bits(), point.y.to_bits()];
            XxHash3_64::oneshot(words.map(i64::to_le_bytes).as_flattened())
        };
        Self((!points.is_empty()).then(|| Arc::new((points.iter().fold(0, chain), points.into()))))
    }

    /// For the checksum, which would otherwise read them all in each tick.
    #[inline]
    pub(crate) fn digest(&self) -> u64 {
        self.0.as_ref().map_or(0, |shared| shared.0)
    }

    #[inline]
    pub(crate) fn points(&self) -> &[Vec2] {
        self.0.as_ref().map_or(&[], |shared| &shared.1)
    }
}

/// A `walk_to`, as it was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Route {
    pub(crate) goal: Vec2,
    pub(crate) speed: Fx,
    pub(crate) via: Waypoints,
}

impl Route {
    pub(crate) fn check(&self) -> Result<(), Error> {
        check_vector("position", self.goal)?;
        check_size("speed", self.speed)?;
        check_count("via", self.via.points().len(), WalkOrder::MAX_WAYPOINTS)?;
        self.via.points().iter().try_for_each(|&point| check_vector("via", point))
    }
}

/// One unit's memory. A unit has none unless it has a route or stands in a squeeze.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gait {
    pub(crate) id: UnitId,
    pub(crate) route: Option<Route>,
    /// How many waypoints are behind it.
    pub(crate) passed: u32,
    /// How many of those it never goes back to, since it has been there.
    pub(crate) reached: u32,
    pub(crate) has_arrived: bool,
    /// From -1, square to the left of its way, to 1, square to the right.
    pub(crate) turn: Fx,
    /// How much farther from its goal it is content to arrive.
    pub(crate) slack: Fx,
    /// The last motion of a unit that stands in a squeeze, which it goes on with.
    pub(crate) coast: Vec2,
    /// How often it has set off or turned back in that squeeze. For a walker, 1 if it has stalled.
    pub(crate) restless: u32,
}

impl Gait {
    pub(crate) const MOST_RESTLESS: u32 = 1 << 15;

    pub(crate) const fn new(id: UnitId, route: Option<Route>) -> Self {
        let (turn, slack, coast) = (Fx::ZERO, Fx::ZERO, Vec2::ZERO);
        Self {
            id,
            route,
            passed: 0,
            reached: 0,
            has_arrived: false,
            turn,
            slack,
            coast,
            restless: 0,
        }
    }

    /// Whether it holds no more than having none does.
    #[inline]
    pub(crate) fn is_blank(&self) -> bool {
        self.route.is_none() && self.is_at_rest()
    }

    /// Whether it stays as it is while nothing moves its unit.
    #[inline]
    pub(crate) fn is_at_rest(&self) -> bool {
        (self.route.is_none() || self.has_arrived) && self.coast == Vec2::ZERO && self.restless == 0
    }

    pub(crate) fn order(&self) -> Option<WalkOrder> {
        let Self { passed, has_arrived, .. } = *self;
        self.route.clone().map(|route| WalkOrder { route, passed, has_arrived })
    }
}

/// A unit's [`walk_to`](crate::Command::walk_to), and how far it has got. See
/// [`Sim::walk_order`](crate::Sim::walk_order).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WalkOrder {
    route: Route,
    passed: u32,
    has_arrived: bool,
}

impl WalkOrder {
    /// The most waypoints of one order.
    pub const MAX_WAYPOINTS: usize = 1024;

    /// Its goal.
    pub const fn position(&self) -> Vec2 {
        self.route.goal
    }

    /// How far the unit walks in a tick.
    pub const fn speed(&self) -> Fx {
        self.route.speed
    }

    /// The waypoints that are still ahead.
    pub fn via(&self) -> &[Vec2] {
        &self.route.via.points()[self.passed as usize..]
    }

    /// Whether the unit has arrived. It then stands, and those who follow it to the same goal rest around it.
    pub const fn has_arrived(&self) -> bool {
        self.has_arrived
    }
}
