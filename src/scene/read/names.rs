//! What the names of tags and tasks stand for, while a file is read.

use std::format;
use std::prelude::rust_2024::*;

use super::value::Read;
use crate::Tags;
use crate::scene::error::{Excerpt, suggestion};
use crate::scene::names::{NamedList, TagNames};
use crate::scene::state::id_at;
use crate::scene::syntax::{Kind, Value};
use crate::text::find_tag;

pub(in crate::scene) struct Names {
    pub(super) tags: TagNames,
    /// Those of a scene, in which a new name also makes a new tag. Outside one, tasks go by id.
    pub(super) tasks: Option<NamedList<String>>,
}

impl Names {
    pub(super) fn tags(&mut self, value: Value<'_>) -> Read<Tags> {
        match value.kind() {
            // Serde and JavaScript would take it for bits.
            Kind::Number if value.string().is_ok() => Err(value.error(format!(
                "a number could be a tag's name or its bits: put a name in quotes, as \"{}\"",
                Excerpt(value.text())
            ))),
            _ if value.is_scalar() => self.tag(value),
            _ => value.entries()?.try_fold(Tags::NONE, |tags, name| Ok(tags | self.tag(name)?)),
        }
    }

    fn tag(&mut self, value: Value<'_>) -> Read<Tags> {
        let (name, known) = (value.string()?, &mut self.tags);
        if self.tasks.is_some() {
            let full = || format!("there are more tags than the limit of {}", TagNames::MAX);
            return known.intern(name).ok_or_else(|| value.error(full()));
        }
        find_tag(&known.0, name).ok_or_else(|| {
            let hint =
                suggestion(name, known.0.iter().map(String::as_str).filter(|it| !it.is_empty()));
            value.error(format!("unknown tag \"{}\": {hint}", Excerpt(name)))
        })
    }

    pub(super) fn task_id(&self, value: Value<'_>) -> Read<u64> {
        let Some(tasks) = &self.tasks else { return value.u64() };
        let name = value.string()?;
        tasks.place(name).map(|place| id_at(place).get()).ok_or_else(|| {
            let hint = suggestion(name, tasks.entries.iter().map(String::as_str));
            value.error(format!("no task is named \"{}\": {hint}", Excerpt(name)))
        })
    }
}
