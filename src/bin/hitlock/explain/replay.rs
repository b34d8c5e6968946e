//! Explanations from a replay, which is played as far as the tick.

use hitlock::TaskId;

use super::print::Printer;
use super::{Args, end_of, idle};
use crate::failure::Failure;
use crate::input::Replay;
use crate::names::Names;
use crate::output::{self, Out, WARNING};
use crate::seek::{self, Stop};

pub fn explain(args: &Args, replay: Replay, out: &mut Out) -> Result<(), Failure> {
    seek::at_tick(&args.file, replay, args.tick, |stop| {
        let mut printer = Printer::new(args, &stop.labels);
        match &args.task {
            Some(name) => stop.task(name, &mut printer, out)?,
            None => stop.queries(args.query.as_deref(), &mut printer, out)?,
        }
        Ok(printer.finish(out)?)
    })
}

impl Stop {
    fn task(&self, name: &str, printer: &mut Printer<'_>, out: &mut Out) -> Result<(), Failure> {
        let (id, number) = (self.task_id(name)?, self.tick.number());
        let (mut sim, mut events) = (self.before.clone(), Vec::new());
        if let Some(explanation) = self.tick.explain_task(&mut sim, &mut events, id) {
            return printer.print(out, "task", &self.labels.task_label(id), number, &explanation);
        }
        let why = match (end_of(id, &events), sim.task(id)) {
            (Some(reason), _) => format!("it ended in tick {number} ({reason})"),
            (None, Some(waiting)) => format!("it starts in tick {}", waiting.first_tick()),
            (None, None) => "it is not running".into(),
        };
        Err(idle(name, number, why))
    }

    fn task_id(&self, name: &str) -> Result<TaskId, Failure> {
        let named = self.tasks_named(name)?;
        match named[..] {
            [id] => Ok(id),
            [] => Err(idle(name, self.tick.number(), "it is not running")),
            [first, second, ..] => Err(Failure::unusable(format!(
                "{} tasks are named \"{name}\" in this tick: give an id, such as {first} or {second}",
                named.len()
            ))),
        }
    }

    fn queries(
        &self,
        wanted: Option<&str>,
        printer: &mut Printer<'_>,
        out: &mut Out,
    ) -> Result<(), Failure> {
        let number = self.tick.number();
        for (place, name) in &self.queries_named(wanted)? {
            match self.tick.explain_query(&mut self.before.clone(), &mut Vec::new(), *place) {
                Some(explanation) => printer.print(out, "query", name, number, &explanation)?,
                None => {
                    output::message(WARNING, "warning", &format!("query \"{name}\" was refused"))
                }
            }
        }
        Ok(())
    }
}
