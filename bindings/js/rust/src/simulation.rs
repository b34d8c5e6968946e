//! A step that happens whole, or not at all.

use hitlock::replay::Recorder;
use hitlock::{
    Command, Context, Decision, Event, Explanation, Rules, Sim, Snapshot, Strike, TaskId, World,
};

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
        if handler.is_some() || explain.is_some() || log.is_some() {
            sim.save(before);
        }
        let step = Step { sim, commands: &commands.list, events, judge: &mut judge, explain };
        let explanation = match log {
            Some(log) => {
                step.recorded(&mut log.recorder, before).inspect_err(|_| sim.restore(before))?
            }
            None => step.plain()?,
        };
        if let Some(failure) = judge.failure {
            sim.restore(before);
            log.iter_mut().for_each(|log| log.step_failed(sim.tick()));
            return if let Failure::Fault(fault) = failure { Err(fault) } else { Ok(None) };
        }
        log.iter_mut().for_each(|log| log.stepped(sim.tick()));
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
    explain: Option<TaskId>,
}

impl Step<'_, '_> {
    fn plain(self) -> Result<Option<Explanation>> {
        let Self { sim, commands, events, judge, explain } = self;
        if has_context(sim) {
            let decide = |context: &mut Context<'_>| judge.decide_in(context);
            return Ok(match explain {
                Some(task) => sim.step_explained_with_context(commands, events, decide, task)?,
                None => sim.step_with_context(commands, events, decide).map(|()| None)?,
            });
        }
        let decide = |strike: &Strike, world: &World| judge.decide_plain(strike, world);
        if let Some(task) = explain {
            return Ok(sim.step_explained(commands, events, decide, task));
        }
        sim.step_with(commands, events, decide);
        Ok(None)
    }

    fn recorded(
        self,
        recorder: &mut Recorder<Vec<u8>>,
        before: &Snapshot,
    ) -> Result<Option<Explanation>> {
        let Self { sim, commands, events, judge, explain } = self;
        if has_context(sim) {
            let decide = |context: &mut Context<'_>| judge.decide_in(context);
            return Ok(match explain {
                Some(task) => {
                    recorder.step_explained_with_context(sim, commands, events, decide, task)?
                }
                None => recorder.step_with_context(sim, commands, events, decide).map(|()| None)?,
            });
        }
        let mut decisions = Vec::new();
        recorder.step_with(sim, commands, events, |strike, world| {
            let decision = judge.decide_plain(strike, world);
            decisions.push(decision);
            decision
        })?;
        // Under rules 1 a recorder does not explain, so a copy takes the step with the same answers.
        let mut decisions = decisions.into_iter();
        let again = |_: &Strike, _: &World| decisions.next().unwrap_or(Decision::Accept);
        Ok(explain.and_then(|task| {
            Sim::from(before).step_explained(commands, &mut Vec::new(), again, task)
        }))
    }
}
