//! The keys and values of each part of a scene.

use std::collections::BTreeMap;
use std::prelude::rust_2024::*;

use super::item::{Fields, Item};
use crate::fields::{Kind, Record, Value};
use crate::scene::names::TagNames;
use crate::scene::{Scene, SceneQuery, SceneTask};
use crate::sim::Action;
use crate::{
    Command, Faction, Fx, Height, Query, QueryKind, Settings, Shape, ShapeKind, Tags, TargetRadius,
    Task, Unit, UnitChange, UnitId, Vec2,
};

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

    pub(super) fn top(&self) -> Fields {
        let (world, settings) = (&self.scene.world, self.scene.world.settings());
        let factions = || (0..Faction::COUNT).map(Faction::new);
        let pairs = factions().flat_map(|a| factions().map(move |b| (a, b)));
        Fields::default()
            .with("version", 1_u32)
            .with("rules", settings.rules().get())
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

    /// Adds the fields of a record's table that are not at their default, and that `keeps` keeps.
    fn record<R: Record>(
        &mut self,
        fields: Fields,
        record: &R,
        keeps: impl Fn(&str) -> bool,
    ) -> Fields {
        R::FIELDS.iter().filter(|field| keeps(field.key)).fold(fields, |fields, field| match field
            .given(record)
        {
            Some(value) => self.field(fields, field.key, field.kind, value),
            None => fields,
        })
    }

    fn field(&mut self, fields: Fields, key: &'static str, kind: Kind, value: Value) -> Fields {
        let item = match value {
            Value::Flag(value) => value.into(),
            Value::Count(value) => value.into(),
            Value::Number(Task::FOREVER) if key == "duration" => "forever".into(),
            Value::Number(id) if key == "group" => {
                self.scene.group_names.get(&id).cloned().map_or(Item::Whole(id), Item::Text)
            }
            Value::Number(value) => value.into(),
            Value::Fx(value) => value.into(),
            Value::Angle(value) => value.into(),
            Value::Vec2(value) => value.into(),
            Value::Unit(value) => value.into(),
            Value::Units(ids) => ids.as_deref().unwrap_or_default().iter().copied().collect(),
            Value::Faction(value) => value.into(),
            Value::Tags(tags) => self.tags(tags),
            Value::Height(value) => height(value),
            Value::Word(code) => word(kind, code).into(),
            Value::TargetRadius(rule) => target_radius(rule),
            Value::Body(body) => match body.kind() {
                ShapeKind::Point => return fields.with("radius", Fx::ZERO),
                ShapeKind::Circle { radius } => return fields.with("radius", radius),
                _ => shape(&body).into(),
            },
            Value::Chain((jumps, range)) => {
                Fields::default().with("jumps", jumps).with("range", range).into()
            }
            Value::Filter(filter) => return self.record(fields, &filter, |_| true),
            Value::Query(query) => self.query_keys(Fields::default(), &query).into(),
        };
        fields.with(key, item)
    }

    pub(super) fn unit(&mut self, id: UnitId, unit: &Unit) -> Fields {
        let change = UnitChange::between(&Unit::point(), unit).at(unit.position());
        let fields = self.change(id, self.scene.unit_name(id), &change);
        fields.maybe("expect", self.unit_expects.remove(&id))
    }

    fn change(&mut self, id: UnitId, name: Option<&str>, change: &UnitChange) -> Fields {
        let fields = Fields::default().with("id", id).maybe("name", name);
        self.record(fields.maybe("position", change.position), change, |key| key != "position")
    }

    pub(super) fn query(&mut self, entry: &SceneQuery) -> Fields {
        self.query_keys(Fields::default().with("name", entry.name()), entry.query())
            .maybe("expect", entry.expect().map(|ids| ids.iter().copied().collect::<Item>()))
    }

    fn query_keys(&mut self, fields: Fields, query: &Query) -> Fields {
        let is_within_nearest = |key: &str| ["min_range", "from"].contains(&key);
        let fields = fields.maybe("caster", query.caster());
        let (fields, default_limit) = match query.kind() {
            QueryKind::Overlap { shape: form } => (fields.with("shape", shape(form)), None),
            QueryKind::Sweep { shape: form, motion } => {
                (fields.with("shape", shape(form)).with("sweep", *motion), None)
            }
            QueryKind::Nearest { range } => {
                let nearest = Fields::default().with("range", *range);
                (fields.with("nearest", self.record(nearest, query, is_within_nearest)), Some(1))
            }
        };
        self.record(fields, query, |key| match key {
            "caster" => false,
            "limit" => query.limit() != default_limit,
            _ => !is_within_nearest(key),
        })
    }

    pub(super) fn task(&mut self, entry: &SceneTask) -> Fields {
        let fields =
            self.query_keys(Fields::default().with("name", entry.name()), entry.task().query());
        self.record(fields.unless("start", entry.start_tick(), 1), entry.task(), |_| true)
            .maybe("expect", entry.expect().map(|hits| hits.iter().copied().collect::<Item>()))
    }

    pub(super) fn command(&mut self, tick: u64, command: &Command) -> Fields {
        let (scene, fields) = (self.scene, Fields::default().with("tick", tick));
        let task_name = |id| scene.task(id).map(SceneTask::name);
        let goal = |id, position| Fields::default().with("id", id).with("position", position);
        match command.0 {
            Action::Spawn(id, ref unit) => fields.with("spawn", self.unit(id, unit)),
            Action::Despawn(id) => fields.with("despawn", id),
            Action::Set(id, ref change) => fields.with("set", self.change(id, None, change)),
            Action::MoveTo(id, to) => fields.with("move_to", goal(id, to)),
            Action::KnockBack(id, to) => fields.with("move_to", goal(id, to).with("slide", false)),
            Action::Place(id, to, range) => fields.with("place", goal(id, to).with("range", range)),
            Action::Stop(id) => fields.maybe("stop", task_name(id)),
            Action::Steer(id, velocity, homing) => {
                let steer = Fields::default().maybe("task", task_name(id));
                fields.with("steer", steer.maybe("velocity", velocity).maybe("homing", homing))
            }
            Action::SetAllied(a, b, allied) => {
                let alliance = Fields::default().with("factions", (a, b)).with("allied", allied);
                fields.with("alliance", alliance)
            }
            Action::Start(..) => unreachable!("a scene keeps its tasks apart from its commands"),
        }
    }
}

fn word(kind: Kind, code: u8) -> &'static str {
    let Kind::Word(words) = kind else { return "" };
    words.iter().find(|word| word.0 == code).map_or("", |word| word.1)
}

fn height(height: Height) -> Item {
    height.ends().map_or_else(|| "any".into(), Item::from)
}

fn target_radius(rule: TargetRadius) -> Item {
    match rule {
        TargetRadius::Body => "body".into(),
        TargetRadius::Center => "center".into(),
        TargetRadius::Fixed(radius) => Fields::default().with("fixed", radius).into(),
        TargetRadius::AtLeast(radius) => Fields::default().with("at_least", radius).into(),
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
