//! A task that has been started.

use core::num::NonZeroU64;

use super::memory::Owner;
use super::projectile::{Cruise, Flight};
use super::stroke::Stroke;
use super::{Blockers, EndReason, Event, ExitReason, SharedTask, Strike, Task};
use crate::accessors::getters;
use crate::fields::table;
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Pose, Vec2};
use crate::world::{
    Faction, Height, Memo, Moment, ResolvedFilter, Rules, Slot, Space, Stops, WallFilter, World,
};

/// The part of a task's state that most tasks leave at the default.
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
    /// Its caster's, when it last stood with that.
    pub(crate) height: Height,
}

table! {
    Progress {
        kept_faction = "kept_faction" since V2;
        speed = "speed" since V2;
        heading = "heading" since V2;
        bounces = "bounces" since V2;
        turned_tick = "turned_tick" since V2;
        lost_at = "lost_at" since V2;
        height = "height" since V3;
    }
}

getters! {
    /// A task in a simulation, waiting out its delay or running.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct TaskState {
        /// Its id.
        id: TaskId,
        /// The tick in which it first acts.
        first_tick: u64,
        /// The hits that it has made.
        hits: u64,
        /// The unit that it homes on.
        target: Option<UnitId>,
    }
    private {
        pub(crate) shared: SharedTask,
        /// The query's caster, until that is despawned: its id may be used again.
        pub(crate) caster: Option<UnitId>,
        pub(crate) flight: Option<Flight>,
        pub(crate) progress: Progress,
        /// Its world's.
        pub(crate) rules: Rules,
        /// It follows from the rest, and must be dropped if the task or its course changes.
        pub(crate) cruise: Memo<Option<Cruise>>,
        /// Its task's, unless that is over before any checksum can be taken.
        pub(crate) digest: Memo<Option<NonZeroU64>>,
    }
}

impl TaskState {
    #[inline]
    pub(crate) fn new(id: TaskId, shared: SharedTask, tick: u64, rules: Rules) -> Self {
        let task = shared.definition();
        let digest = task.outlasts_its_start(rules).then(|| shared.digest(rules));
        Self {
            id,
            first_tick: tick.saturating_add(task.delay_ticks),
            hits: 0,
            caster: shared.caster(),
            target: shared.homing(),
            flight: None,
            progress: Progress::default(),
            rules,
            cruise: Memo(None),
            digest: Memo(digest.and_then(NonZeroU64::new)),
            shared,
        }
    }

    /// The task, as it was started. For a [shared](SharedTask::task) one, the first call may allocate.
    pub fn task(&self) -> &Task {
        self.shared.task()
    }

    /// All that a step reads of it, but for what [a start may have of its own](SharedTask::definition).
    #[inline]
    pub(super) fn definition(&self) -> &Task {
        self.shared.definition()
    }

    pub(crate) fn set_task(&mut self, task: Task) {
        let Self { shared, cruise, digest, .. } =
            Self::new(self.id, SharedTask::single(task), 0, self.rules);
        (self.shared, self.cruise, self.digest) = (shared, cruise, digest);
    }

    #[inline(always)]
    pub(super) fn task_digest(&self) -> u64 {
        self.digest.0.map_or_else(|| self.shared.digest(self.rules), NonZeroU64::get)
    }

    /// Keeps what it needs of the caster that it stands with.
    #[inline]
    pub(super) fn stand(&mut self, placement: &Placement) {
        if let Some(height) = placement.height.filter(|_| self.rules.lends_heights()) {
            self.progress.height = height;
        }
    }

    /// Where a projectile is, once it has been launched.
    pub fn position(&self) -> Option<Vec2> {
        self.flight.map(|flight| flight.pose.position())
    }

    /// A launched projectile's motion per tick, in the world's axes, as it left the last tick.
    pub fn velocity(&self) -> Option<Vec2> {
        self.flight.map(|flight| self.local_velocity().rotate(flight.pose.facing()))
    }

    /// The times that a projectile has bounced.
    pub const fn bounces(&self) -> u32 {
        self.progress.bounces
    }

    /// Where it stands at a moment. `None` if it needs a caster that is not there.
    #[inline]
    pub(super) fn placement(&self, moment: Moment<'_>) -> Option<Placement> {
        if let Some(flight) = self.flight {
            return Some(Placement {
                pose: flight.pose,
                faction: flight.faction,
                followed: None,
                height: None,
            });
        }
        let (stance, faction) = (self.shared.stance(), self.progress.kept_faction);
        if self.shared.caster().is_none() || faction.is_some() {
            return Some(Placement {
                pose: stance.pose_from(None),
                faction,
                followed: None,
                height: None,
            });
        }
        let slot = moment.world.find(self.caster?)?;
        Some(Placement {
            pose: stance.pose_from(Some(moment.pose(slot))),
            faction: Some(moment.world.get(slot).faction()),
            followed: (stance.space == Space::Caster).then_some(slot),
            height: Some(moment.world.get(slot).height()),
        })
    }

    pub(super) fn filter(&self, world: &World, faction: Option<Faction>) -> ResolvedFilter<'_> {
        ResolvedFilter::new(world, &self.definition().query.filter, self.caster, faction)
    }

    #[inline]
    pub(crate) fn is_swept(&self) -> bool {
        self.definition().is_swept_under(self.rules)
    }

    /// Whether it moves with its caster, as a projectile does until its launch.
    pub(super) fn is_attached(&self) -> bool {
        self.flight.is_none() && self.shared.stance().space == Space::Caster
    }

    /// The walls that stop one thing for it, and the bodies of its `occluded_by`.
    #[inline]
    pub(super) fn hiding_walls(&self, world: &World, stop: Stops) -> WallFilter {
        let query = &self.definition().query;
        let mut walls = WallFilter::of_query(world, query, stop, self.progress.height);
        (walls.tags, walls.spared) = (query.occluded_by, self.caster);
        walls
    }

    /// The bodies that stop it, or give cover from it.
    #[inline]
    pub(super) fn walls(&self, world: &World, caster_faction: Option<Faction>) -> WallFilter {
        let task = self.definition();
        let allies =
            || task.query.filter.faction.or(caster_faction).map_or(0, |of| world.allies_of(of));
        let mut walls =
            WallFilter::of_query(world, &task.query, Stops::SHOTS, self.progress.height);
        (walls.tags, walls.spared) = (
            task.blocked_by,
            self.caster.filter(|_| self.rules.spares_casters() || task.blocked_by.to_bits() == 0),
        );
        walls.factions = match task.blockers {
            Blockers::All => u64::MAX,
            Blockers::Enemies => !allies(),
            Blockers::Allies => allies(),
        };
        walls
    }

    /// Whose memory it uses.
    pub(crate) fn owner(&self) -> Owner {
        self.shared.group().map_or(Owner::Task(self.id), Owner::Group)
    }

    /// Whether it hits every living unit that it overlaps and reaches, once, and then has nothing to remember.
    pub(super) fn is_plain_blast(&self) -> bool {
        let task = self.definition();
        let has_count = task.max_hits.is_some() || task.query.limit.is_some();
        let is_brief = task.velocity.is_none() && task.lifetime_ticks(self.rules) == 1;
        is_brief && !(has_count || task.aura || self.shared.group().is_some() || self.is_swept())
    }

    /// Whether it can now hit only its target.
    pub(super) fn is_for_one(&self) -> bool {
        self.definition().target_only || self.definition().chain.is_some() && self.hits > 0
    }

    pub(super) fn is_last_tick(&self, tick: u64) -> bool {
        tick - self.first_tick + 1 >= self.definition().lifetime_ticks(self.rules)
    }

    /// Whether it looks for hits in a tick.
    pub(super) fn is_pulsing(&self, tick: u64) -> bool {
        self.definition()
            .pulse_ticks
            .is_none_or(|pulse| (tick - self.first_tick).is_multiple_of(pulse))
    }

    /// Whether a unit that it has hit can ever be [due](Self::is_due).
    pub(super) fn can_hit_again(&self) -> bool {
        self.definition().interval_ticks.is_some()
            || self.definition().pulse_ticks.is_some()
            || self.is_returning()
    }

    /// Whether it may hit, in `tick`, a unit that was last hit in `last`.
    #[inline]
    pub(super) fn is_due(&self, last: Option<u64>, tick: u64) -> bool {
        let Some(last) = last else { return true };
        let interval =
            self.definition().interval_ticks.or(self.definition().pulse_ticks.map(|_| 1));
        interval.is_some_and(|interval| tick - last >= interval)
            || self.progress.turned_tick.is_some_and(|turned| last <= turned && turned < tick)
    }

    pub(super) fn exit(&self, unit: UnitId, unit_user: u64, time: Fx, reason: ExitReason) -> Event {
        Event::Exit {
            task: self.id,
            task_user: self.definition().user,
            unit,
            unit_user,
            time,
            reason,
        }
    }

    pub(super) fn end(&self, reason: EndReason, time: Fx, blocker: Option<Strike>) -> Event {
        let (task, task_user, position) = (self.id, self.definition().user, self.position());
        Event::End { task, task_user, time, reason, position, blocker }
    }
}

/// Where a task stands, before any spin, and for whom.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub(super) pose: Pose,
    /// Its caster's.
    pub(super) faction: Option<Faction>,
    /// The caster that it moves with.
    pub(super) followed: Option<Slot>,
    /// Its caster's, if it stands with that.
    pub(super) height: Option<Height>,
}

impl Placement {
    /// The stroke of a task that stays there.
    pub(super) fn stroke(&self, moment: Moment<'_>) -> Stroke {
        let pivot = self.followed.map_or(self.pose.position(), |slot| moment.position(slot));
        Stroke { pose: self.pose, arm: self.pose.position() - pivot, ..Stroke::default() }
    }
}
