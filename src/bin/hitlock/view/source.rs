//! A scene or a replay, as a simulation to step through.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use hitlock::scene::Scene;
use hitlock::{Command, Decision, Event, Explanation, Sim, TaskId};

use super::Fault;
use crate::failure::Failure;
use crate::input;
use crate::names::Names;

pub enum Source {
    Scene(Arc<Scene>),
}

pub struct Stepped {
    pub explanation: Option<Explanation>,
    /// How the tick differs from its recording.
    pub desync: Option<String>,
}

impl Source {
    pub fn load(path: &Path) -> Result<Self, Failure> {
        Ok(Self::Scene(input::scene(path)?.into()))
    }

    pub fn scene(&self) -> Option<&Arc<Scene>> {
        let Self::Scene(scene) = self;
        Some(scene)
    }

    pub fn names(&self) -> &dyn Names {
        let Self::Scene(scene) = self;
        &**scene
    }

    pub fn tag_names(&self) -> Vec<&str> {
        self.scene().into_iter().flat_map(|scene| scene.tag_names()).collect()
    }

    pub fn ticks(&self) -> RangeInclusive<u64> {
        let Self::Scene(scene) = self;
        0..=scene.ticks()
    }

    pub fn start(&self) -> Sim {
        let Self::Scene(scene) = self;
        Sim::new(scene.world().clone())
    }

    pub fn commands(&self, tick: u64) -> Result<Cow<'_, [Command]>, Fault> {
        let Self::Scene(scene) = self;
        Ok(scene.commands(tick).into())
    }

    pub fn step(
        &self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
        task: Option<TaskId>,
    ) -> Result<Stepped, Fault> {
        let commands = self.commands(sim.tick() + 1)?;
        let explanation = match task {
            Some(task) => sim.step_explained(&commands, events, |_, _| Decision::Accept, task),
            None => {
                sim.step(&commands, events);
                None
            }
        };
        Ok(Stepped { explanation, desync: None })
    }
}
