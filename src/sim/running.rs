//! A task that has been started.

use alloc::sync::Arc;

use super::memory::Owner;
use super::{Task, checksum};
use crate::fields::table;
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::world::{Faction, Sieve, Slot, World};

/// A task, shared between its command, the simulation and snapshots, with what follows from it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Spec {
    pub(crate) task: Task,
    pub(super) digest: u64,
}

impl Spec {
    pub(crate) fn new(task: Task) -> Arc<Self> {
        Arc::new(Self { digest: checksum::of_task(&task), task })
    }
}

/// A projectile that has been launched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flight {
    pub(crate) pose: Pose,
    /// Its caster's, at the launch.
    pub(crate) faction: Option<Faction>,
    pub(crate) range_left: Option<Fx>,
}

/// What rules 2 add to a task's state. Under rules 1 it stays the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Progress {
    /// That of the despawned caster, which a task in world space outlives.
    pub(crate) kept_faction: Option<Faction>,
    /// A projectile's speed, once it is no longer that of its task's velocity.
    pub(crate) speed: Option<Fx>,
    /// The direction that a `steer` has asked for, until the projectile next acts.
    pub(crate) heading: Option<Angle>,
    /// The bounces that it has made.
    pub(crate) bounces: u32,
    /// The tick in which it turned back to its caster.
    pub(crate) turned_tick: Option<u64>,
    /// Where its target stood when it was lost, if `on_lost` has a use for that.
    pub(crate) lost_at: Option<Vec2>,
}

table! {
    Progress {
        kept_faction = "kept_faction" since V2;
        speed = "speed" since V2;
        heading = "heading" since V2;
        bounces = "bounces" since V2;
        turned_tick = "turned_tick" since V2;
        lost_at = "lost_at" since V2;
    }
}

/// A task in a simulation, waiting out its delay or running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskState {
    pub(crate) id: TaskId,
    pub(crate) spec: Arc<Spec>,
    pub(crate) first_tick: u64,
    pub(crate) hits: u64,
    /// The query's caster, until that is despawned: its id may be used again.
    pub(crate) caster: Option<UnitId>,
    pub(crate) target: Option<UnitId>,
    pub(crate) flight: Option<Flight>,
    pub(crate) progress: Progress,
}

impl TaskState {
    pub(crate) fn new(id: TaskId, spec: Arc<Spec>, tick: u64) -> Self {
        let Task { query, delay_ticks, homing, .. } = &spec.task;
        let (first_tick, caster, target) =
            (tick.saturating_add(*delay_ticks), query.caster, *homing);
        Self {
            id,
            spec,
            first_tick,
            hits: 0,
            caster,
            target,
            flight: None,
            progress: Progress::default(),
        }
    }

    /// Its id.
    pub const fn id(&self) -> TaskId {
        self.id
    }

    /// The task, as it was started.
    pub fn task(&self) -> &Task {
        &self.spec.task
    }

    /// The tick in which it first acts.
    pub const fn first_tick(&self) -> u64 {
        self.first_tick
    }

    /// The hits that it has made.
    pub const fn hits(&self) -> u64 {
        self.hits
    }

    /// The unit that it homes on.
    pub const fn target(&self) -> Option<UnitId> {
        self.target
    }

    /// Its pose, and its caster's faction. `None` if it needs a caster that is not there.
    pub(super) fn stand(&self, world: &World) -> Option<(Pose, Option<Faction>)> {
        let query = &self.task().query;
        match (self.flight, query.caster) {
            (Some(flight), _) => Some((flight.pose, flight.faction)),
            (None, None) => Some((query.pose_from(None), None)),
            (None, Some(_)) => {
                let (pose, faction) = world.caster(self.caster?).ok()?;
                Some((query.pose_from(Some(pose)), Some(faction)))
            }
        }
    }

    pub(super) fn sieve(&self, world: &World, faction: Option<Faction>) -> Sieve<'_> {
        Sieve::new(world, &self.task().query.filter, self.caster, faction)
    }

    /// Whether a unit that passes its filter is a wall to it, and so never a hit.
    pub(super) fn is_blocked_by(&self, world: &World, slot: Slot) -> bool {
        world.store.hot[slot as usize].is_alive()
            && world.store.cold[slot as usize].tags.intersects(self.task().blocked_by)
    }

    /// Whose memory it uses.
    pub(crate) fn owner(&self) -> Owner {
        self.task().group.map_or(Owner::Task(self.id), Owner::Group)
    }

    /// Whether it can now hit only its target.
    pub(super) fn is_for_one(&self) -> bool {
        self.task().target_only || self.task().chain.is_some() && self.hits > 0
    }

    /// Whether it may hit, in `tick`, a unit that was last hit in `last`.
    pub(super) fn is_due(&self, last: Option<u64>, tick: u64) -> bool {
        last.is_none_or(|last| {
            self.task().interval_ticks.is_some_and(|interval| tick - last >= interval)
        })
    }
}
