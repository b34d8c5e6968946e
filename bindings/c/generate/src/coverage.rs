//! Whether the library offers all that the core does. The core knows its keys, from the same
//! tables that its checksums and files are made by.

use std::fs;

use hitlock::replay::ErrorKind;
use hitlock::text::Mapped;
use hitlock::{Command, Query, Task, Unit};

use crate::Result;
use crate::model::{Model, items};

/// Keys that the library spells in another way.
const RENAMED: &[(&str, &str)] = &[("alive", "dead"), ("alliance", "set_allied")];

pub(crate) fn check(model: &Model) -> Result {
    let fields = |names: &[&str]| -> Vec<&str> {
        let structs = model.structs.iter().filter(|own| names.contains(&own.name.as_str()));
        structs.flat_map(|own| &own.fields).map(|field| field.name.as_str()).collect()
    };
    // A unit's `radius` is short for a round shape.
    let of_unit = |name| [fields(&[name]), vec!["radius"]].concat();
    let commands = model.functions.iter().filter_map(|own| own.name.strip_prefix("hl_commands_"));
    covers::<Unit>("UnitDef", &of_unit("UnitDef"))?;
    covers::<hitlock::UnitChange>("UnitChange", &of_unit("UnitChange"))?;
    covers::<Query>("QueryDef", &fields(&["QueryDef"]))?;
    covers::<Task>("TaskDef", &fields(&["TaskDef", "QueryDef"]))?;
    covers::<Command>("Commands", &commands.collect::<Vec<_>>())?;
    covers_variants(model, "EventKind", "Event")?;
    covers_variants(model, "ShapeKind", "ShapeKind")?;
    covers_variants(model, "TargetRadius", "TargetRadius")?;
    covers_variants(model, "Status", "Error")?;
    // The rest are arguments of functions.
    let with = |name, rest: &[&'static str]| [&fields(&[name]), rest].concat();
    covers_setters("WorldDef", &with("WorldDef", &["rules"]), "Settings")?;
    covers_setters("RecorderDef", &with("RecorderDef", &["labels", "game_header"]), "Options")?;
    covers_setters("WalkerDef", &fields(&["WalkerDef"]), "Walker")?;
    // The library has a status of its own for a failed handler.
    let mut kinds = ErrorKind::ALL.iter().filter(|&&kind| kind != ErrorKind::HandlerFailed);
    let has = |code| model.variants("Status").any(|own| own.number == 100 + u32::from(code));
    kinds.find(|kind| !has(kind.code())).map_or(Ok(()), |kind| lacks("Status", kind.as_str()))
}

fn lacks(what: &str, key: &str) -> Result {
    Err(format!("the core has `{key}`, which the C library's {what} lacks").into())
}

fn covers<T: Mapped>(what: &str, offered: &[&str]) -> Result {
    let keys = T::FORM.schema().names;
    if keys.is_empty() {
        return Err(format!("the core named no keys for {what}").into());
    }
    let own = |key| RENAMED.iter().find(|&&(core, _)| core == key).map_or(key, |&(_, own)| own);
    keys.iter().find(|&&key| !offered.contains(&own(key))).map_or(Ok(()), |key| lacks(what, key))
}

/// For the enums that have no keys.
fn covers_variants(model: &Model, what: &str, name: &str) -> Result {
    for item in items("src", &format!("pub enum {name}"))? {
        if let syn::Item::Enum(item) = item
            && item.ident == name
        {
            let mut names = item.variants.iter().map(|variant| variant.ident.to_string());
            let missing = names.find(|name| !model.variants(what).any(|own| own.name == *name));
            return missing.map_or(Ok(()), |name| lacks(what, &name));
        }
    }
    Err(format!("the core has no enum {name}").into())
}

/// For the types that have no keys: each `with_*` is an option. Macros make some of them, so they
/// come from the listing that `.ci/api` keeps current.
fn covers_setters(what: &str, offered: &[&str], name: &str) -> Result {
    let (listing, start) = (fs::read_to_string(".ci/public-api.txt")?, format!("::{name}::with_"));
    let setters = listing.lines().filter_map(|line| line.split_once(&start)?.1.split_once('('));
    let keys: Vec<_> = setters.map(|(key, _)| key).collect();
    if keys.is_empty() {
        return Err(format!("the core has no setters for {name}").into());
    }
    keys.iter().find(|key| !offered.contains(key)).map_or(Ok(()), |key| lacks(what, key))
}
