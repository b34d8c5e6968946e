//! The plugin, and where its systems run.

use bevy_app::prelude::*;
use bevy_app::{FixedMainScheduleOrder, MainScheduleOrder};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;
use hitlock::{Rules, Sim, Snapshot};

use crate::{Hit, Hitlock, Layout, Orders, Overstep, Refused, Report, drawing, recording, step};

/// Steps a simulation of all [`Body`](crate::Body) entities, by default in [`FixedPostUpdate`].
///
/// The [default](Default) starts with an empty world.
#[derive(Clone, Debug)]
pub struct HitlockPlugin {
    start: Snapshot,
    schedule: Option<InternedScheduleLabel>,
}

/// The plugin's systems.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitlockSystems {
    /// Takes the step. Give orders before it, and read messages after it.
    Step,
    /// After the step, ends the tick of a [`Recording`](crate::Recording). Report the game's own
    /// state before it.
    Record,
    /// Writes `Transform`s, in [`PostUpdate`] before they propagate.
    Interpolate,
}

/// Runs after [`Last`], since a system there may write the frame's `AppExit`, as that of the windows does.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct AfterLast;

impl HitlockPlugin {
    /// Starts with an empty world that is pinned to a version of the rules, for a game that has shipped.
    pub fn new(rules: Rules) -> Self {
        Self::from_sim(&Sim::new(hitlock::World::with_rules(rules)))
    }

    /// Starts with a copy of a simulation, with its rules and settings. Each unit gets an entity.
    pub fn from_sim(sim: &Sim) -> Self {
        Self { start: sim.snapshot(), schedule: None }
    }

    /// Takes one step in each run of this schedule.
    ///
    /// # Panics
    /// If another schedule was chosen before, as `with_ggrs` does.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        let new = schedule.intern();
        let old = self.schedule.unwrap_or(new);
        assert!(
            old == new,
            "HitlockPlugin steps in one schedule, and was given {old:?} and {new:?}"
        );
        Self { schedule: Some(new), ..self }
    }

    /// Steps in `GgrsSchedule`, rolls back the simulation, the bodies and the orders, and adds the
    /// simulation's checksum to the session's. Add `GgrsPlugin` first.
    ///
    /// Messages do not roll back, so each frame starts without any: read them after
    /// [`HitlockSystems::Step`]. For sounds and scores, read [`Confirmed`](crate::Confirmed).
    #[cfg(feature = "ggrs")]
    #[must_use]
    pub fn with_ggrs(self) -> Self {
        self.in_schedule(bevy_ggrs::GgrsSchedule)
    }
}

impl Default for HitlockPlugin {
    fn default() -> Self {
        Self::from_sim(&Sim::default())
    }
}

impl Plugin for HitlockPlugin {
    fn build(&self, app: &mut App) {
        use HitlockSystems::{Interpolate, Record, Step};

        let schedule = self.schedule.unwrap_or(FixedPostUpdate.intern());
        app.insert_resource(Hitlock::new(Sim::from(&self.start)))
            .insert_resource(Overstep(1.0))
            .init_resource::<Orders>()
            .init_resource::<Layout>()
            .add_message::<Hit>()
            .add_message::<Report>()
            .add_message::<Refused>()
            .configure_sets(schedule, (Step, Record).chain())
            .configure_sets(PostUpdate, Interpolate.before(TransformSystems::Propagate))
            .add_systems(schedule, (step::step.in_set(Step), recording::end_tick.in_set(Record)))
            .add_systems(PostUpdate, drawing::interpolate.in_set(Interpolate))
            .add_systems(AfterLast, recording::finish_on_exit);
        if let Some(mut order) = app.world_mut().get_resource_mut::<MainScheduleOrder>() {
            order.labels.push(AfterLast.intern());
        }

        let fixed = app.world().get_resource::<FixedMainScheduleOrder>();
        if fixed.is_some_and(|order| order.labels.contains(&schedule)) {
            app.add_systems(PostUpdate, drawing::follow_fixed_time.before(Interpolate));
        }
        #[cfg(feature = "ggrs")]
        if schedule == bevy_ggrs::GgrsSchedule.intern() {
            crate::rollback::build(app);
        }
        Hitlock::restore(app.world_mut(), &self.start);
    }
}
