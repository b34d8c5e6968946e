//! Handlers for random matches. They have no state, so they decide alike after a rollback.

use hitlock::{Context, Decision, Rng, TaskId, UnitId};

use crate::random::{TASK_IDS, UNIT_IDS};

/// All that a handler does about one contact, in this order.
#[derive(Clone, Debug)]
pub struct Answer {
    pub kills: Option<UnitId>,
    pub ends: Vec<TaskId>,
    pub dodges: bool,
    pub decision: Decision,
}

impl Answer {
    /// What the handler answers when a task meets a unit in a tick.
    pub fn to(tick: u64, task: TaskId, unit: UnitId) -> Self {
        let mut rng = Rng::new(tick << 16 ^ task.get() << 8 ^ unit.get());
        let mut draw = |count: u64| rng.int(1..=count as i64) as u64;
        let (decision, dodges) = match draw(20) {
            1 | 2 => (Decision::Decline, false),
            3 | 4 => (Decision::Decline, true),
            5 => (Decision::Kill, false),
            _ => (Decision::Accept, false),
        };
        let kills = match draw(40) {
            1 => Some(unit),
            2 => Some(UnitId::new(draw(UNIT_IDS))),
            _ => None,
        };
        let ends = match draw(40) {
            1 => vec![task],
            2 | 3 => (0..2).map(|_| TaskId::new(draw(TASK_IDS))).collect(),
            _ => Vec::new(),
        };
        Self { kills, ends, dodges, decision }
    }
}

/// Uses all of a handler's powers. The ids that it names need not be there.
pub fn meddle(tick: u64, context: &mut Context<'_>) -> Decision {
    let answer = Answer::to(tick, context.strike().task(), context.strike().unit());
    answer.kills.into_iter().for_each(|unit| _ = context.kill(unit));
    answer.ends.into_iter().for_each(|task| _ = context.end_task(task));
    if answer.dodges { context.dodge() } else { answer.decision }
}
