//! A scene or a replay, as a sequence of ticks to play.

use std::io::{Read, Seek};
use std::sync::Arc;

use crate::debug::prelude::*;
use crate::debug::script::Script;
use crate::debug::tools::Error;
use crate::replay::Reader;
use crate::scene::{Scene, SceneQuery};

pub(super) trait Input: Read + Seek + Send {}

impl<T: Read + Seek + Send> Input for T {}

pub(super) enum Source {
    Scene(Arc<Scene>),
    Replay(Box<Reader<Box<dyn Input>>>),
}

impl Source {
    /// The script of a tick, which for a replay must be the next. `None` past the end.
    pub(super) fn read(&mut self, tick: u64) -> Result<Option<Script>, Error> {
        Ok(match self {
            Self::Scene(_) if tick == 0 => Some(Script::Still),
            Self::Scene(scene) => {
                (tick <= scene.ticks()).then(|| Script::Step(scene.commands(tick).into()))
            }
            Self::Replay(reader) => reader.next().transpose()?.map(|it| Script::Record(it.into())),
        })
    }

    pub(super) fn queries(&self, script: &Script) -> Vec<SceneQuery> {
        match (self, script) {
            (Self::Scene(scene), Script::Still) => scene.queries().into(),
            (_, Script::Record(record)) => {
                let entries = record.queries().iter().zip(1..).map(|(own, number)| {
                    let name = own.name().map_or_else(|| format!("query-{number}"), String::from);
                    SceneQuery::new(name, own.query().clone()).with_expect(own.ids())
                });
                entries.collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) const fn noun(&self) -> &'static str {
        if matches!(self, Self::Scene(_)) { "scene" } else { "replay" }
    }
}
