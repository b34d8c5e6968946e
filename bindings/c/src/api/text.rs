//! Definitions from text, in the spelling of scene files.

use std::ffi::c_char;

use hitlock::scene;

use crate::defs::{QueryDef, TaskDef, UnitDef, check_whole};
use crate::handles::{self, Object};
use crate::pointers::{self, Buffer, Out, given, list};
use crate::status::{Failure, HL_STATUS_UNKNOWN_TASK, Result, Status, guard};

/// The named tasks of a file.
#[derive(Debug)]
pub struct Abilities(Vec<(String, TaskDef)>);

impl Object for Abilities {
    const NAME: &'static str = "abilities";
}

unsafe fn parse<T>(
    (text, size): (*const c_char, usize),
    (tags, tag_count): (*const *const c_char, usize),
    out: *mut T,
    body: impl FnOnce(&[u8], &[&str], Out<T>) -> Result,
) -> Status {
    guard(|| {
        let tags = list("tags", tags, tag_count)?.iter().map(|&tag| pointers::text("tags", tag));
        let tags = tags.collect::<Result<Vec<_>>>()?;
        body(list("text", text.cast(), size)?, &tags, Out::new("result", out)?)
    })
}

/// Reads a task from TOML or JSON. `tags` are the game's names for its tags, from bit 0 on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_parse_task(
    text: *const c_char,
    size: usize,
    tags: *const *const c_char,
    tag_count: usize,
    task: *mut TaskDef,
) -> Status {
    parse((text, size), (tags, tag_count), task, |text, tags, out| {
        out.put(TaskDef::of(&scene::parse_task(text, tags)?)?)
    })
}

/// Reads a query in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_parse_query(
    text: *const c_char,
    size: usize,
    tags: *const *const c_char,
    tag_count: usize,
    query: *mut QueryDef,
) -> Status {
    parse((text, size), (tags, tag_count), query, |text, tags, out| {
        out.put(QueryDef::of(&scene::parse_query(text, tags)?)?)
    })
}

/// Reads a unit, without its id, in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_parse_unit(
    text: *const c_char,
    size: usize,
    tags: *const *const c_char,
    tag_count: usize,
    unit: *mut UnitDef,
) -> Status {
    parse((text, size), (tags, tag_count), unit, |text, tags, out| {
        let unit = scene::parse_unit(text, tags)?;
        let def = UnitDef::of(0, &unit);
        check_whole(&unit, def.build()).and_then(|()| out.put(def))
    })
}

/// Reads a file that has a `[[task]]`, with a `name`, for each ability.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_abilities_parse(
    text: *const c_char,
    size: usize,
    tags: *const *const c_char,
    tag_count: usize,
    abilities: *mut *mut Abilities,
) -> Status {
    parse((text, size), (tags, tag_count), abilities, |text, tags, out| {
        let named = |(name, task)| match TaskDef::of(&task) {
            Ok(def) => Ok((name, def)),
            Err(failure) => Err(failure.of("task", name)),
        };
        let tasks = scene::parse_abilities(text, tags)?.into_iter().map(named);
        handles::create(Abilities(tasks.collect::<Result<_>>()?), &out)
    })
}

/// Frees a file's abilities. The definitions that were taken from it stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn hl_abilities_destroy(abilities: *mut Abilities) -> Status {
    guard(|| handles::destroy(abilities))
}

/// Gives the ability with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_abilities_find(
    abilities: *const Abilities,
    name: *const c_char,
    task: *mut TaskDef,
) -> Status {
    guard(|| {
        let (name, out) = (pointers::text("name", name)?, Out::new("task", task)?);
        let unknown =
            || Failure::new(HL_STATUS_UNKNOWN_TASK, format!("there is no ability {name:?}"));
        handles::read(abilities, |Abilities(all)| {
            out.put(all.iter().find(|(own, _)| own == name).ok_or_else(unknown)?.1)
        })
    })
}

/// Gives all abilities, in the file's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_abilities_tasks(
    abilities: *const Abilities,
    tasks: *mut TaskDef,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("tasks", tasks, capacity, count)?;
        handles::read(abilities, |Abilities(all)| out.fill(all.iter().map(|&(_, task)| task)))
    })
}

/// Gives the name of the ability at a place in that order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_abilities_name(
    abilities: *const Abilities,
    index: usize,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("name", name, capacity, count)?;
        let beyond = || Failure::bad_argument("index", "there are fewer abilities");
        handles::read(abilities, |Abilities(all)| out.print(&all.get(index).ok_or_else(beyond)?.0))
    })
}

/// Checks a task now, as a step would when it starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_task_check(task: *const TaskDef) -> Status {
    guard(|| Ok(given("task", task)?.build()?.check()?))
}
