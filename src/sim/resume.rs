//! A task in mid-life, as a task that starts afresh.

use super::{Task, TaskState};
use crate::math::{Fx, Pose};
use crate::world::{QueryKind, Space};

impl TaskState {
    /// Whether it would still remember, as `tick` begins, a hit that it made in `hit_tick`.
    pub(crate) fn remembers(&self, hit_tick: u64, tick: u64) -> bool {
        self.task().aura || !self.is_due(Some(hit_tick), tick)
    }

    /// A new task that does in its first tick what this one does in `tick`: with the size, pose,
    /// speed, target, hits and bounces that it has left. It has no memory of whom it has hit, and
    /// does not grow within the tick.
    pub(crate) fn resumed(&self, tick: u64) -> Task {
        let (mut task, age_ticks) = (self.task().clone(), tick.saturating_sub(self.first_tick));
        // One that lasts is swept by default, and a new one of one tick would not be.
        let is_swept = self.is_swept();
        let less_hits = |count: u32| u64::from(count).saturating_sub(self.hits) as u32;
        task.query.kind = QueryKind::Overlap { shape: task.shape_at(age_ticks) };
        (task.delay_ticks, task.growth, task.max_growth) = (0, Fx::ZERO, None);
        task.duration_ticks = task.velocity.map(|_| 1);
        if task.lifetime_ticks(self.rules) > 1 {
            task.duration_ticks = Some(1);
        }
        if task.is_swept_under(self.rules) != is_swept {
            task.swept = Some(is_swept);
        }
        task.max_hits = task.max_hits.map(less_hits);
        task.bounces -= self.progress.bounces;
        task.homing = self.target;
        if let Some((jumps, _)) = &mut task.chain {
            *jumps = less_hits(*jumps);
            task.target_only |= self.hits > 0;
        }
        task.turn_rate = task.turn_rate.filter(|_| task.homing.is_some());
        task.on_lost = task.on_lost.filter(|_| task.homing.is_some());
        if let Some(faction) = self.progress.kept_faction {
            task.query.caster = None;
            task.query.filter.faction.get_or_insert(faction);
        }
        let spun = task.spun(age_ticks, Fx::ZERO);
        match self.flight {
            Some(flight) => {
                let query = &mut task.query;
                (query.caster, query.space, query.aim) = (self.caster, Some(Space::World), None);
                let pose: Pose = flight.pose;
                (query.offset, query.rotation) = (pose.position(), pose.facing() + spun);
                query.filter.faction = query.filter.faction.or(flight.faction);
                task.range = flight.range_left;
                task.velocity = Some(self.local_velocity().rotate(-spun));
            }
            None => {
                // It may have been steered while it waited.
                task.velocity = task.velocity.map(|_| self.local_velocity());
                task.query.rotation += spun;
                if task.query.space() == Space::Caster {
                    task.query.offset = task.query.offset.rotate(spun);
                }
            }
        }
        task
    }
}
