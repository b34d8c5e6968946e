//! Definitions from text, in the spelling of scene files.

use std::ffi::c_char;

use hitlock::scene;

use crate::defs::{Definition, QueryDef, TaskDef, UnitDef};
use crate::handles;
use crate::pointers;
use crate::status::{Failure, HL_STATUS_UNKNOWN_TASK, Result};

pub type Abilities = Vec<(String, TaskDef)>;

/// Calls one of the core's readers.
unsafe fn parse<'a, T>(
    read: impl FnOnce(&'a [u8], &[&str]) -> std::result::Result<T, scene::SceneError>,
    text: &'a [c_char],
    tags: &[*const c_char],
) -> Result<T> {
    let tags = tags.iter().map(|&tag| pointers::text("tags", tag)).collect::<Result<Vec<_>>>()?;
    Ok(read(std::slice::from_raw_parts(text.as_ptr().cast(), text.len()), &tags)?)
}

export! {
    /// Reads a task from TOML or JSON. `tags` are the game's names for its tags, from bit 0 on.
    fn hl_parse_task(text: &[c_char], tags: &[*const c_char], task: Out<TaskDef>) {
        task.put(TaskDef::lossless(&parse(scene::parse_task, text, tags)?)?)
    }
    /// Reads a query in the same way.
    fn hl_parse_query(text: &[c_char], tags: &[*const c_char], query: Out<QueryDef>) {
        query.put(QueryDef::lossless(&parse(scene::parse_query, text, tags)?)?)
    }
    /// Reads a unit, without its id, in the same way.
    fn hl_parse_unit(text: &[c_char], tags: &[*const c_char], unit: Out<UnitDef>) {
        unit.put(UnitDef::lossless(&parse(scene::parse_unit, text, tags)?)?)
    }
    /// Reads a file that has a `[[task]]`, with a `name`, for each ability.
    fn hl_abilities_parse(text: &[c_char], tags: &[*const c_char], abilities: Out<*mut Abilities>) {
        let named = |(name, task)| TaskDef::lossless(&task).map_err(|it| it.of("task", &name)).map(|def| (name, def));
        abilities.create(parse(scene::parse_abilities, text, tags)?.into_iter().map(named).collect::<Result<_>>()?)
    }
    /// Frees a file's abilities. The definitions that were taken from it stay valid.
    fn hl_abilities_destroy(abilities: *mut Abilities) { handles::destroy(abilities)? }
    /// Gives the ability with this name.
    fn hl_abilities_find(abilities: Ref<Abilities>, name: &str, task: Out<TaskDef>) {
        let unknown = || Failure::new(HL_STATUS_UNKNOWN_TASK, format!("there is no ability {name:?}"));
        task.put(abilities.iter().find(|(own, _)| own == name).ok_or_else(unknown)?.1)
    }
    /// Gives all abilities, in the file's order.
    fn hl_abilities_tasks(abilities: Ref<Abilities>, tasks: Buffer<TaskDef>) { tasks.fill(abilities.iter().map(|it| it.1))? }
    /// Gives the name of the ability at a place in that order.
    fn hl_abilities_name(abilities: Ref<Abilities>, index: usize, name: Buffer<c_char>) {
        name.print(&abilities.get(index).ok_or_else(|| Failure::bad_argument("index", "there are fewer abilities"))?.0)?
    }
    /// Checks a task now, as a step would when it starts.
    fn hl_task_check(task: &TaskDef) { task.build()?.check()? }
}
