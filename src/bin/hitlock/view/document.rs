//! A file that is open, and what a view of it shows. The page holds the view, edits and all, so
//! tabs do not disturb each other; all that is kept here is a cache.

use std::sync::Arc;

use hitlock::scene::{Scene, SceneQuery};
use hitlock::{Explanation, TaskId};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Fault;
use super::edit::Edits;
use super::moment::{Choice, Moment};
use super::picture::{Picture, Subject};
use super::source::Source;
use super::timeline::Timeline;

/// An id. It travels as a string, since JavaScript's numbers cannot hold them all.
#[derive(Clone, Copy)]
pub struct Id(pub u64);

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    pub document: usize,
    pub tick: u64,
    pub query: usize,
    pub task: Option<Id>,
    pub selected: Option<Id>,
    /// Of a scene file.
    pub edits: Edits,
    /// Of the still copy of a tick.
    pub copy: Option<Edits>,
}

pub struct Document {
    pub name: String,
    pub about: String,
    /// The scene without edits. `None` for a replay.
    original: Option<Arc<Scene>>,
    edits: Edits,
    /// Of the source with those edits.
    timeline: Timeline,
}

/// What a view comes to.
pub struct Shown {
    pub scene: Arc<Scene>,
    query: usize,
    pub explanation: Option<Explanation>,
    /// Unless it is the start of a scene.
    pub moment: Option<Arc<Moment>>,
}

impl Document {
    pub fn new(name: String, about: String, source: Source) -> Self {
        let original = source.scene().cloned();
        Self { name, about, original, edits: Edits::default(), timeline: Timeline::new(source) }
    }

    pub fn source(&self) -> &Source {
        &self.timeline.source
    }

    pub fn timeline(&mut self, edits: &Edits) -> Result<&mut Timeline, Fault> {
        if *edits != self.edits {
            let refusal = || Fault::from("a replay cannot be edited, only a copy of a tick");
            let scene = edits.applied_to(self.original.as_ref().ok_or_else(refusal)?)?;
            self.timeline = Timeline::new(Source::Scene(Arc::new(scene)));
            self.edits = edits.clone();
        }
        Ok(&mut self.timeline)
    }

    pub fn show(&mut self, view: &View) -> Result<Shown, Fault> {
        let timeline = self.timeline(&view.edits)?;
        if let Some(scene) = timeline.source.scene().filter(|_| view.tick == 0) {
            return Shown::of_query(Arc::clone(scene), view.query, None);
        }
        let task = view.task.map(|Id(id)| TaskId::new(id));
        let moment = timeline.moment(view.tick, Choice { task, query: view.query })?;
        match &view.copy {
            Some(edits) => {
                Shown::of_query(edits.applied_to(&moment.still)?.into(), 0, Some(moment))
            }
            None => Ok(Shown {
                scene: Arc::clone(&moment.still),
                query: 0,
                explanation: moment.explanation.clone(),
                moment: Some(moment),
            }),
        }
    }
}

impl Shown {
    fn of_query(
        scene: Arc<Scene>,
        query: usize,
        moment: Option<Arc<Moment>>,
    ) -> Result<Self, Fault> {
        let explain = |entry: &SceneQuery| scene.world().explain_all(entry.query());
        let explanation = scene.queries().get(query).map(explain).transpose()?;
        Ok(Self { scene, query, explanation, moment })
    }

    pub fn entry(&self) -> Option<&SceneQuery> {
        self.scene.queries().get(self.query)
    }

    pub fn subject(&self) -> Option<Subject<'_>> {
        Some(Subject { query: self.entry()?.query(), explanation: self.explanation.as_ref()? })
    }

    pub fn picture(&self) -> Picture {
        let name = |id| self.scene.unit_name(id).map(String::from);
        Picture::new(self.scene.world(), self.subject(), name)
            .with_others(self.moment.iter().flat_map(|moment| &moment.others))
    }
}
