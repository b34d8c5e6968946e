//! A step that happens whole, or not at all.

use hitlock::{Command, Event, Explanation, Rules, Sim, Snapshot, TaskId};

use crate::calls::queries::Buffers;
use crate::fault::Result;
use crate::handler::{Failure, Handler, Judge};
use crate::input::commands::Commands;
use crate::output::results::Stepped;
use crate::output::{Reply, reply};
use crate::recording::SimLog;

pub struct Simulation {
    pub sim: Sim,
    pub tag_names: Vec<String>,
    pub buffers: Buffers,
    pub log: Option<SimLog>,
    /// The state before the step, if that may have to be taken back.
    before: Snapshot,
    events: Vec<Event>,
}

impl Simulation {
    pub fn new(sim: Sim, tag_names: Vec<String>) -> Self {
        let (buffers, before) = (Buffers::default(), Snapshot::new());
        Self { sim, tag_names, buffers, log: None, before, events: Vec::new() }
    }

    /// `None` if the handler threw, and then nothing has changed.
    pub fn step(
        &mut self,
        commands: &Commands,
        handler: Option<&Handler>,
        explain: Option<TaskId>,
    ) -> Result<Option<Reply>> {
        let Self { sim, tag_names, buffers, log, before, events } = self;
        let mut judge = Judge::new(handler, has_context(sim), buffers, tag_names)?;
        if handler.is_some() || explain.is_some() {
            sim.save(before);
        }
        let mut step = Step { sim, commands: &commands.list, events, judge: &mut judge };
        let explanation = step.take(log.as_mut(), explain, before)?;
        if let Some(failure) = judge.failure {
            sim.restore(before);
            return if let Failure::Fault(fault) = failure { Err(fault) } else { Ok(None) };
        }
        for event in events.iter_mut() {
            if let Event::Refused { command, .. } = event {
                *command = commands.origin(*command);
            }
        }
        Ok(Some(match explain {
            Some(_) => reply(&Stepped(events, explanation), tag_names),
            None => reply(events, tag_names),
        }))
    }
}

fn has_context(sim: &Sim) -> bool {
    sim.world().settings().rules() != Rules::V1
}

struct Step<'a, 'b> {
    sim: &'a mut Sim,
    commands: &'a [Command],
    events: &'a mut Vec<Event>,
    judge: &'a mut Judge<'b>,
}

impl Step<'_, '_> {
    fn take(
        &mut self,
        log: Option<&mut SimLog>,
        explain: Option<TaskId>,
        before: &Snapshot,
    ) -> Result<Option<Explanation>> {
        let explanation = explain.map(|task| self.explained(task)).transpose()?.flatten();
        match log {
            None if explain.is_none() => self.plain()?,
            Some(log) if self.judge.failure.is_none() => {
                // A recorder does not explain, so it takes the step again with the same answers.
                if explain.is_some() {
                    self.sim.restore(before);
                    self.judge.rewind();
                }
                self.recorded(log)?;
            }
            _ => {}
        }
        Ok(explanation)
    }

    fn plain(&mut self) -> Result<()> {
        let Self { sim, commands, events, judge } = self;
        if has_context(sim) {
            sim.step_with_context(commands, events, |context| judge.decide_in(context))?;
        } else {
            sim.step_with(commands, events, |strike, world| judge.decide_plain(strike, world));
        }
        Ok(())
    }

    fn explained(&mut self, task: TaskId) -> Result<Option<Explanation>> {
        let Self { sim, commands, events, judge } = self;
        Ok(if has_context(sim) {
            sim.step_explained_with_context(commands, events, |it| judge.decide_in(it), task)?
        } else {
            sim.step_explained(commands, events, |it, world| judge.decide_plain(it, world), task)
        })
    }

    fn recorded(&mut self, log: &mut SimLog) -> Result<()> {
        let Self { sim, commands, events, judge } = self;
        let tick = sim.tick();
        log.hand_inputs()?;
        let recorder = &mut log.recorder;
        if has_context(sim) {
            recorder.step_with_context(sim, commands, events, |it| judge.decide_in(it))?;
        } else {
            recorder.step_with(sim, commands, events, |it, world| judge.decide_plain(it, world))?;
        }
        if judge.failure.is_some() { log.step_failed(tick) } else { log.stepped(sim) }
    }
}
