//! Verdicts as tables or JSON.

use std::cmp::Reverse;
use std::io;

use hitlock::debug::{Look, Moment};
use hitlock::{Course, UnitId, Verdict};

use super::Args;
use crate::failure::Failure;
use crate::json::{self, Stream};
use crate::moves;
use crate::names::Names;
use crate::output::{GOOD, Out, PLAIN, STRONG, brief, brief_point};
use crate::run::text::funnel_text;
use crate::table::Column::{Left, Right};
use crate::table::Table;

pub struct Printer<'a> {
    moment: &'a Moment,
    unit: Option<UnitId>,
    is_json: bool,
    /// Opened with the first verdict, so that a failure before it prints nothing.
    stream: Option<Stream>,
}

impl<'a> Printer<'a> {
    pub fn new(args: &Args, moment: &'a Moment) -> Self {
        Self { moment, unit: args.unit.map(UnitId::new), is_json: args.json, stream: None }
    }

    /// `kind` is `query` or `task`.
    pub fn print(
        &mut self,
        out: &mut Out,
        kind: &str,
        name: &str,
        look: &Look,
    ) -> Result<(), Failure> {
        let (tick, Some(explanation)) = (self.moment.tick(), look.explanation()) else {
            return Ok(());
        };
        let verdicts = match self.unit {
            Some(id) => {
                std::slice::from_ref(explanation.verdict(id).ok_or_else(|| self.no_unit())?)
            }
            None => explanation.verdicts(),
        };
        if self.is_json {
            let stream = self.stream(out)?;
            for verdict in verdicts {
                stream.entry(
                    out,
                    &json::verdict(name, tick, verdict, look.is_by_burst(verdict.unit())),
                )?;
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
        print_verdicts(out, self.moment, look, &verdicts)?;
        Ok(out.line(PLAIN, "")?)
    }

    pub fn no_unit(&self) -> Failure {
        let id = self.unit.map(UnitId::get).unwrap_or_default();
        Failure::unusable(format!("there is no unit {id} in tick {}", self.moment.tick()))
    }

    fn stream(&mut self, out: &mut Out) -> io::Result<&mut Stream> {
        let is_new = self.stream.is_none();
        let stream = self.stream.get_or_insert_default();
        if is_new {
            stream.list(out, "verdicts")?;
        }
        Ok(stream)
    }

    /// Ends with the move of the unit that was asked for, if there is one to tell.
    pub fn finish(mut self, out: &mut Out, course: Option<Course>) -> io::Result<()> {
        let (moment, course) = (self.moment, self.unit.zip(course));
        if !self.is_json {
            let Some((id, course)) = course else { return Ok(()) };
            let (name, how) = (moment.unit_label(id), moves::sentence(id, &course, moment));
            out.line(STRONG, format!("{name}, tick {}: {how}", moment.tick()))?;
            return moves::order(id, moment)
                .map_or(Ok(()), |it| out.line(PLAIN, format!("It {it}.")));
        }
        let start = self.unit.and_then(|id| self.moment.unit(id));
        let stream = self.stream(out)?;
        if let Some(((id, course), start)) = course.zip(start) {
            stream.field(out, "move", &moves::json(moment, id, start.position(), &course))?;
        }
        stream.end(out)
    }
}

fn print_verdicts(
    out: &mut Out,
    names: &dyn Names,
    look: &Look,
    verdicts: &[&Verdict],
) -> io::Result<()> {
    let row = |verdict: &&Verdict| {
        let cells = vec![
            format!("{} {}", names.unit_label(verdict.unit()), names.sentence(verdict, look)),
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
