//! What a scene allows, but its author can hardly have meant.

use std::format;
use std::prelude::rust_2024::*;

use super::Scene;
use super::error::{Excerpt, suggestion};
use super::names::TagNames;
use crate::Tags;
use crate::sim::Action;
use crate::text::{Mapped, Node};

impl Scene {
    /// A sentence for each tag that is asked for but that no unit ever has, for each homing on a
    /// unit that never exists, and for tags that differ only by the stops or commas around them.
    /// These are usually slips. The wording may change.
    pub fn warnings(&self) -> Vec<String> {
        let mut lint = Lint::new(self);
        for (id, unit) in self.world.units() {
            lint.tags(&|| format!("unit {id}"), "blocked_by", unit.blocked_by());
            lint.tags(&|| format!("unit {id}"), "through_walls", unit.through_walls());
        }
        for entry in self.queries() {
            lint.keys(&|| format!("query \"{}\"", Excerpt(entry.name())), &entry.query().to_node());
        }
        for (_, entry) in self.tasks() {
            lint.keys(&|| format!("task \"{}\"", Excerpt(entry.name())), &entry.task().to_node());
        }
        for (tick, command) in &self.commands {
            lint.keys(&|| format!("a command of tick {tick}"), &command.to_node());
        }
        lint.twin_tags();
        lint.warnings
    }
}

/// Says whose key it is.
type Owner<'a> = &'a dyn Fn() -> String;

struct Lint<'a> {
    scene: &'a Scene,
    names: TagNames,
    /// The tags that some unit has at some time.
    held: Tags,
    reported: Tags,
    warnings: Vec<String>,
}

impl<'a> Lint<'a> {
    fn new(scene: &'a Scene) -> Self {
        let later = scene.commands.iter().filter_map(|(_, command)| match &command.0 {
            Action::Spawn(_, unit) => Some(unit.tags()),
            Action::Set(_, change) => change.unpack().tags(),
            _ => None,
        });
        let held = scene.world.units().map(|(_, unit)| unit.tags()).chain(later);
        let (held, mut names) = (held.fold(Tags::NONE, Tags::union), scene.tag_names.clone());
        names.cover(Tags::from_bits(u64::MAX));
        Self { scene, names, held, reported: Tags::NONE, warnings: Vec::new() }
    }

    fn keys(&mut self, owner: Owner<'_>, table: &Node) {
        for (key, value) in table.entries() {
            match (*key, value) {
                (_, &Node::Tags(tags)) => self.tags(owner, key, tags),
                ("homing", &Node::Whole(id)) if !self.scene.ever_has(id.into()) => {
                    self.warnings.push(format!("{}: homing: there is never a unit {id}", owner()));
                }
                ("burst", _) => self.keys(&|| format!("the burst of {}", owner()), value),
                _ => self.keys(owner, value),
            }
        }
    }

    fn tags(&mut self, owner: Owner<'_>, key: &str, tags: Tags) {
        let missing = tags.without(self.held | self.reported);
        if missing == Tags::NONE || tags == Tags::ALL {
            return;
        }
        self.reported |= missing;
        let held: Vec<_> = self.names.of(self.held).collect();
        for name in self.names.of(missing) {
            let hint = match held[..] {
                [] => "no unit has any".into(),
                _ => suggestion(name, held.iter().copied()),
            };
            let (owner, name) = (owner(), Excerpt(name));
            self.warnings
                .push(format!("{owner}: {key}: no unit ever has the tag \"{name}\": {hint}"));
        }
    }

    fn twin_tags(&mut self) {
        let is_stray = |c: char| c.is_whitespace() || ['.', ','].contains(&c);
        let names: Vec<_> = self.names.of(self.held).collect();
        for (count, name) in names.iter().enumerate() {
            let bare = name.trim_matches(is_stray);
            let is_twin = |other: &&&str| other.trim_matches(is_stray).eq_ignore_ascii_case(bare);
            if let Some(twin) = names[..count].iter().find(is_twin) {
                let (twin, name) = (Excerpt(twin), Excerpt(name));
                self.warnings.push(format!("\"{twin}\" and \"{name}\" are two different tags"));
            }
        }
    }
}
