//! A scene, and what can be asked of it.

use std::collections::{BTreeMap, BTreeSet};
use std::format;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::prelude::rust_2024::*;
use std::sync::OnceLock;

use super::names::{NamedList, TagNames};
use super::write::Syntax;
use super::{SceneError, SceneQuery, SceneTask, read, schedule, syntax, write};
use crate::{Command, Fx, Rules, TaskId, UnitId, Vec2, World};

/// A world at tick 0, the queries to ask of it, and the tasks and commands of its ticks.
///
/// A scene is always valid: whatever is read or added is checked, and a refusal changes nothing.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(super) world: World,
    pub(super) content: u64,
    pub(super) ticks: u64,
    pub(super) queries: NamedList<SceneQuery>,
    pub(super) tasks: NamedList<SceneTask>,
    /// With their ticks, and without the starts of tasks.
    pub(super) commands: Vec<(u64, Command)>,
    pub(super) spawned: BTreeSet<UnitId>,
    pub(super) unit_names: BTreeMap<UnitId, Box<str>>,
    pub(super) unit_expects: BTreeMap<UnitId, Vec2>,
    pub(super) tag_names: TagNames,
    pub(super) group_names: BTreeMap<u64, String>,
    /// Worked out when first needed, and dropped when a task or command is added.
    pub(super) schedule: OnceLock<BTreeMap<u64, Vec<Command>>>,
}

impl Scene {
    /// The most bytes that a scene file can have: 256 MiB.
    pub const MAX_BYTES: usize = 256 << 20;
    /// The most units that a scene file can have, and the most entries of any other list in it.
    pub const MAX_UNITS: usize = 2_000_000;
    /// The last tick that a scene can name.
    pub const MAX_TICKS: u64 = 10_000_000;
    /// How far a unit may end from where it is [expected](Self::unit_expects): 2^-10.
    pub const EXPECT_MARGIN: Fx = Fx::from_bits(1 << 22);

    /// A scene of this world, with no queries and no ticks.
    pub fn new(world: World) -> Self {
        Self {
            world,
            content: 0,
            ticks: 0,
            queries: NamedList::new(),
            tasks: NamedList::new(),
            commands: Vec::new(),
            spawned: BTreeSet::new(),
            unit_names: BTreeMap::new(),
            unit_expects: BTreeMap::new(),
            tag_names: TagNames::default(),
            group_names: BTreeMap::new(),
            schedule: OnceLock::new(),
        }
    }

    /// Reads TOML or JSON, whichever it is, in UTF-8 or UTF-16.
    ///
    /// # Errors
    /// If it is malformed, has a key or value that scenes do not have, or is past a limit.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, SceneError> {
        Self::parse_with_default_rules(bytes, Rules::LATEST)
    }

    /// [`parse`](Self::parse), where a scene that names neither its `rules` nor its `version` gets
    /// these rules in place of the newest. It pins a game's scenes without editing each.
    ///
    /// # Errors
    /// As for `parse`.
    pub fn parse_with_default_rules(
        bytes: impl AsRef<[u8]>,
        rules: Rules,
    ) -> Result<Self, SceneError> {
        let bytes = bytes.as_ref();
        check_size(bytes.len() as u64)?;
        read::scene(syntax::parse(&syntax::decode(bytes)?)?.root(), rules)
    }

    /// [`parse`](Self::parse) for a file.
    ///
    /// # Errors
    /// As for `parse`, and if the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        read_file(path.as_ref()).and_then(Self::parse).map_err(|error| error.in_file(path))
    }

    /// The scene as TOML, without the keys that have their default. Within the limits of a scene
    /// file, it reads back to the same bits. Numbers that a float would change are in strings.
    pub fn to_toml(&self) -> String {
        write::scene(self, Syntax::Toml)
    }

    /// [`to_toml`](Self::to_toml), but as JSON.
    pub fn to_json(&self) -> String {
        write::scene(self, Syntax::Json)
    }

    /// The world at tick 0.
    pub const fn world(&self) -> &World {
        &self.world
    }

    /// The game's own version of its content.
    pub const fn content(&self) -> u64 {
        self.content
    }

    /// How many ticks it runs for.
    pub const fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The queries, in order.
    pub fn queries(&self) -> &[SceneQuery] {
        &self.queries.entries
    }

    /// The query of this name.
    pub fn query(&self, name: &str) -> Option<&SceneQuery> {
        self.queries.place(name).map(|place| &self.queries.entries[place])
    }

    /// The tasks and their ids, which count from 1.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = (TaskId, &SceneTask)> + Clone {
        self.tasks.entries.iter().enumerate().map(|(place, task)| (id_at(place), task))
    }

    /// The task with this id.
    pub fn task(&self, id: TaskId) -> Option<&SceneTask> {
        self.tasks.entries.get(usize::try_from(id.get().checked_sub(1)?).ok()?)
    }

    /// The id of the task of this name.
    pub fn task_id(&self, name: &str) -> Option<TaskId> {
        self.tasks.place(name).map(id_at)
    }

    /// What to pass to [`Sim::step`](crate::Sim::step) for a tick, from 1: that tick's commands,
    /// then the starts of its tasks.
    ///
    /// Two kinds of task are started early, with a delay that makes up for it. One in a group goes
    /// with the group's first, so that the group's memory lasts. One that is stopped at or before
    /// its start goes just before that stop.
    pub fn commands(&self, tick: u64) -> &[Command] {
        self.schedule.get_or_init(|| schedule::of(self)).get(&tick).map_or(&[], Vec::as_slice)
    }

    /// The name of a unit, whether it is there at tick 0 or spawned later.
    pub fn unit_name(&self, id: UnitId) -> Option<&str> {
        self.unit_names.get(&id).map(|name| &**name)
    }

    /// All units that have a name, by id.
    pub fn unit_names(&self) -> impl ExactSizeIterator<Item = (UnitId, &str)> + Clone {
        self.unit_names.iter().map(|(&id, name)| (id, &**name))
    }

    /// The units that have an `expect`, by id, and where each should stand after the last tick.
    pub fn unit_expects(&self) -> impl ExactSizeIterator<Item = (UnitId, Vec2)> + Clone {
        self.unit_expects.iter().map(|(&id, &position)| (id, position))
    }

    /// The names of the tags: the first is that of [`Tags::bit(0)`](crate::Tags::bit).
    pub fn tag_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tag_names.0.iter().map(String::as_str)
    }
}

pub(super) const fn id_at(place: usize) -> TaskId {
    TaskId::new(place as u64 + 1)
}

pub(super) fn check_size(bytes: u64) -> Result<(), SceneError> {
    if bytes > Scene::MAX_BYTES as u64 {
        let limit = Scene::MAX_BYTES >> 20;
        return Err(SceneError::new(format!("the file is larger than the limit of {limit} MiB")));
    }
    Ok(())
}

fn read_file(path: &Path) -> Result<Vec<u8>, SceneError> {
    let unreadable = |error: io::Error| SceneError::new(format!("cannot read the file: {error}"));
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_size(size)?;
    // A pipe has no size to check beforehand.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(Scene::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}
