//! A run as tables.

use std::io;

use hitlock::scene::{Scene, SceneQuery};
use hitlock::{Event, Funnel, Hit, Hits};

use super::report::{Outcome, Report};
use crate::names::Names;
use crate::output::{BAD, GOOD, Out, PLAIN, STRONG, WARNING, brief, brief_point, count};
use crate::table::Column::{Left, Right};
use crate::table::Table;

pub struct TextReport<'a> {
    scene: &'a Scene,
    table: Table,
    events: u64,
}

impl<'a> TextReport<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, table: event_table(scene), events: 0 }
    }
}

impl Report for TextReport<'_> {
    fn query(
        &mut self,
        out: &mut Out,
        entry: &SceneQuery,
        hits: &Hits,
        funnel: Funnel,
    ) -> io::Result<()> {
        out.line(STRONG, format!("query {}: {}", entry.name(), funnel_text(funnel)))?;
        let row = |hit: Hit| {
            let mut cells = vec![self.scene.unit_label(hit.id()), brief(hit.distance())];
            if let Some(contact) = hit.contact() {
                let (point, normal) = (brief_point(contact.point()), brief_point(contact.normal()));
                cells.extend([brief(contact.time()), point, normal]);
            }
            (PLAIN, cells)
        };
        if let Some(first) = hits.first() {
            let columns =
                [Left("hit"), Right("distance"), Right("time"), Left("point"), Left("normal")];
            Table::print(out, &columns[..row(first).1.len()], hits.iter().map(row))?;
        }
        out.line(PLAIN, "")
    }

    fn event(&mut self, out: &mut Out, tick: u64, event: &Event) -> io::Result<()> {
        if self.events == 0 {
            out.line(STRONG, "events")?;
            self.table.titles(out)?;
        }
        self.events += 1;
        let cells = [
            tick.to_string(),
            format!("{:.3}", event.time()),
            event.kind().into(),
            event.task().map(|id| self.scene.task_label(id)).unwrap_or_default(),
            event.unit().map(|id| self.scene.unit_label(id)).unwrap_or_default(),
            detail(event, self.scene),
        ];
        let style = match event {
            Event::Hit(_) => GOOD,
            Event::Refused { .. } => WARNING,
            _ => PLAIN,
        };
        self.table.row(out, style, &cells)
    }

    fn finish(&mut self, out: &mut Out, outcome: &Outcome<'_>) -> io::Result<()> {
        let Outcome { sim, expects, mismatches, sync_depth, desync } = outcome;
        if self.events > 0 {
            out.line(PLAIN, "")?;
        }
        let (ticks, events) = (count(sim.tick(), "tick"), count(self.events, "event"));
        out.line(PLAIN, format!("{ticks}, {events}, checksum {:016x}", sim.checksum()))?;
        if let Some(desync) = desync {
            return out.line(BAD, format!("sync test: {desync}"));
        }
        if let Some(depth) = *sync_depth {
            let depth = count(depth.into(), "tick");
            out.line(GOOD, format!("sync test: no desync in rollbacks of {depth}"))?;
        }
        if *expects > 0 {
            let style = if mismatches.is_empty() { GOOD } else { BAD };
            let held = expects - mismatches.len() as u64;
            out.line(style, format!("{held} of {} held", count(*expects, "expect")))?;
        }
        Ok(())
    }
}

pub fn funnel_text(funnel: Funnel) -> String {
    format!(
        "{} in the scene → {} past the broad phase → {} past the filter → {} hit",
        funnel.scene(),
        funnel.broad(),
        funnel.filtered(),
        funnel.hit()
    )
}

/// Columns that are wide enough for the events that a scene is likely to have.
fn event_table(scene: &Scene) -> Table {
    let columns =
        [Right("tick"), Left("time"), Left("event"), Left("task"), Left("unit"), Left("detail")];
    let mut table = Table::new(&columns);
    table.fit(&[scene.ticks().to_string().as_str(), "0.000", "refused", "", "unit 00000"]);
    for (_, task) in scene.tasks() {
        table.fit(&["", "", "", task.name()]);
    }
    for (id, _) in scene.unit_names() {
        table.fit(&["", "", "", "", &scene.unit_label(id)]);
    }
    table
}

fn detail(event: &Event, names: &dyn Names) -> String {
    match (event, event.reason(), event.contact()) {
        (Event::Refused { error, .. }, ..) => error.to_string(),
        (Event::Bump(bump), ..) => {
            format!(
                "into {}, at {}",
                names.unit_label(bump.blocker()),
                brief_point(bump.contact().point())
            )
        }
        (Event::Hit(strike), ..) if strike.is_burst() => {
            format!("burst, {} from its edge", brief(strike.edge_distance().unwrap_or_default()))
        }
        (_, None, Some(contact)) => format!("at {}", brief_point(contact.point())),
        (Event::End { position: Some(position), reason, .. }, ..) => {
            format!("{reason}, at {}", brief_point(*position))
        }
        (_, reason, _) => reason.unwrap_or_default().into(),
    }
}
