//! The keys and values of each part of a scene.

use std::collections::BTreeMap;
use std::prelude::rust_2024::*;

use crate::scene::names::TagNames;
use crate::scene::{Scene, SceneQuery, SceneTask};
use crate::sim::Action;
use crate::text::{Mapped, Node};
use crate::{Command, Faction, Fx, Settings, TaskId, Unit, UnitId, Vec2};

pub(super) struct Writer<'a> {
    scene: &'a Scene,
    tag_names: TagNames,
    /// Those that are still to be written: each goes with the first unit of its id.
    unit_expects: BTreeMap<UnitId, Vec2>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        Self { scene, tag_names: scene.tag_names.clone(), unit_expects: scene.unit_expects.clone() }
    }

    pub(super) fn top(&self) -> Node {
        let (world, settings) = (&self.scene.world, self.scene.world.settings());
        let factions = || (0..Faction::COUNT).map(Faction::new);
        let pairs = factions().flat_map(|a| factions().map(move |b| [a, b]));
        let allies = pairs.filter(|&[a, b]| a < b && world.are_allied(a, b)).collect();
        let tags: Vec<_> = self.tag_names.0.iter().map(|name| text(name)).collect();
        Node::table([
            ("version", Node::Whole(1)),
            ("rules", settings.rules().get().to_node()),
            ("content", unless(self.scene.content, 0)),
            ("ticks", unless(self.scene.ticks, 0)),
            ("tolerance", unless(settings.tolerance(), Settings::new().tolerance())),
            ("cell_size", settings.cell_size().to_node()),
            ("bounds", settings.bounds().map(|bounds| [bounds.min(), bounds.max()]).to_node()),
            ("allies", unless(allies, Vec::new())),
            ("tags", if tags.is_empty() { Node::None } else { Node::List(tags) }),
        ])
    }

    pub(super) fn unit(&mut self, id: UnitId, unit: &Unit) -> Node {
        let first = Node::table([
            ("id", id.to_node()),
            ("name", self.scene.unit_name(id).map_or(Node::None, text)),
            ("position", unit.position().to_node()),
        ]);
        let expect = self.unit_expects.remove(&id).to_node();
        self.finished(first.and(unit.to_node()).and(Node::table([("expect", expect)])))
    }

    pub(super) fn query(&mut self, entry: &SceneQuery) -> Node {
        let keys = Node::table([("name", text(entry.name()))]).and(entry.query().to_node());
        self.finished(keys.and(Node::table([("expect", entry.expect().map(Vec::from).to_node())])))
    }

    pub(super) fn task(&mut self, entry: &SceneTask) -> Node {
        let hits =
            |hits: &[(u64, UnitId)]| Vec::from_iter(hits.iter().map(|hit| [hit.0, hit.1.get()]));
        let keys = Node::table([("name", text(entry.name()))])
            .and(entry.task().query().to_node())
            .and(Node::table([("start", unless(entry.start_tick(), 1))]))
            .and(entry.task().to_node());
        self.finished(keys.and(Node::table([("expect", entry.expect().map(hits).to_node())])))
    }

    pub(super) fn command(&mut self, tick: u64, command: &Command) -> Node {
        Node::table([("tick", tick.to_node())]).and(match command.0 {
            Action::Spawn(id, ref unit) => Node::table([("spawn", self.unit(id, unit))]),
            _ => self.finished(command.to_node()),
        })
    }

    /// A table with names for its tags, groups and tasks, and without what goes without saying.
    fn finished(&mut self, table: Node) -> Node {
        let (radius, is_nearest) = (table.get("radius").clone(), !table.get("nearest").is_none());
        let Node::Table(entries) = table else { return table };
        let scene = self.scene;
        let finished = |(key, value)| match (key, value) {
            (_, Node::Tags(tags)) => {
                self.tag_names.cover(tags);
                (key, Node::List(self.tag_names.of(tags).map(text).collect()))
            }
            ("group", Node::Whole(id)) => {
                (key, scene.group_names.get(&id).map_or(Node::Whole(id), |name| text(name)))
            }
            ("stop" | "task", Node::Whole(id)) => {
                (key, scene.task(TaskId::new(id)).map_or(Node::None, |task| text(task.name())))
            }
            ("limit", Node::Whole(1)) if is_nearest => (key, Node::None),
            ("inner_radius", Node::Fx(inner)) if inner == Fx::ZERO => (key, Node::None),
            ("end_radius", end) if end == radius => (key, Node::None),
            (_, value) => (key, self.finished(value)),
        };
        Node::table(entries.into_iter().map(finished))
    }
}

fn text(text: &str) -> Node {
    Node::Text(text.into())
}

/// Leaves out a value that is the default.
fn unless<T: Mapped + PartialEq>(value: T, default: T) -> Node {
    (value != default).then_some(value).to_node()
}
