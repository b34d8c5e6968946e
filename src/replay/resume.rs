//! A task in mid-life, as a task that starts afresh.

use super::Tick;
use crate::id::{TaskId, UnitId};
use crate::math::Fx;
use crate::sim::{Action, Event, Sim, Task, TaskState};
use crate::world::{QueryKind, Space};

impl Tick {
    /// A new task that, started after this tick's commands, does in this tick what `task` does:
    /// with the size, place, target and hits that it has left. It has no memory of whom it has hit.
    /// `before` is the simulation that this tick is to be played on.
    ///
    /// `None` if there is no such task. It need not pass [its check](Task::check), if it needs a
    /// caster that is gone.
    pub fn resumed_task(&self, before: &Sim, task: TaskId) -> Option<Task> {
        let mut state = before.task(task).cloned();
        for action in self.applied() {
            match (action, &mut state) {
                (Action::Start(id, spec), _) if *id == task => {
                    let (spec, first_tick) = (spec.clone(), self.number);
                    let (caster, target) = (spec.task.query.caster, spec.task.homing);
                    state = Some(TaskState {
                        id: task,
                        spec,
                        first_tick,
                        hits: 0,
                        caster,
                        target,
                        flight: None,
                        progress: Default::default(),
                    });
                }
                (Action::Despawn(id), Some(TaskState { caster, target, .. })) => {
                    let is_gone = |known: &mut UnitId| known == id;
                    caster.take_if(is_gone);
                    target.take_if(is_gone);
                }
                _ => {}
            }
        }
        state.map(|state| resumed(&state, self.number))
    }

    fn applied(&self) -> impl Iterator<Item = &Action> {
        let refused = self.events.iter().filter_map(|event| match event {
            Event::Refused { command, .. } => Some(*command),
            _ => None,
        });
        let mut refused = refused.peekable();
        let commands = self.commands.iter().enumerate();
        commands
            .filter(move |(place, _)| refused.next_if_eq(place).is_none())
            .map(|(_, command)| &command.0)
    }
}

fn resumed(state: &TaskState, tick: u64) -> Task {
    let mut task = state.task().clone();
    let less_hits = |count: u32| u64::from(count).saturating_sub(state.hits) as u32;
    task.query.kind =
        QueryKind::Overlap { shape: task.shape_at(tick.saturating_sub(state.first_tick)) };
    (task.delay_ticks, task.growth, task.max_growth) = (0, Fx::ZERO, None);
    task.duration_ticks = task.velocity.map(|_| 1);
    task.max_hits = task.max_hits.map(less_hits);
    task.homing = state.target;
    if let Some(chain) = &mut task.chain {
        chain.0 = less_hits(chain.0);
        task.target_only |= state.hits > 0;
    }
    task.turn_rate = task.turn_rate.filter(|_| task.homing.is_some());
    if let Some(flight) = state.flight {
        let query = &mut task.query;
        (query.caster, query.space) = (state.caster, Some(Space::World));
        (query.offset, query.rotation) = (flight.pose.position(), flight.pose.facing());
        query.filter.faction = query.filter.faction.or(flight.faction);
        task.range = flight.range_left;
    }
    task
}
