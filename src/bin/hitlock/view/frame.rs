//! All that the page shows at once: the picture, and the text around it.

use hitlock::debug::tools::Drawing;
use hitlock::debug::{Moment, Picture};
use hitlock::scene::{Scene, SceneQuery};
use hitlock::{Event, TaskId, Unit, UnitId};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::card::{self, Card};
use super::document::{NamedSubject, Shown};
use super::edit::END_POSITION;
use super::files::OpenFiles;
use super::request::{Id, View};
use super::{Error, warnings};
use crate::names::Names;
use crate::output::tick_range;

/// Of the events and of the tasks of one tick.
const MOST_LISTED: usize = 500;

#[derive(Serialize)]
pub struct Frame {
    #[serde(flatten)]
    picture: Picture,
    drawing: Drawing,
    /// Around the subject and the selected unit.
    spot: Option<[f64; 4]>,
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
    whole: Option<Whole>,
    warnings: Vec<String>,
    /// A scene's tasks, with the ticks that they start in.
    abilities: Vec<(Id, String, u64)>,
    stale: bool,
    queries: Vec<String>,
    task: Option<Id>,
    tasks: Vec<(Id, String)>,
    events: Vec<EventRow>,
    event_count: usize,
}

/// What a view of a task's whole life has besides.
#[derive(Serialize)]
struct Whole {
    ticks: Option<String>,
    /// By id, where the units begin, which is what a drag changes.
    homes: Map<String, Value>,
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
        let picture = files.picture(view, &shown);
        let (timeline, moment) = (&files.documents[view.document].timeline, &*shown.moment);
        let task = shown.subject.as_ref().and_then(|subject| subject.task);
        let entry = shown.subject.as_ref().and_then(|subject| moment.queries().get(subject.place?));
        let selected = view.selected.map(|Id(id)| UnitId::new(id));
        let (events, event_count) = event_rows(moment, view.copy.is_some());
        let is_at_end = shown.look.is_at_end() && shown.is_copy;
        Ok(Self {
            drawing: picture.drawing(view.step),
            spot: selected.map(|unit| picture.focus_on(unit)),
            picture,
            query: subject_keys(&shown, timeline.scene(), entry)?,
            detail: selected.map(|id| Card::new(&shown, timeline, id)).transpose()?,
            tolerance: shown.look.world().settings().tolerance().to_string(),
            position_key: if is_at_end { END_POSITION } else { "position" },
            expectation: entry.and_then(|entry| card::expectation(&shown, entry)),
            recorded: shown.is_copy,
            whole: shown.is_whole.then(|| Whole::new(&shown, timeline.scene())),
            warnings: match (timeline.scene(), view.copy.as_ref().filter(|_| shown.is_copy)) {
                (_, Some(edits)) => warnings::of_copy(edits, moment),
                (scene, None) => {
                    scene.filter(|_| !shown.is_copy).map(Scene::warnings).unwrap_or_default()
                }
            },
            abilities: timeline.scene().map(abilities).unwrap_or_default(),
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

impl Whole {
    fn new(shown: &Shown, scene: Option<&Scene>) -> Self {
        let units = scene.into_iter().flat_map(|scene| scene.world().units());
        let home = |(id, unit): (UnitId, Unit)| (id.to_string(), json!(unit.position()));
        let ticks = shown.whole.as_ref().map(|whole| tick_range(whole.ticks));
        Self { ticks, homes: units.map(home).collect() }
    }
}

/// A whole path has those of the scene's task. That of a replay has none, as it cannot be edited.
fn subject_keys(
    shown: &Shown,
    scene: Option<&Scene>,
    entry: Option<&SceneQuery>,
) -> Result<Option<Value>, Error> {
    let Shown { moment, scene_keys, subject, .. } = shown;
    let keys = match subject.as_ref().and_then(|subject| subject.task).map(|Id(id)| TaskId::new(id))
    {
        Some(id) if shown.is_whole => {
            let entry = scene.and_then(|scene| scene.task(id));
            entry.map(|entry| scene_keys.task(entry.task().clone(), entry.start_tick()))
        }
        Some(id) => moment.task(id).map(|task| scene_keys.task(task, 1)),
        None => entry.map(|entry| scene_keys.query(entry)),
    };
    keys.transpose()
}

fn abilities(scene: &Scene) -> Vec<(Id, String, u64)> {
    let listed = scene.tasks().take(MOST_LISTED);
    listed.map(|(id, entry)| (id.into(), entry.name().into(), entry.start_tick())).collect()
}

fn tasks(moment: &Moment, shown: Option<Id>) -> Vec<(Id, String)> {
    let all = moment.tasks().enumerate();
    let listed = all.filter(|&(place, id)| place < MOST_LISTED || Some(id.into()) == shown);
    listed.map(|(_, id)| (id.into(), moment.labels().task_label(id))).collect()
}

/// The first of them, and how many there are. What was recorded says nothing of an edited tick.
fn event_rows(moment: &Moment, is_edited: bool) -> (Vec<EventRow>, usize) {
    let names = moment;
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
