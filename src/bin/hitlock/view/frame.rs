//! All that the page shows at once: the picture, and the text around it.

use hitlock::scene::SceneQuery;
use hitlock::{Event, Fx, Hits, Stage, UnitId, Vec2, Verdict};
use serde::Serialize;
use serde_json::Value;

use super::Fault;
use super::document::{Id, Shown, View};
use super::edit::{query_table, unit_table};
use super::moment::Moment;
use super::picture::Picture;
use crate::names::Names;
use crate::output::{brief, brief_point};

/// Of the events and of the tasks of one tick.
const MOST_LISTED: usize = 500;

#[derive(Serialize)]
pub struct Frame {
    #[serde(flatten)]
    picture: Picture,
    detail: Option<Detail>,
    query: Option<Value>,
    tolerance: String,
    expectation: Option<String>,
    /// Whether an edit has to go to a copy.
    recorded: bool,
    queries: Vec<String>,
    task: Option<Id>,
    tasks: Vec<(Id, String)>,
    events: Vec<Happening>,
    event_count: usize,
}

/// The selected unit.
#[derive(Serialize)]
struct Detail {
    id: Id,
    sentence: String,
    facts: Vec<Fact>,
    table: Value,
}

/// A label, a short value and the exact one.
type Fact = (&'static str, String, String);

#[derive(Serialize)]
struct Happening {
    text: String,
    task: Option<Id>,
    unit: Option<Id>,
}

impl Frame {
    pub fn new(shown: &Shown, view: &View, names: &dyn Names) -> Result<Self, Fault> {
        let (scene, moment) = (&shown.scene, shown.moment.as_deref());
        let selected = view.selected.map(|Id(id)| UnitId::new(id));
        let events = moment.map_or(&[][..], |moment| &moment.events);
        let own_queries = || scene.queries().iter().map(|entry| entry.name().into()).collect();
        Ok(Self {
            picture: shown.picture(),
            detail: selected.map(|id| detail(shown, id)).transpose()?.flatten(),
            query: shown.entry().map(|entry| query_table(scene, entry)).transpose()?,
            tolerance: scene.world().settings().tolerance().to_string(),
            expectation: shown.entry().and_then(|entry| expectation(shown, entry)),
            recorded: moment.is_some(),
            queries: moment.map_or_else(own_queries, |moment| moment.queries.clone()),
            task: moment.and_then(|moment| moment.task).map(|id| Id(id.get())),
            tasks: moment.map(|moment| tasks(moment, names)).unwrap_or_default(),
            events: events.iter().take(MOST_LISTED).map(|event| happening(event, names)).collect(),
            event_count: events.len(),
        })
    }
}

fn tasks(moment: &Moment, names: &dyn Names) -> Vec<(Id, String)> {
    let all = moment.tasks.iter().enumerate();
    let listed = all.filter(|&(place, &id)| place < MOST_LISTED || Some(id) == moment.task);
    listed.map(|(_, &id)| (Id(id.get()), names.task_label(id))).collect()
}

fn happening(event: &Event, names: &dyn Names) -> Happening {
    let task = event.task().map(|id| names.task_label(id) + ":");
    let unit = event.unit().map(|id| names.unit_label(id));
    let reason = event.reason().map(|reason| format!("({reason})"));
    let words: Vec<_> =
        [task, Some(event.kind().into()), unit, reason].into_iter().flatten().collect();
    Happening {
        text: words.join(" "),
        task: event.task().map(|id| Id(id.get())),
        unit: event.unit().map(|id| Id(id.get())),
    }
}

fn expectation(shown: &Shown, entry: &SceneQuery) -> Option<String> {
    let (expected, mut hits) = (entry.expect()?, Hits::new());
    shown.scene.world().query(entry.query(), &mut hits).ok()?;
    let holds = hits.ids().eq(expected.iter().copied());
    Some(format!("The hits {} those expected.", if holds { "match" } else { "differ from" }))
}

/// `None` if the unit is not there in this tick.
fn detail(shown: &Shown, id: UnitId) -> Result<Option<Detail>, Fault> {
    let Some(position) = shown.scene.world().position(id) else { return Ok(None) };
    let verdict = shown.explanation.as_ref().and_then(|explanation| explanation.verdict(id));
    let mut facts = vec![point("World", position)];
    facts.extend(verdict.into_iter().flat_map(measures));
    Ok(Some(Detail {
        id: Id(id.get()),
        sentence: verdict.map(Verdict::to_string).unwrap_or_default(),
        facts,
        table: unit_table(&shown.scene, id)?,
    }))
}

fn measures(verdict: &Verdict) -> Vec<Fact> {
    let word = |label, text: &str| (label, text.into(), text.into());
    let mut facts = vec![
        point("Local", verdict.local()),
        number("Distance", verdict.distance(), ""),
        number("Angle", verdict.angle().degrees(), "°"),
        verdict.gap().map_or_else(|| word("Gap", "none"), |gap| number("Gap", gap, "")),
        word("Stage", verdict.stage().as_str()),
        word("Reason", verdict.reason().map_or("none", hitlock::Reason::as_str)),
    ];
    if let Some(contact) = verdict.contact().filter(|_| verdict.stage() > Stage::Narrow) {
        facts.extend([number("Time", contact.time(), ""), point("Contact", contact.point())]);
    }
    facts
}

fn number(label: &'static str, value: Fx, unit: &str) -> Fact {
    (label, brief(value) + unit, value.to_string())
}

fn point(label: &'static str, value: Vec2) -> Fact {
    (label, brief_point(value), format!("{}, {}", value.x, value.y))
}
