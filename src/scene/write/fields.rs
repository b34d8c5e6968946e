//! The keys and values of each part of a scene.

use std::prelude::rust_2024::*;

use super::item::{Fields, Item};
use crate::scene::names::TagNames;
use crate::scene::words::{ORDERS, SPACES, TARGETS, word_for};
use crate::scene::{Scene, SceneQuery, SceneTask};
use crate::sim::Action;
use crate::{
    Angle, Command, Faction, Filter, Fx, Height, Query, QueryKind, Rules, Settings, Shape,
    ShapeKind, Tags, TargetRadius, Task, Unit, UnitChange, UnitId, Vec2,
};

pub(super) struct Writer<'a> {
    scene: &'a Scene,
    tag_names: TagNames,
}

impl<'a> Writer<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        Self { scene, tag_names: scene.tag_names.clone() }
    }

    pub(super) fn top(&self) -> Fields {
        let (world, settings) = (&self.scene.world, self.scene.world.settings());
        let factions = || (0..Faction::COUNT).map(Faction::new);
        let pairs = factions().flat_map(|a| factions().map(move |b| (a, b)));
        Fields::default()
            .with("version", 1_u32)
            .unless("rules", settings.rules().get(), Rules::V1.get())
            .unless("content", self.scene.content, 0)
            .unless("ticks", self.scene.ticks, 0)
            .unless("tolerance", settings.tolerance(), Settings::new().tolerance())
            .maybe("cell_size", settings.cell_size())
            .list("allies", pairs.filter(|&(a, b)| a < b && world.are_allied(a, b)).collect())
            .list("tags", self.tag_names.0.iter().map(String::as_str).collect())
    }

    fn tags(&mut self, tags: Tags) -> Item {
        self.tag_names.cover(tags);
        self.tag_names.of(tags).collect()
    }

    pub(super) fn unit(&mut self, id: UnitId, unit: &Unit) -> Fields {
        fn other<T: PartialEq>(value: T, default: T) -> Option<T> {
            (value != default).then_some(value)
        }
        let plain = Unit::point();
        let change = UnitChange {
            body: other(unit.body.clone(), plain.body),
            position: Some(unit.position),
            facing: other(unit.facing, plain.facing),
            velocity: other(unit.velocity, plain.velocity),
            faction: other(unit.faction, plain.faction),
            tags: other(unit.tags, plain.tags),
            alive: other(unit.alive, plain.alive),
            invulnerable: other(unit.invulnerable, plain.invulnerable),
            height: other(unit.height, plain.height),
            user: other(unit.user, plain.user),
            ..UnitChange::new()
        };
        self.change(id, self.scene.unit_name(id), &change)
    }

    fn change(&mut self, id: UnitId, name: Option<&str>, change: &UnitChange) -> Fields {
        let body = change.body.as_ref();
        Fields::default()
            .with("id", id)
            .maybe("name", name)
            .maybe("position", change.position)
            .maybe("facing", change.facing)
            .maybe("velocity", change.velocity)
            .maybe("radius", body.filter(|body| body.shape.is_none()).map(|body| body.radius))
            .maybe("shape", body.and_then(|body| body.shape.as_deref()).map(shape))
            .maybe("faction", change.faction)
            .maybe("tags", change.tags.map(|tags| self.tags(tags)))
            .maybe("alive", change.alive)
            .maybe("invulnerable", change.invulnerable)
            .maybe("height", change.height.map(height))
            .maybe("user", change.user)
    }

    pub(super) fn query(&mut self, entry: &SceneQuery) -> Fields {
        let query = entry.query();
        self.shared(entry.name(), query)
            .unless("moving_targets", query.has_moving_targets(), false)
            .unless("skip_separating", query.skips_separating(), false)
            .maybe("expect", entry.expect().map(|ids| ids.iter().copied().collect::<Item>()))
    }

    /// What queries and tasks both have.
    fn shared(&mut self, name: &str, query: &Query) -> Fields {
        let fields = Fields::default().with("name", name).maybe("caster", query.caster());
        let (fields, default_limit) = match query.kind() {
            QueryKind::Overlap { shape: form } => (fields.with("shape", shape(form)), None),
            QueryKind::Sweep { shape: form, motion } => {
                (fields.with("shape", shape(form)).with("sweep", *motion), None)
            }
            QueryKind::Nearest { range } => {
                let nearest = Fields::default().with("range", *range);
                (fields.with("nearest", nearest.maybe("min_range", query.min_range())), Some(1))
            }
        };
        let default_space = if query.caster().is_some() { "caster" } else { "world" };
        let fields = fields
            .unless("space", word_for(SPACES, &query.space()), default_space)
            .unless("offset", query.offset(), Vec2::ZERO)
            .unless("rotation", query.rotation(), Angle::ZERO);
        self.filter(fields, query.filter())
            .maybe("target_radius", target_radius(query.target_radius()))
            .unless("order", word_for(ORDERS, &query.order()), "distance")
            .maybe("limit", query.limit().filter(|_| query.limit() != default_limit))
    }

    fn filter(&mut self, fields: Fields, filter: &Filter) -> Fields {
        fields
            .maybe("targets", filter.targets().map(|targets| word_for(TARGETS, &targets)))
            .maybe("faction", filter.faction())
            .list("require_tags", self.tags(filter.required_tags()))
            .list("exclude_tags", self.tags(filter.excluded_tags()))
            .list("exclude", filter.excluded_units().iter().copied().collect())
            .unless("include_dead", filter.includes_dead(), false)
            .unless("include_invulnerable", filter.includes_invulnerable(), false)
            .maybe("height", filter.height().ends())
    }

    pub(super) fn task(&mut self, entry: &SceneTask) -> Fields {
        let task = entry.task();
        let duration =
            |ticks| if ticks == Task::FOREVER { "forever".into() } else { Item::Whole(ticks) };
        let group =
            |id| self.scene.group_names.get(&id).cloned().map_or(Item::Whole(id), Item::Text);
        let group = task.group().map(group);
        let chain = |(jumps, range)| Fields::default().with("jumps", jumps).with("range", range);
        self.shared(entry.name(), task.query())
            .unless("user", task.user(), 0)
            .unless("start", entry.start_tick(), 1)
            .maybe("duration", task.duration_ticks().map(duration))
            .maybe("interval", task.interval_ticks())
            .maybe("group", group)
            .maybe("max_hits", task.max_hits())
            .unless("aura", task.is_aura(), false)
            .unless("swept", task.is_swept(), task.velocity().is_some())
            .maybe("velocity", task.velocity())
            .maybe("range", task.range())
            .list("blocked_by", self.tags(task.blocked_by()))
            .maybe("homing", task.homing())
            .maybe("turn_rate", task.turn_rate())
            .unless("target_only", task.is_target_only(), false)
            .maybe("chain", task.chain().map(chain))
            .unless("growth", task.growth(), Fx::ZERO)
            .maybe("max_growth", task.max_growth())
            .maybe("expect", entry.expect().map(|hits| hits.iter().copied().collect::<Item>()))
    }

    pub(super) fn command(&mut self, tick: u64, command: &Command) -> Fields {
        let (scene, fields) = (self.scene, Fields::default().with("tick", tick));
        match &command.0 {
            Action::Spawn(id, unit) => fields.with("spawn", self.unit(*id, unit)),
            Action::Despawn(id) => fields.with("despawn", *id),
            Action::Set(id, change) => fields.with("set", self.change(*id, None, change)),
            Action::MoveTo(id, position) => fields
                .with("move_to", Fields::default().with("id", *id).with("position", *position)),
            Action::KnockBack(..) | Action::Place(..) | Action::Steer(..) => todo!(),
            Action::Stop(id) => fields.maybe("stop", scene.task(*id).map(SceneTask::name)),
            Action::SetAllied(a, b, allied) => {
                let alliance = Fields::default().with("factions", (*a, *b)).with("allied", *allied);
                fields.with("alliance", alliance)
            }
            Action::Start(..) => unreachable!("a scene keeps its tasks apart from its commands"),
        }
    }
}

fn height(height: Height) -> Item {
    height.ends().map_or_else(|| "any".into(), Item::from)
}

fn target_radius(rule: TargetRadius) -> Option<Item> {
    match rule {
        TargetRadius::Body => None,
        TargetRadius::Center => Some("center".into()),
        TargetRadius::Fixed(radius) => Some(Fields::default().with("fixed", radius).into()),
        TargetRadius::AtLeast(radius) => Some(Fields::default().with("at_least", radius).into()),
    }
}

fn shape(shape: &Shape) -> Fields {
    let kind = |word: &str| Fields::default().with("kind", word);
    match shape.kind() {
        ShapeKind::Point => kind("point"),
        ShapeKind::Circle { radius } => kind("circle").with("radius", radius),
        ShapeKind::Sector { radius, arc, inner_radius } => kind("sector")
            .with("radius", radius)
            .with("arc", arc)
            .unless("inner_radius", inner_radius, Fx::ZERO),
        ShapeKind::Box { half_extents } => kind("box").with("half_extents", half_extents),
        ShapeKind::Capsule { from, to, radius, end_radius } => kind("capsule")
            .with("from", from)
            .with("to", to)
            .with("radius", radius)
            .unless("end_radius", end_radius, radius),
        ShapeKind::Polygon { points } => {
            kind("polygon").with("points", points.iter().copied().collect::<Item>())
        }
    }
}
