//! Verdicts as tables or JSON.

use std::cmp::Reverse;
use std::io;

use hitlock::{Explanation, UnitId, Verdict};

use super::Args;
use crate::failure::Failure;
use crate::json::{self, Stream};
use crate::names::Names;
use crate::output::{GOOD, Out, PLAIN, STRONG, brief, brief_point};
use crate::run::text::funnel_text;
use crate::table::Column::{Left, Right};
use crate::table::Table;

pub struct Printer<'a> {
    names: &'a dyn Names,
    unit: Option<UnitId>,
    is_json: bool,
    /// Opened with the first verdict, so that a failure before it prints nothing.
    stream: Option<Stream>,
}

impl<'a> Printer<'a> {
    pub fn new(args: &Args, names: &'a dyn Names) -> Self {
        Self { names, unit: args.unit.map(UnitId::new), is_json: args.json, stream: None }
    }

    /// `kind` is `query` or `task`.
    pub fn print(
        &mut self,
        out: &mut Out,
        kind: &str,
        name: &str,
        tick: u64,
        explanation: &Explanation,
    ) -> Result<(), Failure> {
        let verdicts = match self.unit {
            Some(id) => std::slice::from_ref(explanation.verdict(id).ok_or_else(|| {
                Failure::unusable(format!("there is no unit {id} in tick {tick}"))
            })?),
            None => explanation.verdicts(),
        };
        if self.is_json {
            let stream = self.stream(out)?;
            for verdict in verdicts {
                stream.entry(out, &json::verdict(name, tick, verdict))?;
            }
            return Ok(());
        }
        let title = if tick == 0 {
            format!("{kind} {name}")
        } else {
            format!("{kind} {name}, tick {tick}")
        };
        out.line(STRONG, format!("{title}: {}", funnel_text(explanation.funnel())))?;
        let mut verdicts: Vec<_> = verdicts.iter().collect();
        verdicts.sort_by_key(|verdict| (Reverse(verdict.stage()), verdict.gap()));
        print_verdicts(out, self.names, &verdicts)?;
        Ok(out.line(PLAIN, "")?)
    }

    fn stream(&mut self, out: &mut Out) -> io::Result<&mut Stream> {
        let is_new = self.stream.is_none();
        let stream = self.stream.get_or_insert_default();
        if is_new {
            stream.list(out, "verdicts")?;
        }
        Ok(stream)
    }

    pub fn finish(mut self, out: &mut Out) -> io::Result<()> {
        if self.is_json { self.stream(out)?.end(out) } else { Ok(()) }
    }
}

fn print_verdicts(out: &mut Out, names: &dyn Names, verdicts: &[&Verdict]) -> io::Result<()> {
    let row = |verdict: &&Verdict| {
        let cells = vec![
            format!("{} {verdict}", names.unit_label(verdict.unit())),
            verdict.stage().to_string(),
            verdict.reason().map(|reason| reason.to_string()).unwrap_or_default(),
            verdict.gap().map(brief).unwrap_or_default(),
            brief(verdict.distance()),
            format!("{}°", brief(verdict.angle().degrees())),
            brief_point(verdict.local()),
        ];
        (if verdict.is_hit() { GOOD } else { PLAIN }, cells)
    };
    let columns = [
        Left("verdict"),
        Left("stage"),
        Left("reason"),
        Right("gap"),
        Right("distance"),
        Right("angle"),
        Left("local"),
    ];
    Table::print(out, &columns, verdicts.iter().map(row))
}
