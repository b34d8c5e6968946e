//! A file that is open, and what a view of it shows. All that is kept here is a cache.

use std::sync::Arc;

use hitlock::TaskId;
use hitlock::debug::tools::Timeline;
use hitlock::debug::{Look, Moment, Subject};
use hitlock::scene::Scene;
use serde::Serialize;

use super::Error;
use super::edit::Edits;
use super::request::{Id, View};
use super::scene_keys::SceneKeys;
use super::whole_path::WholePath;
use crate::names::Names;

pub struct Document {
    pub name: String,
    pub about: String,
    /// The scene without edits, once there have been any.
    original: Option<Scene>,
    edits: Edits,
    /// Of the file with those edits.
    pub timeline: Timeline,
    /// The tick that was asked for last.
    moment: Option<Arc<Moment>>,
    /// The same for a whole path, with its task and its first tick.
    whole: Option<(TaskId, u64, Option<Arc<WholePath>>)>,
}

/// What a view comes to.
pub struct Shown {
    pub moment: Arc<Moment>,
    pub subject: Option<NamedSubject>,
    pub look: Look,
    /// Whether an edit goes to a copy of the tick, and not to the scene.
    pub is_copy: bool,
    pub scene_keys: SceneKeys,
    /// Whether the view is of a task's whole life, and that if the task ever acts.
    pub is_whole: bool,
    pub whole: Option<Arc<WholePath>>,
}

/// The subject, which stays the same even in a tick that it has no part in.
#[derive(Serialize)]
pub struct NamedSubject {
    kind: &'static str,
    pub name: String,
    pub task: Option<Id>,
    pub place: Option<usize>,
    /// Why it does nothing.
    note: Option<String>,
}

impl NamedSubject {
    pub fn subject(&self) -> Option<Subject> {
        self.task.map(|Id(id)| Subject::Task(TaskId::new(id))).or(self.place.map(Subject::Query))
    }
}

impl Document {
    pub fn new(name: String, about: String, timeline: Timeline) -> Self {
        Self {
            name,
            about,
            original: None,
            edits: Edits::default(),
            timeline,
            moment: None,
            whole: None,
        }
    }

    pub fn edit(&mut self, edits: &Edits) -> Result<(), Error> {
        if *edits != self.edits {
            let scene =
                self.timeline.scene().ok_or("a replay cannot be edited, only a copy of a tick")?;
            let edited = edits.applied_to(self.original.get_or_insert_with(|| scene.clone()))?;
            (self.timeline, self.edits) = (Timeline::of_scene(edited), edits.clone());
            (self.moment, self.whole) = (None, None);
        }
        Ok(())
    }

    pub fn moment(&mut self, tick: u64) -> Result<Arc<Moment>, Error> {
        let moment = match self.moment.take().filter(|moment| moment.tick() == tick) {
            Some(moment) => moment,
            None => self.timeline.moment(tick)?.into(),
        };
        Ok(Arc::clone(self.moment.insert(moment)))
    }

    pub fn show(&mut self, view: &View) -> Result<Shown, Error> {
        let mut moment = self.moment(view.tick)?;
        let followed = view.task.filter(|_| view.whole).map(|Id(id)| TaskId::new(id));
        let whole = followed.map(|task| self.whole_path(task, &moment)).transpose()?.flatten();
        let is_copy = view.tick > 0 && followed.is_none() || self.timeline.scene().is_none();
        let mut scene_keys = SceneKeys::of(&moment);
        if let Some(edits) = view.copy.as_ref().filter(|_| is_copy && followed.is_none()) {
            moment = edits.played_on(&moment, &mut scene_keys)?.into();
        }
        let mut subject = choose(view, &moment);
        let look = moment.look(subject.as_ref().and_then(NamedSubject::subject));
        let acts = if followed.is_some() { whole.is_some() } else { look.explanation().is_some() };
        if let Some(chosen) = subject.as_mut().filter(|_| !acts) {
            let why = match (chosen.task, chosen.place) {
                _ if followed.is_some() => "acts in no tick".into(),
                (Some(Id(id)), _) => self.timeline.why_idle(&moment, TaskId::new(id)),
                (None, Some(_)) => "is refused, as its caster is not there".into(),
                (None, None) => format!("is not asked in tick {}", view.tick),
            };
            chosen.note = Some(format!("{} {why}.", chosen.name));
        }
        Ok(Shown {
            moment,
            subject,
            look,
            is_copy,
            scene_keys,
            is_whole: followed.is_some(),
            whole,
        })
    }

    /// Of the task that has this id in a tick, or else of the first that has it.
    fn whole_path(&mut self, task: TaskId, now: &Moment) -> Result<Option<Arc<WholePath>>, Error> {
        let known =
            self.whole.as_ref().filter(|(own, ..)| *own == task).map(|&(_, first, _)| first);
        let first = match (self.timeline.scene(), now.first_tick_of(task).or(known)) {
            (Some(scene), _) => {
                scene.task(task).map(|it| it.start_tick()).filter(|&it| it <= scene.ticks())
            }
            (None, Some(first)) => Some(first.max(self.timeline.first_tick() + 1)),
            (None, None) => self.timeline.find_task(|own, _| own == task)?.map(|(_, first)| first),
        };
        let Some(first) = first else { return Ok(None) };
        if known != Some(first) {
            let whole = WholePath::of_task(&mut self.timeline, task, first)?;
            self.whole = Some((task, first, whole.map(Arc::new)));
        }
        Ok(self.whole.as_ref().and_then(|(.., whole)| whole.clone()))
    }
}

fn choose(view: &View, moment: &Moment) -> Option<NamedSubject> {
    let task = |id: TaskId| {
        let name = moment.labels().task_label(id);
        NamedSubject { kind: "task", name, task: Some(id.into()), place: None, note: None }
    };
    let query = |name: &str, place| NamedSubject {
        kind: "query",
        name: name.into(),
        task: None,
        place,
        note: None,
    };
    let all = moment.queries();
    let mut places =
        [view.query].into_iter().chain(0..all.len()).filter(|&place| place < all.len());
    match (view.task, &view.query_name) {
        (Some(Id(id)), _) => Some(task(TaskId::new(id))),
        _ if view.bare => None,
        (None, Some(name)) => Some(query(name, places.find(|&place| all[place].name() == name))),
        (None, None) => {
            let first = places.next().map(|place| query(all[place].name(), Some(place)));
            first.or_else(|| moment.tasks().next().map(task))
        }
    }
}
