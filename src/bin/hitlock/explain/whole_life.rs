//! `hitlock explain --task` without a tick: one verdict on each unit for all of a task's life.

use std::cmp::Reverse;
use std::io;

use hitlock::{Cause, Inquest, Reason, TaskVerdict, UnitId};
use serde_json::json;

use super::Args;
use crate::failure::Failure;
use crate::json::{self, Stream};
use crate::names::Names;
use crate::output::{GOOD, Out, PLAIN, STRONG, brief, tick_range};
use crate::progress::Progress;
use crate::table::Column::{Left, Right};
use crate::table::Table;
use crate::{input, subject};

pub fn run(args: &Args, name: &str, out: &mut Out) -> Result<(), Failure> {
    let mut timeline = input::timeline(&args.file)?;
    let (id, first) = Progress::during(&mut timeline, None, |all| subject::find_task(all, name))?;
    let unusable = |error| input::unusable(&args.file, error);
    let (inquest, names) = timeline.inquest(id, first).map_err(unusable)?;
    if inquest.ticks().is_none() {
        let why = inquest.end().map_or("it is refused".into(), |end| format!("it ends ({end})"));
        return Err(Failure::unusable(format!(
            "task \"{name}\" never acts: {why} in tick {first}"
        )));
    }
    let absent = |unit| Failure::unusable(format!("there is no unit {unit} while \"{name}\" acts"));
    let verdicts = match args.unit.map(UnitId::new) {
        Some(unit) => vec![inquest.verdict(unit).ok_or_else(|| absent(unit))?],
        None if args.json => inquest.verdicts().collect(),
        // A map's walls would fill the table, only to say that they are no targets.
        None => inquest.verdicts().filter(|it| it.reason() != Some(Reason::Wall)).collect(),
    };
    let print = if args.json { print_json } else { print_table };
    print(out, &inquest, verdicts, &names)?;
    timeline.finish().map_err(unusable)
}

fn print_json(
    out: &mut Out,
    inquest: &Inquest,
    verdicts: Vec<TaskVerdict>,
    names: &dyn Names,
) -> io::Result<()> {
    let (mut stream, (first, last)) = (Stream::default(), inquest.ticks().unzip());
    stream.field(out, "task", &names.task_label(inquest.task()).into())?;
    stream.field(out, "first_tick", &json!(first))?;
    stream.field(out, "last_tick", &json!(last))?;
    stream.field(out, "end", &json!(inquest.end()))?;
    stream.list(out, "verdicts")?;
    for verdict in verdicts {
        let text = json!({ "text": names.whole_sentence(&verdict) });
        stream.entry(out, &json::joined(json!(verdict), text))?;
    }
    stream.end(out)
}

/// The hits come first, then the units that it would have hit, and then the nearest.
fn print_table(
    out: &mut Out,
    inquest: &Inquest,
    mut verdicts: Vec<TaskVerdict>,
    names: &dyn Names,
) -> io::Result<()> {
    let (name, ticks) = (names.task_label(inquest.task()), inquest.ticks().unwrap_or_default());
    let end = inquest.end().map_or("still running".into(), |end| format!("ended ({end})"));
    out.line(STRONG, format!("task {name}, {}: {end}", tick_range(ticks)))?;
    verdicts.sort_by_key(|it| {
        let hit = it.is_hit().then(|| Reverse((it.tick(), it.time())));
        let would_hit = it.would_hit_tick().map(Reverse);
        (Reverse((hit, would_hit)), it.cause() == Some(Cause::Filter), it.gap().is_none(), it.gap())
    });
    let row = |verdict: &TaskVerdict| {
        let cells = vec![
            format!("{} {}", names.unit_label(verdict.unit()), names.whole_sentence(verdict)),
            verdict.cause().map(|cause| cause.to_string()).unwrap_or_default(),
            verdict.gap().filter(|_| !verdict.is_hit()).map(brief).unwrap_or_default(),
            verdict.tick().to_string(),
            brief(verdict.time()),
        ];
        (if verdict.is_hit() { GOOD } else { PLAIN }, cells)
    };
    let columns = [Left("verdict"), Left("cause"), Right("nearest"), Right("tick"), Left("time")];
    Table::print(out, &columns, verdicts.iter().map(row))
}
