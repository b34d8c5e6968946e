//! Units, filters, queries and tasks, by their [tables of fields](crate::fields).

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::form::{SchemaBuilder, schema, tables};
use super::{Fault, Form, Key, Mapped, Node, Schema};
use crate::broad::ones;
use crate::fields::{Field, Kind, Record, Value};
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::shape::{Shape, ShapeKind};
use crate::sim::{Progress, Task};
use crate::world::{
    Faction, Filter, Query, QueryKind, RangeFrom, Rules, Stops, Tags, TargetRadius, Unit,
    UnitChange,
};

static UNIT: Schema = schema!(
    "Unit",
    SchemaBuilder::NEW.with(Key::of::<Option<Fx>>("radius")).with_fields::<UnitChange>()
);
// Serde has `exclude` in fifth place.
static FILTER: Schema =
    schema!("Filter", SchemaBuilder::NEW.with_fields::<Filter>().with_name_moved(0, 4));
static QUERY: Schema = schema!(
    "Query",
    SchemaBuilder::extending(&FILTER)
        .with(Key::of::<Option<Shape>>("shape"))
        .with(Key::of::<Option<Vec2>>("sweep"))
        .with(Key::of::<Option<Nearest>>("nearest"))
        .with_fields::<Query>()
);
static TASK: Schema = schema!("Task", SchemaBuilder::extending(&QUERY).with_fields::<Task>());

const ID: Key = Key::of::<Option<u64>>("id").required();
static SET: Schema = schema!("Set", SchemaBuilder::extending(&UNIT).with(ID));
static START: Schema = schema!("Start", SchemaBuilder::extending(&TASK).with(ID));

tables! {
    // Serde writes it without a range for another kind of query that was wrongly given the rest.
    Nearest {
        range: Option<Fx> => required,
        min_range: Option<Fx>,
        from: Option<RangeFrom> => defaulted later,
    }
    Chain { jumps: u32, range: Fx }
}

impl SchemaBuilder {
    /// A key for each field, but those that are in the base or inside `nearest` or `burst`.
    const fn with_fields<R: Record>(mut self) -> Self {
        self.schema.is_record = true;
        let mut fields = R::FIELDS;
        while let [field, rest @ ..] = fields {
            fields = rest;
            if !matches!(field.key.as_bytes(), b"filter" | b"min_range" | b"from" | b"burst_resets")
            {
                self = self.with(Key {
                    name: field.key,
                    form: form_of(field),
                    is_required: false,
                    is_option: field.is_optional,
                    is_later: field.since.get() > Rules::V1.get(),
                });
            }
        }
        self
    }
}

const fn form_of<R>(field: &Field<R>) -> Form {
    match field.kind {
        Kind::Flag => Form::Flag,
        Kind::Count => Form::Count,
        Kind::Number if matches!(field.key.as_bytes(), b"duration") => Form::Duration,
        Kind::Number | Kind::Unit => Form::Whole,
        Kind::Fx | Kind::Angle => Form::Fx,
        Kind::Vec2 => Form::Vec2,
        Kind::Units => Form::List(&Form::Whole),
        Kind::Faction => Form::Faction,
        Kind::Tags if matches!(field.key.as_bytes(), b"through_walls") => Form::TagsOrAll,
        Kind::Tags => Form::Tags,
        Kind::Stops => Form::Stops,
        Kind::Height => Form::Height,
        Kind::Word(_) => Form::Word(field.words),
        Kind::TargetRadius => TargetRadius::FORM,
        Kind::Body => Shape::FORM,
        Kind::Chain => Chain::FORM,
        Kind::Filter => Form::Table(&FILTER),
        Kind::Query => Form::Table(&QUERY),
    }
}

/// Converts the values of fields. The listed ones hold a type that is [`Mapped`].
macro_rules! conversions {
    ($($plain:ident),*) => {
        fn node_of<R>(field: &Field<R>, value: Value) -> Node {
            match (value, field.kind) {
                (Value::Number(Task::FOREVER), _) if matches!(form_of(field), Form::Duration) => {
                    Node::Word("forever")
                }
                (Value::Tags(Tags::ALL), _) if matches!(form_of(field), Form::TagsOrAll) => Node::Flag(true),
                $((Value::$plain(value), _) => value.to_node(),)*
                (Value::Units(ids), _) => ids.as_deref().unwrap_or_default().to_vec().to_node(),
                (Value::Chain((jumps, range)), _) => Chain { jumps, range }.to_node(),
                (Value::Query(query), _) => query.to_node(),
                (Value::Word(code), Kind::Word(words)) => {
                    words.iter().find(|word| word.0 == code).map_or(Node::None, |word| Node::Word(word.1))
                }
                (Value::Word(_), _) => Node::None,
            }
        }

        fn value_of(kind: Kind, node: &Node) -> Result<Value, Fault> {
            match kind {
                $(Kind::$plain => Mapped::from_node(node).map(Value::$plain),)*
                Kind::Units => Vec::from_node(node).map(|ids| Value::Units(Some(ids.into()))),
                Kind::Chain => Chain::from_node(node).map(|it| Value::Chain((it.jumps, it.range))),
                Kind::Query => Query::from_node(node).map(|query| Value::Query(Arc::new(query))),
                Kind::Word(words) => {
                    let known = words.iter().find(|word| *node == Node::Word(word.1));
                    known.map(|word| Value::Word(word.0)).ok_or_else(Fault::unsuited)
                }
            }
        }
    };
}

conversions!(
    Flag,
    Count,
    Number,
    Fx,
    Angle,
    Vec2,
    Unit,
    Faction,
    Tags,
    Stops,
    Height,
    TargetRadius,
    Body,
    Filter
);

/// The fields that are not at their default, with those of a filter among them.
fn given_fields<R: Record>(record: &R) -> Node {
    let mut entries = Vec::new();
    for field in R::FIELDS {
        match field.given(record).map(|value| node_of(field, value)) {
            Some(Node::Table(filter)) if field.kind == Kind::Filter => entries.extend(filter),
            node => entries.extend(node.map(|node| (field.key, node))),
        }
    }
    Node::Table(entries)
}

/// Sets each field that the table has a key for.
fn filled<R: Record>(mut record: R, table: &Node) -> Result<R, Fault> {
    // A Bloom filter: a record has many fields and a table few keys, so this saves most searches.
    let bit =
        |key: &str| 1_u64 << ((5 * key.len() + key.bytes().next().map_or(0, usize::from)) % 64);
    let given = table.entries().iter().fold(0, |bits, entry| bits | bit(entry.0));
    for field in R::FIELDS {
        if field.kind != Kind::Filter && given & bit(field.key) == 0 {
            continue;
        }
        let value = match table.get(field.key) {
            _ if field.kind == Kind::Filter => value_of(field.kind, table)?,
            Node::None => continue,
            node => value_of(field.kind, node).map_err(|fault| fault.within(field.key))?,
        };
        (field.set)(&mut record, value)?;
    }
    Ok(record)
}

impl Progress {
    /// It is only ever shown.
    #[cfg_attr(not(feature = "replay"), allow(dead_code))]
    pub(crate) fn to_node(self) -> Node {
        given_fields(&self)
    }
}

impl Mapped for UnitChange {
    const FORM: Form = Form::Table(&UNIT);

    fn to_node(&self) -> Node {
        let radius = match self.shape().as_ref().map(Shape::kind) {
            Some(ShapeKind::Point) => Node::Fx(Fx::ZERO),
            Some(ShapeKind::Circle { radius }) => Node::Fx(radius),
            _ => Node::None,
        };
        let fields = given_fields(self).without(if radius.is_none() { &[] } else { &["shape"] });
        Node::table([("position", self.position.to_node()), ("radius", radius)]).and(fields)
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        let Some(radius) = node.read("radius")? else { return filled(Self::new(), node) };
        if !node.get("shape").is_none() {
            return Err(Fault::malformed("shape", "use either `radius` or `shape`, not both"));
        }
        filled(Self::new().with_shape(Shape::circle(radius)?)?, node)
    }
}

/// A whole unit is its change from a plain point.
impl Mapped for Unit {
    const FORM: Form = Form::Table(&UNIT);

    fn to_node(&self) -> Node {
        let is_implied = self.faction == Faction::NONE && self.wall != Stops::NONE;
        UnitChange::between(&Self::point(), self).to_node().without(if is_implied {
            &["faction"]
        } else {
            &[]
        })
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        Ok(UnitChange::from_node(node)?.applied_to(Self::point()))
    }
}

impl Mapped for Filter {
    const FORM: Form = Form::Table(&FILTER);

    fn to_node(&self) -> Node {
        given_fields(self)
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        filled(Self::new(), node)
    }
}

impl Mapped for Query {
    const FORM: Form = Form::Table(&QUERY);

    fn to_node(&self) -> Node {
        let (sweep, range) = match self.kind {
            QueryKind::Overlap { .. } => (None, None),
            QueryKind::Sweep { motion, .. } => (Some(motion), None),
            QueryKind::Nearest { range } => (None, Some(range)),
        };
        let from = Some(self.range_from).filter(|&from| from != RangeFrom::Origin);
        let nearest = Nearest { range, min_range: self.min_range, from }.to_node();
        let first = Node::table([
            ("caster", self.caster.to_node()),
            ("shape", self.shape().map_or(Node::None, Shape::to_node)),
            ("sweep", sweep.to_node()),
            ("nearest", if nearest.entries().is_empty() { Node::None } else { nearest }),
        ]);
        first.and(given_fields(self).without(&["min_range", "from"]))
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        let Nearest { range, min_range, from } = Nearest::from_node(node.get("nearest"))?;
        let plain = match (node.read("shape")?, node.read("sweep")?, range) {
            (Some(shape), None, None) => Self::overlap(shape),
            (Some(shape), Some(motion), None) => Self::sweep(shape, motion),
            (None, None, Some(range)) => Self::nearest(range),
            (_, _, None) => {
                let why = "give a shape: the key `shape` or `nearest` is missing";
                return Err(Fault::malformed("shape", why));
            }
            _ => {
                let why = "it takes the place of a `shape` and a `sweep`: use either, not both";
                return Err(Fault::malformed("nearest", why));
            }
        };
        filled(Self { min_range, range_from: from.unwrap_or_default(), ..plain }, node)
    }
}

impl Mapped for Task {
    const FORM: Form = Form::Table(&TASK);

    fn to_node(&self) -> Node {
        let reset = |row: usize| Filter::FIELDS.get(row);
        let resets = ones(self.burst_resets.into())
            .filter_map(reset)
            .map(|field| (field.key, form_of(field).default_node()));
        let burst =
            self.burst().map_or(Node::None, |burst| burst.to_node().and(Node::table(resets)));
        let own = given_fields(self).without(&["burst", "burst_resets"]);
        self.query.to_node().and(own).and(Node::table([("burst", burst)]))
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        let mut task = filled(Self::new(Query::from_node(node)?), node)?;
        let burst = node.get("burst");
        let is_given = |field: &Field<Filter>| !burst.get(field.key).is_none();
        task.note_burst_resets(
            Filter::FIELDS
                .iter()
                .rev()
                .fold(0, |given, field| given << 1 | u32::from(is_given(field))),
        );
        Ok(task)
    }
}

/// A command's record, after its `id`.
macro_rules! with_id {
    ($($id:ty, $record:ty as $schema:ident;)*) => {$(
        impl Mapped for ($id, $record) {
            const FORM: Form = Form::Table(&$schema);

            fn to_node(&self) -> Node {
                Node::table([("id", self.0.to_node())]).and(self.1.to_node())
            }

            fn from_node(node: &Node) -> Result<Self, Fault> {
                let id = node.read::<Option<_>>("id")?;
                Ok((id.ok_or(Fault::malformed("id", "the command needs one"))?, Mapped::from_node(node)?))
            }
        }
    )*};
}

with_id! {
    UnitId, Unit as SET;
    UnitId, UnitChange as SET;
    TaskId, Task as START;
}
