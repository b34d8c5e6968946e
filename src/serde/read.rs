//! Reading a node, by its form.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use serde::de::{
    DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, Unexpected, VariantAccess, Visitor,
};
use serde::{Deserialize, Deserializer};

use super::guard::{is_buffer, is_known_text};
use super::layout::Layout;
use super::untagged::{read_duration, read_faction, read_height, read_stops};
use crate::math::{Fx, Vec2};
use crate::shape::Shape;
use crate::text::{Form, Key, Mapped, Node, Schema};
use crate::world::Tags;

#[derive(Clone, Copy)]
pub(super) struct Reader {
    form: Form,
    layout: Layout,
    /// Whether an `Option` is around the value.
    is_option: bool,
    /// What the format said of itself, for a visitor, which cannot ask.
    is_text: bool,
}

impl Reader {
    pub(super) const fn new(form: Form) -> Self {
        Self { form, layout: Layout::Struct, is_option: false, is_text: false }
    }

    const fn is_map(self) -> bool {
        matches!(
            (self.layout, self.form),
            (Layout::Map, Form::Table(Schema { is_record: true, .. }))
        )
    }

    /// The reader of one of its table's values. A map has no need of `Option`s.
    const fn of_key(self, key: &Key) -> Self {
        Self { form: key.form, is_option: key.is_option && !self.is_map(), ..self }
    }

    fn read_table<'de, D: Deserializer<'de>>(
        self,
        schema: &'static Schema,
        input: D,
    ) -> Result<Node, D::Error> {
        match self.layout {
            Layout::Map if schema.is_record => input.deserialize_map(self),
            Layout::Map if schema.first_len < schema.names.len() => {
                input.deserialize_tuple(schema.names.len(), self)
            }
            // Asked for a struct, it would refuse RON's empty one.
            _ if is_buffer::<D>() => input.deserialize_any(self),
            _ => {
                let names = names_in(schema, input.is_human_readable());
                input.deserialize_struct(schema.name, names, self)
            }
        }
    }

    /// A table without its keys. A record takes all or none: there is no telling which were left out.
    fn read_in_order<'de, A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let (schema, mut entries) = (self.form.schema(), Vec::new());
        for key in names_in(schema, !schema.is_record).iter().filter_map(|name| schema.key(name)) {
            match list.next_element_seed(self.of_key(key))? {
                Some(node) => entries.push((key.name, node)),
                None if key.is_later || schema.is_record && entries.is_empty() => break,
                None => return Err(Error::invalid_length(entries.len(), &"keys that have names")),
            }
        }
        Ok(Node::table(entries))
    }

    fn read_by_name<'de, A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (schema, mut entries) = (self.form.schema(), Vec::<(&str, Node)>::new());
        let is_map = self.is_map();
        while let Some(found) =
            if is_map { map.next_key()?.map(Identifier::Name) } else { map.next_key()? }
        {
            let key = found.among(schema.names).and_then(|name| schema.key(name));
            let key = key.ok_or_else(|| match found {
                Identifier::Name(name) if !is_map => Error::unknown_field(&name, schema.names),
                found => found.unknown("key"),
            })?;
            if entries.iter().any(|entry| entry.0 == key.name) {
                return Err(Error::duplicate_field(key.name));
            }
            entries.push((key.name, map.next_value_seed(self.of_key(key))?));
        }
        complete(schema, Node::table(entries))
    }
}

/// The names of a struct's fields, which in a binary format are those of the first layout.
fn names_in(schema: &'static Schema, is_text: bool) -> &'static [&'static str] {
    if is_text { schema.names } else { &schema.names[..schema.first_len] }
}

/// A table, once it has all the keys that it must have.
fn complete<E: Error>(schema: &Schema, table: Node) -> Result<Node, E> {
    let mut required = schema.keys.iter().filter(|key| key.is_required && !key.is_option);
    match required.find(|key| table.get(key.name).is_none()) {
        Some(key) => Err(E::missing_field(key.name)),
        None => Ok(table),
    }
}

impl<'de> DeserializeSeed<'de> for Reader {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Node, D::Error> {
        let is_text = input.is_human_readable();
        match self.form {
            _ if self.is_option => input.deserialize_option(self),
            Form::Nothing => <()>::deserialize(input).map(|()| Node::None),
            Form::Flag => bool::deserialize(input).map(Node::Flag),
            Form::Count => u32::deserialize(input).map(|count| Node::Whole(count.into())),
            Form::Faction => read_faction(input),
            Form::Stops => read_stops(input),
            Form::Duration if is_text => read_duration(input),
            Form::Whole | Form::TaskId | Form::Duration => u64::deserialize(input).map(Node::Whole),
            Form::Fx => Fx::deserialize(input).map(Node::Fx),
            Form::Height => read_height(input),
            Form::Tags | Form::TagsOrAll if is_text => input.deserialize_any(self),
            Form::Tags | Form::TagsOrAll => {
                u64::deserialize(input).map(|bits| Node::Tags(Tags::from_bits(bits)))
            }
            Form::Vec2 if !is_text => {
                Deserialize::deserialize(input).map(|[x, y]: [Fx; 2]| Node::Vec2(Vec2::new(x, y)))
            }
            Form::Pair(_) if !is_text => input.deserialize_tuple(2, self),
            Form::Vec2 | Form::Pair(_) | Form::List(_) => input.deserialize_seq(self),
            Form::Word(words) => input.deserialize_enum("Word", words, self),
            Form::Table(schema) => self.read_table(schema, input),
            Form::Shape(_) => Shape::deserialize(input).map(|shape| shape.to_node()),
            Form::Choice(schema) => {
                input.deserialize_enum(schema.name, schema.names, Self { is_text, ..self })
            }
        }
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Tags | Form::TagsOrAll => {
                f.write_str("tags: their bits, a name, or a list of names")
            }
            Form::Vec2 | Form::Pair(_) => f.write_str("a list of two"),
            Form::List(_) => f.write_str("a list"),
            Form::Word(words) => write!(f, "one of `{}`", words.join("`, `")),
            _ if self.is_option => f.write_str("an optional value"),
            form => f.write_str(form.schema().name),
        }
    }

    fn visit_none<E: Error>(self) -> Result<Node, E> {
        if self.is_option {
            Ok(Node::None)
        } else {
            Err(E::invalid_type(Unexpected::Option, &self))
        }
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Node, D::Error> {
        Self { is_option: false, ..self }.deserialize(input)
    }

    /// An empty record is RON's `()`, once serde has buffered it.
    fn visit_unit<E: Error>(self) -> Result<Node, E> {
        match self.form {
            _ if self.is_option => Ok(Node::None),
            Form::Table(schema) => complete(schema, Node::Table(Vec::new())),
            _ => Err(E::invalid_type(Unexpected::Unit, &self)),
        }
    }

    fn visit_bool<E: Error>(self, all: bool) -> Result<Node, E> {
        match self.form {
            Form::TagsOrAll => Ok(Node::Flag(all)),
            _ => Err(E::invalid_type(Unexpected::Bool(all), &self)),
        }
    }

    fn visit_u64<E: Error>(self, bits: u64) -> Result<Node, E> {
        match self.form {
            Form::Tags | Form::TagsOrAll => Ok(Node::Tags(Tags::from_bits(bits))),
            _ => Err(E::invalid_type(Unexpected::Unsigned(bits), &self)),
        }
    }

    fn visit_i64<E: Error>(self, bits: i64) -> Result<Node, E> {
        let negative = |_| E::invalid_value(Unexpected::Signed(bits), &self);
        self.visit_u64(bits.try_into().map_err(negative)?)
    }

    /// A tag's name, as in a scene. Digits are bits only in a format that may have nothing but strings.
    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        match (self.form, text.parse()) {
            (Form::Tags | Form::TagsOrAll, Ok(bits)) if !is_known_text::<E>() => {
                self.visit_u64(bits)
            }
            (Form::Tags | Form::TagsOrAll, _) => Ok(Node::List(vec![Node::Text(text.into())])),
            _ => Err(E::invalid_type(Unexpected::Str(text), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        let item = match self.form {
            Form::Vec2 => Form::Fx,
            Form::Pair(&item) | Form::List(&item) => item,
            Form::Tags | Form::TagsOrAll => {
                while let Some(name) = list.next_element()? {
                    items.push(Node::Text(name));
                }
                return Ok(if items.is_empty() {
                    Node::Tags(Tags::NONE)
                } else {
                    Node::List(items)
                });
            }
            _ => return self.read_in_order(list),
        };
        while let Some(node) = list.next_element_seed(Self { form: item, ..self })? {
            items.push(node);
        }
        match (self.form, &items[..]) {
            (Form::Vec2, &[Node::Fx(x), Node::Fx(y)]) => Ok(Node::Vec2(Vec2::new(x, y))),
            (Form::List(_), _) | (Form::Pair(_), [_, _]) => Ok(Node::List(items)),
            _ => Err(Error::invalid_length(items.len(), &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Node, A::Error> {
        match self.form {
            Form::Table(_) => self.read_by_name(map),
            _ => Err(Error::invalid_type(Unexpected::Map, &self)),
        }
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Node, A::Error> {
        let (found, content) = data.variant::<Identifier>()?;
        let names =
            if let Form::Word(words) = self.form { words } else { self.form.schema().names };
        let name = found.among(names).ok_or_else(|| match found {
            Identifier::Name(name) => Error::unknown_variant(&name, names),
            index => index.unknown("variant"),
        })?;
        let variant = self.form.schema().key(name).filter(|key| !matches!(key.form, Form::Nothing));
        let Some(variant) = variant else {
            return content.unit_variant().map(|()| Node::Word(name));
        };
        let reader = Self { layout: Layout::of_variant(variant), ..Self::new(variant.form) };
        let value = match variant.form {
            Form::Table(schema) if !schema.is_record => {
                content.struct_variant(names_in(schema, self.is_text), reader)?
            }
            _ => content.newtype_variant_seed(reader)?,
        };
        Ok(Node::table([(name, value)]))
    }
}

/// How a format names a field or a variant.
enum Identifier {
    Index(u64),
    Name(String),
}

impl Identifier {
    fn unknown<E: Error>(self, what: &str) -> E {
        let name = match self {
            Self::Name(name) => format!("`{}`", name.escape_debug()),
            Self::Index(index) => format!("index {index}"),
        };
        E::custom(format_args!("unknown {what} {name}: it may be of a newer version of hitlock"))
    }

    fn among(&self, names: &[&'static str]) -> Option<&'static str> {
        match self {
            Self::Index(index) => names.get(usize::try_from(*index).ok()?).copied(),
            Self::Name(own) => names.iter().copied().find(|name| name == own),
        }
    }
}

impl<'de> Deserialize<'de> for Identifier {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_identifier(Self::Index(0))
    }
}

impl Visitor<'_> for Identifier {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_u64<E: Error>(self, index: u64) -> Result<Self, E> {
        Ok(Self::Index(index))
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self, E> {
        Ok(Self::Name(name.into()))
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<Self, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }
}
