//! The keys of a record, by its [table](crate::fields).

use std::format;
use std::prelude::rust_2024::*;
use std::sync::Arc;

use super::value::{Read, Table};
use super::{number, shape};
use crate::fields::{self, Kind, Record};
use crate::scene::error::{Excerpt, suggestion};
use crate::scene::names::TagNames;
use crate::scene::syntax::Value;
use crate::{Error, Filter, Rules, Tags, TargetRadius, Task};

/// What the meaning of a value depends on.
pub(super) struct Reader {
    pub(super) rules: Rules,
    pub(super) tag_names: TagNames,
    /// Whether a new name makes a new tag, as in a scene. Otherwise it is an error.
    pub(super) adds_tags: bool,
}

pub(super) fn keys<R: Record>(besides: &[&str]) -> impl Iterator<Item = &'static str> + Clone {
    R::FIELDS.iter().map(|field| field.key).filter(|key| !besides.contains(key))
}

impl Reader {
    /// Refuses a key that came with later rules.
    pub(super) fn allow(&self, table: Table<'_>, what: &'static str, since: Rules) -> Read<()> {
        if since > self.rules && table.value(what).is_some() {
            return table.check(Err(Error::NeedsRules { what, version: since.get() }));
        }
        Ok(())
    }

    /// Sets each field that the table has a key for, but those that are read in another way.
    ///
    /// It goes by the order of the fields and not of the file, and new tags get their bits so.
    pub(super) fn fill<R: Record>(
        &mut self,
        mut record: R,
        table: Table<'_>,
        besides: &[&str],
    ) -> Read<R> {
        for field in R::FIELDS {
            let text = match table.value(field.key) {
                _ if field.kind == Kind::Filter => table.0,
                Some(text) if !besides.contains(&field.key) => text,
                _ => continue,
            };
            self.allow(table, field.key, field.since)?;
            let value = self.value(field.key, field.kind, text)?;
            table.check((field.set)(&mut record, value))?;
        }
        Ok(record)
    }

    fn value(&mut self, key: &str, kind: Kind, text: Value<'_>) -> Read<fields::Value> {
        use fields::Value as Field;

        Ok(match kind {
            Kind::Flag => Field::Flag(text.bool()?),
            Kind::Count => Field::Count(text.u32()?),
            Kind::Number if key == "duration" => Field::Number(duration(text)?),
            Kind::Number => Field::Number(text.u64()?),
            Kind::Fx => Field::Fx(text.fx()?),
            Kind::Angle => Field::Angle(text.angle()?),
            Kind::Vec2 => Field::Vec2(text.vec2()?),
            Kind::Unit => Field::Unit(text.id()?),
            Kind::Units => Field::Units(Some(text.list(Value::id)?.into())),
            Kind::Faction => Field::Faction(text.faction()?),
            Kind::Tags => Field::Tags(self.tags(text)?),
            Kind::Height => Field::Height(text.height()?),
            Kind::Word(words) => Field::Word(text.word(words.iter().map(|&(n, word)| (word, n)))?),
            Kind::TargetRadius => Field::TargetRadius(target_radius(text)?),
            Kind::Body => Field::Body(shape::shape(text)?),
            Kind::Chain => {
                let chain = text.table(["jumps", "range"])?;
                Field::Chain((chain.need("jumps", Value::u32)?, chain.need("range", Value::fx)?))
            }
            Kind::Filter => Field::Filter(self.fill(Filter::new(), Table(text), &[])?),
            Kind::Query => Field::Query(Arc::new(self.query(text, &[])?)),
        })
    }

    pub(super) fn tags(&mut self, value: Value<'_>) -> Read<Tags> {
        if value.is_scalar() {
            return self.tag(value);
        }
        value.entries()?.try_fold(Tags::NONE, |tags, name| Ok(tags | self.tag(name)?))
    }

    fn tag(&mut self, value: Value<'_>) -> Read<Tags> {
        let (name, names) = (value.string()?, &mut self.tag_names);
        if !self.adds_tags && (name.is_empty() || names.bit(name).is_none()) {
            let hint =
                suggestion(name, names.0.iter().map(String::as_str).filter(|it| !it.is_empty()));
            return Err(value.error(format!("unknown tag \"{}\": {hint}", Excerpt(name))));
        }
        names.intern(name).ok_or_else(|| {
            value.error(format!("there are more tags than the limit of {}", TagNames::MAX))
        })
    }
}

fn duration(value: Value<'_>) -> Read<u64> {
    match number::whole(value.text()) {
        _ if value.is_word("forever") => Ok(Task::FOREVER),
        Err(number::NotWhole::NotANumber) => {
            Err(value.expected("a number of ticks or \"forever\""))
        }
        _ => value.u64(),
    }
}

fn target_radius(value: Value<'_>) -> Read<TargetRadius> {
    const RULES: [&str; 2] = ["fixed", "at_least"];
    if value.is_scalar() {
        return value.word([("body", TargetRadius::Body), ("center", TargetRadius::Center)]);
    }
    match value.table(RULES)?.one_of(&RULES)? {
        Some(("fixed", radius)) => radius.fx().map(TargetRadius::Fixed),
        Some((_, radius)) => radius.fx().map(TargetRadius::AtLeast),
        None => Err(value.error("the key `fixed` or `at_least` is missing")),
    }
}
