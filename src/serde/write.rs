//! Writing a node, by its form.

use alloc::vec::Vec;

use serde::ser::{Error, SerializeMap, SerializeStruct, SerializeStructVariant, SerializeTuple};
use serde::{Serialize, Serializer};

use super::layout::{Layout, fits_first};
use super::untagged::{Forever, write_height, write_stops};
use crate::shape::Shape;
use crate::sim::Task;
use crate::text::{Form, Key, Mapped, Node, Schema};
use crate::world::Faction;

#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    node: &'a Node,
    form: Form,
    layout: Layout,
    /// Whether its key can be unset.
    is_option: bool,
}

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let is_text = out.is_human_readable();
        match (self.form, self.node) {
            (Form::Height, height) => write_height(height, self.is_option, out),
            (Form::Duration, Node::Word(_)) if is_text => Forever::Forever.serialize(out),
            (Form::Duration, Node::Word(_)) => out.serialize_u64(Task::FOREVER),
            (Form::Count, &Node::Whole(count)) => out.serialize_u32(count as u32),
            (Form::Faction, &Node::Whole(number)) if !is_text => out.serialize_u8(number as u8),
            (Form::Faction, Node::Word(_)) if !is_text => out.serialize_u8(Faction::NONE.get()),
            (Form::Faction, &Node::Word(none)) => out.serialize_str(none),
            (Form::Stops, stops) => write_stops(stops, out),
            (Form::TagsOrAll, Node::Flag(true)) if !is_text => out.serialize_u64(u64::MAX),
            (_, &Node::Whole(number)) => out.serialize_u64(number),
            (_, &Node::Flag(flag)) => out.serialize_bool(flag),
            (_, Node::Fx(number)) => number.serialize(out),
            (_, Node::Tags(tags)) => out.serialize_u64(tags.to_bits()),
            (_, Node::Vec2(vector)) => write_pair([vector.x, vector.y], out),
            (Form::Pair(&item), Node::List(items)) => {
                write_pair([0, 1].map(|place| Self::new(&items[place], item)), out)
            }
            (Form::List(&item), Node::List(items)) => {
                out.collect_seq(items.iter().map(|node| Self::new(node, item)))
            }
            (Form::Word(words), &Node::Word(word)) => {
                out.serialize_unit_variant("Word", index_of(word, words), word)
            }
            (Form::Choice(schema), &Node::Word(word)) => {
                write_variant(schema, word, self.node, out)
            }
            (Form::Choice(schema), Node::Table(only)) => {
                write_variant(schema, only[0].0, &only[0].1, out)
            }
            (Form::Shape(_), keys) => Shape::from_node(keys).map_err(Error::custom)?.serialize(out),
            (Form::Table(schema), _) => self.write_table(schema, out),
            _ => Err(S::Error::custom("a value does not have the form of its type")),
        }
    }
}

impl<'a> Written<'a> {
    pub(super) const fn new(node: &'a Node, form: Form) -> Self {
        Self { node, form, layout: Layout::Struct, is_option: false }
    }

    fn write_table<S: Serializer>(
        self,
        schema: &'static Schema,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        let (is_map, is_text) = (self.layout == Layout::Map, out.is_human_readable());
        if is_map && schema.is_record {
            let fields = self.fields(0);
            let mut map = out.serialize_map(Some(fields.len()))?;
            fields.iter().try_for_each(|field| map.serialize_entry(field.0.name, &field.1))?;
            map.end()
        } else if is_map && schema.first_len < schema.names.len() {
            // Within a map, a small table that has grown is a tuple of all its keys.
            let mut tuple = out.serialize_tuple(schema.names.len())?;
            self.fields(schema.names.len())
                .iter()
                .try_for_each(|it| tuple.serialize_element(it))?;
            tuple.end()
        } else if schema.is_record && !is_text && !fits_first(self.node, self.form) {
            // Only a serializer that is called text on the outside and binary within gets here.
            Err(S::Error::custom(
                "serde writes a tagged or flattened type half as text: wrap it in `hitlock::Exact`",
            ))
        } else {
            let fields =
                self.fields(if schema.is_record && is_text { 0 } else { schema.first_len });
            let mut table = out.serialize_struct(schema.name, fields.len())?;
            fields.iter().try_for_each(|field| table.serialize_field(field.0.name, field))?;
            table.end()
        }
    }

    /// Of a table: its first `always` keys, and those of the others that are given.
    fn fields(self, always: usize) -> Vec<Field<'a>> {
        let schema = self.form.schema();
        let names = schema.names.iter().map(|name| (name, self.node.get(name))).enumerate();
        let wanted = names.filter(|(place, (_, node))| *place < always || !node.is_none());
        let field = |(_, (name, node)): (_, (&&str, _))| {
            let key = schema.key(name)?;
            Some(Field(key, Self { node, form: key.form, is_option: key.is_option, ..self }))
        };
        wanted.filter_map(field).collect()
    }
}

/// The value of a key in a struct, which has it in an `Option` if it can be unset.
struct Field<'a>(&'static Key, Written<'a>);

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(key, value) = *self;
        match (key.is_option, value.node) {
            (true, Node::None) => out.serialize_none(),
            (true, _) => out.serialize_some(&value),
            (false, Node::None) => {
                Written { node: &key.form.default_node(), ..value }.serialize(out)
            }
            (false, _) => value.serialize(out),
        }
    }
}

/// A list in text, since TOML would read a tuple of three without a word.
fn write_pair<S: Serializer>(pair: [impl Serialize; 2], out: S) -> Result<S::Ok, S::Error> {
    if out.is_human_readable() { pair[..].serialize(out) } else { pair.serialize(out) }
}

fn index_of(name: &str, names: &[&str]) -> u32 {
    names.iter().take_while(|&&other| other != name).count() as u32
}

fn write_variant<S: Serializer>(
    variants: &'static Schema,
    name: &'static str,
    node: &Node,
    out: S,
) -> Result<S::Ok, S::Error> {
    let index = index_of(name, variants.names);
    let variant = variants.key(name).ok_or_else(|| S::Error::custom("there is no such variant"))?;
    let value = Written { layout: Layout::of_variant(variant), ..Written::new(node, variant.form) };
    match variant.form {
        Form::Nothing => out.serialize_unit_variant(variants.name, index, name),
        Form::Table(schema) if !schema.is_record => {
            let fields = value.fields(schema.first_len);
            let mut table =
                out.serialize_struct_variant(variants.name, index, name, fields.len())?;
            fields.iter().try_for_each(|field| table.serialize_field(field.0.name, field))?;
            table.end()
        }
        _ => out.serialize_newtype_variant(variants.name, index, name, &value),
    }
}
