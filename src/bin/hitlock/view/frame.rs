//! All that the page shows at once: the picture, and the text around it.

use hitlock::debug::{Moment, Picture};
use hitlock::{Event, TaskId, UnitId};
use serde::Serialize;
use serde_json::Value;

use super::Error;
use super::card::{self, Card};
use super::document::NamedSubject;
use super::edit::END_POSITION;
use super::files::OpenFiles;
use super::request::{Id, View};
use crate::names::Names;

/// Of the events and of the tasks of one tick.
const MOST_LISTED: usize = 500;

#[derive(Serialize)]
pub struct Frame {
    #[serde(flatten)]
    picture: Picture,
    subject: Option<NamedSubject>,
    /// The subject's keys, be it a query or a task.
    query: Option<Value>,
    detail: Option<Card>,
    tolerance: String,
    /// The key that puts a unit where the picture is to show it.
    position_key: &'static str,
    expectation: Option<String>,
    /// Whether an edit has to go to a copy.
    recorded: bool,
    stale: bool,
    queries: Vec<String>,
    task: Option<Id>,
    tasks: Vec<(Id, String)>,
    events: Vec<EventRow>,
    event_count: usize,
}

/// An event, or a hit of a recorded query.
#[derive(Serialize)]
struct EventRow {
    text: String,
    task: Option<Id>,
    query: Option<usize>,
    unit: Option<Id>,
}

impl Frame {
    pub fn new(files: &mut OpenFiles, view: &View) -> Result<Self, Error> {
        let shown = files.show(view)?;
        let (moment, settings) = (&*shown.moment, shown.look.world().settings());
        let task = shown.subject.as_ref().and_then(|subject| subject.task);
        let entry = shown.subject.as_ref().and_then(|subject| moment.queries().get(subject.place?));
        let query = match task.and_then(|Id(id)| moment.task(TaskId::new(id))) {
            Some(task) => Some(shown.scene_keys.task(task)?),
            None => entry.map(|entry| shown.scene_keys.query(entry)).transpose()?,
        };
        let card =
            |Id(id)| Card::new(&shown, &files.documents[view.document].timeline, UnitId::new(id));
        let detail = view.selected.map(card).transpose()?;
        let (events, event_count) = event_rows(moment, view.copy.is_some());
        Ok(Self {
            picture: files.picture(view, &shown),
            query,
            detail,
            tolerance: settings.tolerance().to_string(),
            position_key: if shown.look.is_at_end() { END_POSITION } else { "position" },
            expectation: entry.and_then(|entry| card::expectation(&shown, entry)),
            recorded: shown.is_copy,
            stale: files.is_stale(),
            queries: moment.queries().iter().map(|entry| entry.name().into()).collect(),
            task,
            tasks: tasks(moment, task),
            events,
            event_count,
            subject: shown.subject,
        })
    }
}

fn tasks(moment: &Moment, shown: Option<Id>) -> Vec<(Id, String)> {
    let all = moment.tasks().enumerate();
    let listed = all.filter(|&(place, id)| place < MOST_LISTED || Some(id.into()) == shown);
    listed.map(|(_, id)| (id.into(), moment.labels().task_label(id))).collect()
}

/// The first of them, and how many there are. What was recorded says nothing of an edited tick.
fn event_rows(moment: &Moment, is_edited: bool) -> (Vec<EventRow>, usize) {
    let names = moment.labels();
    let events = moment.events().iter().map(|event| EventRow {
        text: event_text(event, names),
        task: event.task().map(Id::from),
        query: None,
        unit: event.unit().map(Id::from),
    });
    let queries =
        moment.queries().iter().enumerate().filter(|_| moment.record().is_some() && !is_edited);
    let hits = queries.flat_map(|(place, entry)| {
        entry.expect().into_iter().flatten().map(move |&id| (place, entry, id))
    });
    let count = events.len() + hits.clone().count();
    let hits = hits.map(|(place, entry, id)| EventRow {
        text: format!("{}: recorded hit {}", entry.name(), names.unit_label(id)),
        task: None,
        query: Some(place),
        unit: Some(id.into()),
    });
    (events.chain(hits).take(MOST_LISTED).collect(), count)
}

pub fn event_text(event: &Event, names: &dyn Names) -> String {
    let task = event.task().map(|id| names.task_label(id) + ":");
    let unit = event.unit().map(|id| names.unit_label(id));
    let remark = match event {
        Event::Hit(strike) if strike.is_burst() => Some("(burst)".into()),
        Event::Bump(bump) => Some(format!("into {}", names.unit_label(bump.blocker()))),
        _ => event.reason().map(|reason| format!("({reason})")),
    };
    let words: Vec<_> =
        [task, Some(event.kind().into()), unit, remark].into_iter().flatten().collect();
    words.join(" ")
}
