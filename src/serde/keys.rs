//! A record as its keys and their entries, and the three ways in which those are written.
//!
//! Text has a struct of the keys that are given. A binary format has a struct of all the keys of
//! the first layout; or, if a later key is given, a map of the given ones by name.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeMap, SerializeStruct};
use serde::{Deserializer, Serializer};

use super::buffered::is_buffer;
use super::entry::{Entry, EntryOf, Written};
use super::schema::Schema;
use super::words::Identifier;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Struct,
    Map,
}

#[derive(Clone)]
pub(super) struct Keys {
    schema: &'static Schema,
    pub(super) given: Vec<(&'static str, Entry)>,
    /// The keys that are at their default and cannot be unset. The first layout needs them.
    pub(super) defaults: Vec<(&'static str, Entry)>,
}

fn find<'a>(entries: &'a [(&str, Entry)], name: &str) -> Option<&'a Entry> {
    entries.iter().find(|(other, _)| *other == name).map(|(_, entry)| entry)
}

impl Keys {
    pub(super) const fn new(schema: &'static Schema) -> Self {
        Self { schema, given: Vec::new(), defaults: Vec::new() }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        find(&self.given, name)
    }

    pub(super) fn fits_first_layout(&self) -> bool {
        self.given.iter().all(|(name, entry)| match entry {
            Entry::Nearest(nearest) => nearest.from == Default::default(),
            _ => self.schema.first_names().contains(name),
        })
    }

    pub(super) fn write<S: Serializer>(&self, style: Style, out: S) -> Result<S::Ok, S::Error> {
        let (schema, is_text) = (self.schema, out.is_human_readable());
        let given = schema.names().iter().copied().filter(|name| self.get(name).is_some());
        match style {
            Style::Map => self.write_map(given, out),
            Style::Struct if is_text => self.write_struct(given, out),
            Style::Struct if self.fits_first_layout() => {
                self.write_struct(schema.first_names().iter().copied(), out)
            }
            // Only a serializer that is called text on the outside and binary within gets here.
            Style::Struct => Err(ser::Error::custom(
                "serde writes a tagged or flattened type half as text: wrap it in `hitlock::Exact`",
            )),
        }
    }

    fn written(&self, name: &'static str, style: Style) -> Option<Written<'_>> {
        let entry = self.get(name).or_else(|| find(&self.defaults, name))?;
        Some(Written(EntryOf(self.schema.key(name), style), entry))
    }

    fn write_struct<S: Serializer>(
        &self,
        names: impl Iterator<Item = &'static str> + Clone,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        let mut out = out.serialize_struct(self.schema.label, names.clone().count())?;
        for name in names {
            match self.written(name, Style::Struct) {
                Some(written) if !written.0.0.is_optional => out.serialize_field(name, &written)?,
                optional => out.serialize_field(name, &optional)?,
            }
        }
        out.end()
    }

    fn write_map<S: Serializer>(
        &self,
        names: impl Iterator<Item = &'static str>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        let mut out = out.serialize_map(Some(self.given.len()))?;
        for (name, written) in names.filter_map(|it| Some((it, self.written(it, Style::Map)?))) {
            out.serialize_entry(name, &written)?;
        }
        out.end()
    }

    pub(super) fn read<'de, D: Deserializer<'de>>(
        schema: &'static Schema,
        style: Style,
        input: D,
    ) -> Result<Self, D::Error> {
        let names = if input.is_human_readable() { schema.names() } else { schema.first_names() };
        let reader = Reader(Self::new(schema), style);
        match style {
            // Asked for a struct, it would refuse RON's empty one.
            Style::Struct if is_buffer::<D>() => input.deserialize_any(reader),
            Style::Struct => input.deserialize_struct(schema.label, names, reader),
            Style::Map => input.deserialize_map(reader),
        }
    }
}

struct Reader(Keys, Style);

impl Reader {
    fn next_name<'de, A: MapAccess<'de>>(
        &self,
        map: &mut A,
    ) -> Result<Option<&'static str>, A::Error> {
        let names = self.0.schema.names();
        let found = match self.1 {
            Style::Struct => map.next_key()?,
            Style::Map => map.next_key::<String>()?.map(Identifier::Name),
        };
        let Some(found) = found else { return Ok(None) };
        let known = (0..).zip(names).find(|&(number, name)| found.is(number, name));
        known.map(|(_, &name)| Some(name)).ok_or_else(|| match (found, self.1) {
            (Identifier::Name(name), Style::Struct) => de::Error::unknown_field(&name, names),
            (found, _) => de::Error::custom(format_args!(
                "unknown key {found}: it may be of a newer version of hitlock"
            )),
        })
    }

    fn seed(&self, name: &'static str) -> Optional {
        Optional(EntryOf(self.0.schema.key(name), self.1))
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Keys;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.schema.label)
    }

    /// RON's `()`, once serde has buffered it.
    fn visit_unit<E: de::Error>(self) -> Result<Keys, E> {
        Ok(self.0)
    }

    /// Without names it takes all keys or none: there is no telling which were left out.
    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Keys, A::Error> {
        for (count, &name) in self.0.schema.first_names().iter().enumerate() {
            match list.next_element_seed(self.seed(name))? {
                Some(entry) => self.0.given.extend(entry.map(|entry| (name, entry))),
                None if count == 0 => break,
                None => return Err(de::Error::invalid_length(count, &"keys that have names")),
            }
        }
        Ok(self.0)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Keys, A::Error> {
        let mut seen = Vec::new();
        while let Some(name) = self.next_name(&mut map)? {
            if seen.contains(&name) {
                return Err(de::Error::duplicate_field(name));
            }
            seen.push(name);
            let entry = map.next_value_seed(self.seed(name))?;
            self.0.given.extend(entry.map(|entry| (name, entry)));
        }
        Ok(self.0)
    }
}

/// Reads an entry, which a struct has inside an `Option` if its key can be unset.
struct Optional(EntryOf);

impl<'de> DeserializeSeed<'de> for Optional {
    type Value = Option<Entry>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        match self.0 {
            EntryOf(key, Style::Struct) if key.is_optional => input.deserialize_option(self),
            entry => entry.deserialize(input).map(Some),
        }
    }
}

impl<'de> Visitor<'de> for Optional {
    type Value = Option<Entry>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an optional {}", self.0.0.name)
    }

    fn visit_none<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        self.0.deserialize(input).map(Some)
    }
}
