//! Where a replay parts from this machine, or from a peer's replay, with both sides' values.

use std::ops::RangeInclusive;

use hitlock::debug::{Moment, Subject};
use hitlock::replay::{Diff, Difference, Part};
use hitlock::{Event, UnitId};
use serde::Serialize;

use super::document::Document;
use super::frame::event_text;
use super::request::{Id, View};
use crate::names::Names;
use crate::output;

/// Of the hits or events that a cell lists.
const MOST_LISTED: usize = 20;

#[derive(Clone, Serialize)]
pub struct Desync {
    pub tick: u64,
    pub text: String,
    #[serde(skip)]
    pub is_between_peers: bool,
    task: Option<Id>,
    query: Option<usize>,
    unit: Option<Id>,
    sides: [String; 2],
    /// What differs, and each side's value.
    rows: Vec<[String; 3]>,
}

impl Desync {
    /// It opens on the first difference that is about a task, a query or a unit.
    fn new(
        tick: u64,
        text: String,
        sides: [String; 2],
        found: &[Difference],
        names: &dyn Names,
    ) -> Self {
        let own = || found.iter().filter(|it| it.tick() == tick);
        let query = own().find_map(Difference::query_place);
        let task = own().find_map(Difference::task).filter(|_| query.is_none());
        let unit = own().find_map(Difference::unit);
        let row = |it: &Difference| [title(it, tick, names), it.left().into(), it.right().into()];
        let rows = found.iter().map(row).collect();
        let (task, unit) = (task.map(Id::from), unit.map(Id::from));
        Self { tick, text, is_between_peers: false, task, query, unit, sides, rows }
    }

    pub fn view(&self) -> View {
        let Self { tick, task, query, unit: selected, .. } = *self;
        let bare = task.is_none() && query.is_none();
        View { tick, task, bare, query: query.unwrap_or(0), selected, ..View::default() }
    }

    fn add(&mut self, title: &str, [left, right]: [String; 2]) {
        self.rows.extend((left != right).then(|| [title.into(), left, right]));
    }

    fn events(&self, events: &[Event], names: &dyn Names) -> String {
        let own =
            events.iter().filter(|it| self.task.is_some() && it.task().map(Id::from) == self.task);
        listed(own.map(|event| event_text(event, names)))
    }

    /// What a replay recorded of the subject: its events and its hits.
    fn recorded(&self, moment: &Moment) -> [String; 2] {
        let events = moment.record().map_or(&[][..], |record| record.events());
        let hits = self.query.and_then(|place| moment.queries().get(place)?.expect());
        [self.events(events, moment), listed(hits.into_iter().flatten().map(UnitId::to_string))]
    }

    fn compare(&mut self, [[events, hits], [other_events, other_hits]]: [[String; 2]; 2]) {
        self.add("Its events", [events, other_events]);
        self.add("Its hits", [hits, other_hits]);
    }
}

/// The first thing in a replay that this machine computes differently.
pub fn within(document: &mut Document) -> Option<Desync> {
    document.timeline.scene().is_none().then_some(())?;
    let found = document.timeline.summary().ok()?.desync.clone()?;
    let (tick, moment) = (found.tick(), document.moment(found.tick()).ok()?);
    let (names, name) = (&*moment, &document.name);
    let text = format!(
        "{name} desyncs in tick {tick}, {}: recorded {}, computed {}. The picture shows what this machine computes.",
        title(&found, tick, names),
        found.left(),
        found.right()
    );
    let mut desync =
        Desync::new(tick, text, ["Recorded", "Computed"].map(String::from), &[found], names);
    let hits = desync.query.map(|place| {
        super::card::hits(
            &moment.look(Some(Subject::Query(place))),
            moment.queries()[place].query(),
        )
    });
    let hits = listed(hits.iter().flatten().map(UnitId::to_string));
    desync.compare([desync.recorded(&moment), [desync.events(moment.events(), names), hits]]);
    Some(desync)
}

/// The first tick in which two replays differ.
pub fn between(diff: &Diff, documents: &mut [Document]) -> Option<Desync> {
    let (tick, [a, b]) = (diff.tick()?, documents) else { return None };
    let moments = [a.moment(tick).ok()?, b.moment(tick).ok()?];
    let mut text = format!("{} and {} part in tick {tick}.", a.name, b.name);
    for (document, side) in [(&a, diff.left()), (&b, diff.right())] {
        if let Some(own) = side.mismatch() {
            let (name, since) = (&document.name, own.tick());
            text += &format!(
                " From tick {since}, the picture of {name} is what this machine computes, not what was recorded."
            );
        }
    }
    let sides = [a.name.clone(), b.name.clone()];
    let mut desync = Desync::new(tick, text, sides, diff.differences(), &*moments[0]);
    desync.compare(moments.each_ref().map(|moment| desync.recorded(moment)));
    Some(Desync { is_between_peers: true, ..desync })
}

/// A sentence for each thing that two replays' headers differ in.
pub fn of_headers(diff: &Diff, documents: &[Document]) -> Vec<String> {
    let [a, b] = documents else { return Vec::new() };
    let sentence = |it: &Difference| {
        let (field, left, right) = (it.field(), it.left(), it.right());
        format!("The headers differ in {field}: {} has {left}, and {} has {right}.", a.name, b.name)
    };
    diff.differences().iter().filter(|it| it.part() == Part::Header).map(sentence).collect()
}

/// Which ticks two replays have, if not the same ones, and whether they agree in those of both.
pub fn of_lengths(diff: &Diff, documents: &[Document]) -> Vec<String> {
    let ([a, b], ticks) = (documents, [diff.left(), diff.right()].map(|side| side.ticks())) else {
        return Vec::new();
    };
    let has = |ticks: &Option<RangeInclusive<u64>>| {
        ticks.as_ref().map_or("no tick".into(), |it| output::tick_range((*it.start(), *it.end())))
    };
    let lengths =
        format!("{} has {}, and {} has {}.", a.name, has(&ticks[0]), b.name, has(&ticks[1]));
    let agreement = match diff.common_ticks() {
        Some(_) => "The replays differ in no tick that both have.",
        None => "The replays have no tick in common.",
    };
    let lengths = (ticks[0] != ticks[1]).then_some(lengths);
    lengths.into_iter().chain(diff.tick().is_none().then(|| agreement.into())).collect()
}

fn title(found: &Difference, shown_tick: u64, names: &dyn Names) -> String {
    let tick = (found.tick() != shown_tick).then(|| format!("tick {}", found.tick()));
    let (task, unit) =
        (found.task().map(|id| names.task_label(id)), found.unit().map(|id| names.unit_label(id)));
    let field = match found.part() {
        Part::Header => format!("the header's {}", found.field()),
        Part::Checksum => "the state's checksum".into(),
        _ => found.field().into(),
    };
    let words: Vec<_> = [tick, task, unit, Some(field)].into_iter().flatten().collect();
    words.join(", ")
}

fn listed(items: impl Iterator<Item = String>) -> String {
    output::listed(items, MOST_LISTED, "; ").unwrap_or_else(|| "none".into())
}
