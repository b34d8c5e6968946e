//! Reading a node, by its form.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use serde::de::{
    DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, Unexpected, VariantAccess, Visitor,
};
use serde::{Deserialize, Deserializer};

use super::fx::read_optional;
use super::guard::{is_buffer, is_known_text};
use super::layout::Layout;
use super::untagged::{read_duration, read_height};
use crate::math::{Fx, Vec2};
use crate::text::{Form, Key, Node, Schema};
use crate::world::Tags;

#[derive(Clone, Copy)]
pub(super) struct Reader {
    form: Form,
    layout: Layout,
    /// Whether an `Option` is around the value.
    is_option: bool,
    /// Whether the format is left to say what it has, as in any type with a `kind`.
    is_tagged: bool,
    /// What the format said of itself, for a visitor, which cannot ask.
    is_text: bool,
}

impl Reader {
    pub(super) const fn new(form: Form) -> Self {
        Self { form, layout: Layout::Struct, is_option: false, is_tagged: false, is_text: false }
    }

    /// The reader of one of its table's values. A map has no need of `Option`s.
    fn of_key(self, key: &Key) -> Self {
        let is_map = self.layout == Layout::Map && self.form.schema().is_record;
        Self { form: key.form, is_option: key.is_option && !is_map, ..self }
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

    /// The key of its table, or of any of its kinds, that the format names next.
    fn next_key<'de, A: MapAccess<'de>>(self, map: &mut A) -> Result<Option<Key>, A::Error> {
        let schema = self.form.schema();
        let is_map = self.layout == Layout::Map && schema.is_record;
        let found = match is_map || self.is_tagged {
            true => map.next_key::<String>()?.map(Identifier::Name),
            false => map.next_key()?,
        };
        let Some(found) = found else { return Ok(None) };
        let key = match (self.form, &found) {
            (Form::Tagged(_), Identifier::Name(name)) if name == "kind" => Some(&KIND),
            (Form::Tagged(kinds), Identifier::Name(name)) => {
                kinds.keys.iter().find_map(|kind| kind.form.schema().key(name))
            }
            (_, found) => found.among(schema.names).and_then(|name| schema.key(name)),
        };
        key.copied().map(Some).ok_or_else(|| match (found, self.form) {
            (Identifier::Name(name), Form::Tagged(_)) => {
                Error::custom(format_args!("unknown field `{}`", name.escape_debug()))
            }
            (Identifier::Name(name), _) if !is_map => Error::unknown_field(&name, schema.names),
            (found, _) => newer("key", found),
        })
    }
}

const KIND: Key = Key::of::<()>("kind");

/// The names of a struct's fields, which in a binary format are those of the first layout.
fn names_in(schema: &'static Schema, is_text: bool) -> &'static [&'static str] {
    if is_text { schema.names } else { &schema.names[..schema.first_len] }
}

fn newer<E: Error>(what: &str, found: Identifier) -> E {
    let name = match found {
        Identifier::Name(name) => format!("`{}`", name.escape_debug()),
        Identifier::Index(index) => format!("index {index}"),
    };
    E::custom(format_args!("unknown {what} {name}: it may be of a newer version of hitlock"))
}

fn kind_named<E: Error>(kinds: &'static Schema, name: Option<String>) -> Result<&'static Key, E> {
    let name = name.ok_or_else(|| E::missing_field("kind"))?;
    kinds.key(&name).ok_or_else(|| E::unknown_variant(&name, kinds.names))
}

fn with_kind(kind: &Key, table: Node) -> Node {
    Node::table([("kind", Node::Word(kind.name))]).and(table)
}

/// A table, once it has no key that its schema lacks, and all that it must have.
fn checked<E: Error>(
    schema: &'static Schema,
    entries: Vec<(&'static str, Node)>,
) -> Result<Node, E> {
    if let Some((name, _)) = entries.iter().find(|entry| !schema.names.contains(&entry.0)) {
        return Err(E::unknown_field(name, schema.names));
    }
    let table = Node::table(entries);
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
            Form::Fx if self.is_tagged && self.is_option => {
                read_optional(input).map(|number| number.map_or(Node::None, Node::Fx))
            }
            _ if self.is_option => input.deserialize_option(self),
            Form::Nothing => <()>::deserialize(input).map(|()| Node::None),
            Form::Flag => bool::deserialize(input).map(Node::Flag),
            Form::Count => u32::deserialize(input).map(|count| Node::Whole(count.into())),
            Form::Faction if !is_text => u8::deserialize(input).map(|it| Node::Whole(it.into())),
            Form::Duration if is_text => read_duration(input),
            Form::Whole | Form::Faction | Form::TaskId | Form::Duration => {
                u64::deserialize(input).map(Node::Whole)
            }
            Form::Fx => Fx::deserialize(input).map(Node::Fx),
            Form::Height => read_height(input),
            Form::Tags if is_text => input.deserialize_any(self),
            Form::Tags => u64::deserialize(input).map(|bits| Node::Tags(Tags::from_bits(bits))),
            Form::Vec2 if !is_text => {
                Deserialize::deserialize(input).map(|[x, y]: [Fx; 2]| Node::Vec2(Vec2::new(x, y)))
            }
            Form::Pair(_) if !is_text => input.deserialize_tuple(2, self),
            Form::Vec2 | Form::Pair(_) | Form::List(_) if self.is_tagged => {
                input.deserialize_any(self)
            }
            Form::Vec2 | Form::Pair(_) | Form::List(_) => input.deserialize_seq(self),
            Form::Word(words) => input.deserialize_enum("Word", words, self),
            Form::Table(schema) => self.read_table(schema, input),
            Form::Tagged(_) if is_text => input.deserialize_any(Self { is_tagged: true, ..self }),
            Form::Choice(schema) | Form::Tagged(schema) => {
                input.deserialize_enum(schema.name, schema.names, Self { is_text, ..self })
            }
        }
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Tags => f.write_str("tags: their bits, a name, or a list of names"),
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
            Form::Table(schema) => checked(schema, Vec::new()),
            _ => Err(E::invalid_type(Unexpected::Unit, &self)),
        }
    }

    fn visit_u64<E: Error>(self, bits: u64) -> Result<Node, E> {
        match self.form {
            Form::Tags => Ok(Node::Tags(Tags::from_bits(bits))),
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
            (Form::Tags, Ok(bits)) if !is_known_text::<E>() => self.visit_u64(bits),
            (Form::Tags, _) => Ok(Node::List(vec![Node::Text(text.into())])),
            _ => Err(E::invalid_type(Unexpected::Str(text), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        let item = match self.form {
            Form::Vec2 => Form::Fx,
            Form::Pair(&item) | Form::List(&item) => item,
            Form::Tags => {
                while let Some(name) = list.next_element()? {
                    items.push(Node::Text(name));
                }
                return Ok(if items.is_empty() {
                    Node::Tags(Tags::NONE)
                } else {
                    Node::List(items)
                });
            }
            Form::Tagged(kinds) => {
                let kind = kind_named(kinds, list.next_element()?)?;
                return Ok(with_kind(kind, Self { form: kind.form, ..self }.read_in_order(list)?));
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

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (Form::Table(schema) | Form::Tagged(schema)) = self.form else {
            return Err(Error::invalid_type(Unexpected::Map, &self));
        };
        let (mut entries, mut kind) = (Vec::<(&str, Node)>::new(), None);
        while let Some(key) = self.next_key(&mut map)? {
            if entries.iter().any(|entry| entry.0 == key.name)
                || key.name == "kind" && kind.is_some()
            {
                return Err(Error::duplicate_field(key.name));
            } else if key.name == "kind" {
                kind = Some(map.next_value()?);
            } else {
                entries.push((key.name, map.next_value_seed(self.of_key(&key))?));
            }
        }
        if let Form::Table(_) = self.form {
            return checked(schema, entries);
        }
        let kind = kind_named(schema, kind)?;
        Ok(with_kind(kind, checked(kind.form.schema(), entries)?))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Node, A::Error> {
        let (found, content) = data.variant::<Identifier>()?;
        let names =
            if let Form::Word(words) = self.form { words } else { self.form.schema().names };
        let name = found.among(names).ok_or_else(|| match found {
            Identifier::Name(name) => Error::unknown_variant(&name, names),
            index => newer("variant", index),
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
        Ok(match self.form {
            Form::Tagged(_) => with_kind(variant, value),
            _ => Node::table([(name, value)]),
        })
    }
}

/// How a format names a field or a variant.
enum Identifier {
    Index(u64),
    Name(String),
}

impl Identifier {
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
