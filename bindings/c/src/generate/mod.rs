//! Writes the definitions' structs from the core's tables, and the header and most of C# from what
//! this crate declares. It is a test, which fails unless those files are current, or with
//! `HITLOCK_WRITE` set writes them.

mod core_source;
mod csharp_methods;
mod csharp_types;
mod definitions;
mod header;
#[path = "../../../js/rust/src/typescript/manual.rs"]
mod manual;

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{api, defs, handles, results, status, words};

pub(crate) type List = fn() -> Vec<Declared>;

/// An object, enum, struct or function, or one of its constants, fields or parameters.
#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub(crate) name: String,
    pub(crate) doc: String,
    /// Its type in Rust, without spaces. For a constant, its number.
    pub(crate) kind: String,
    pub(crate) members: Vec<Declared>,
    /// For a function, its name in C#. For a definition's field, its row in the core.
    pub(crate) note: String,
}

impl Declared {
    pub(crate) fn new(name: &str, doc: &[&str], kind: &str, members: Vec<Self>) -> Self {
        let doc = Vec::from_iter(doc.iter().map(|line| line.trim())).join(" ");
        let kind = kind.split_whitespace().collect();
        Self { name: name.into(), doc, kind, members, note: String::new() }
    }

    /// A function's parameters as C has them, by the table in export.rs.
    fn raw_parameters(&self) -> Vec<(String, String)> {
        let mut all = Vec::new();
        for Self { name, kind, .. } in &self.members {
            let kind = inside(kind, "Option<").unwrap_or(kind);
            let mut add = |name: &str, kind: &str| all.push((name.into(), kind.into()));
            if let Some(item) = inside(kind, "&[") {
                let length = if ["u8", "c_char"].contains(&item) { "size" } else { "count" };
                add(name, &format!("*const{item}"));
                add(&format!("{name}_{length}"), "usize");
            } else if let Some(item) = inside(kind, "Buffer<") {
                add(name, &format!("*mut{item}"));
                add("capacity", "usize");
                add("count", "*mutusize");
            } else if let Some(item) = inside(kind, "Out<") {
                add(name, &format!("*mut{item}"));
            } else {
                add(name, &kind.replace("&str", "&c_char").replace('&', "*const"));
            }
        }
        all
    }
}

struct Api {
    objects: Vec<Declared>,
    enums: Vec<Declared>,
    inputs: Vec<Declared>,
    results: Vec<Declared>,
    functions: Vec<Declared>,
}

impl Api {
    fn new(tables: &[Declared], core_words: Vec<Declared>) -> Self {
        use api::*;
        let all = |lists: &[List]| Vec::from_iter(lists.iter().flat_map(|list| list()));
        Self {
            objects: handles::OBJECTS(),
            enums: [all(&[status::ENUMS, words::ENUMS]), core_words].concat(),
            inputs: [&defs::plain::STRUCTS(), tables].concat(),
            results: all(&[
                results::hits::STRUCTS,
                results::events::STRUCTS,
                results::replays::STRUCTS,
            ]),
            functions: all(&[
                status::FUNCTIONS,
                world::FUNCTIONS,
                query::FUNCTIONS,
                movement::FUNCTIONS,
                commands::FUNCTIONS,
                sim::FUNCTIONS,
                context::FUNCTIONS,
                inquest::FUNCTIONS,
                snapshot::FUNCTIONS,
                sync_test::FUNCTIONS,
                recorder::FUNCTIONS,
                replay::FUNCTIONS,
                abilities::FUNCTIONS,
                numbers::FUNCTIONS,
                math::FUNCTIONS,
                rng::FUNCTIONS,
            ]),
        }
    }

    fn structs(&self) -> impl Iterator<Item = &Declared> {
        self.inputs.iter().chain(&self.results)
    }

    /// A digest of every struct's fields.
    fn layout(&self) -> u32 {
        let fields = self.structs().flat_map(|own| &own.members);
        let bytes = fields.flat_map(|field| field.name.bytes().chain(field.kind.bytes()));
        bytes.fold(0, |sum: u32, byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
    }
}

/// The `T` of `Name<T>` or `[T]`, given all that comes before it.
fn inside<'a>(kind: &'a str, start: &str) -> Option<&'a str> {
    kind.strip_prefix(start)?.strip_suffix(['>', ']'])
}

fn pointee(kind: &str) -> Option<&str> {
    kind.strip_prefix("*const").or(kind.strip_prefix("*mut"))
}

/// `max_hits` and `MAX_HITS` as `MaxHits`.
fn pascal(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase()).collect()
}

/// `EndReason` as `END_REASON`.
fn shouty(name: &str) -> String {
    let apart = |letter: char| letter.is_uppercase().then_some('_').into_iter().chain([letter]);
    String::from_iter(name.chars().flat_map(apart).skip(1)).to_uppercase()
}

fn option_name(item: &str) -> String {
    format!("Opt{}{}", item[..1].to_uppercase(), &item[1..])
}

/// Cargo names it at run time too, which holds where checkouts share a target folder.
fn root() -> PathBuf {
    Path::new(&env::var("CARGO_MANIFEST_DIR").unwrap()).join("../..")
}

/// The text of all files with this extension under a folder, but for generated C#.
fn sources(folder: &Path, extension: &str) -> String {
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let text = |path: &PathBuf| match path.extension() {
        None if !path.ends_with("Generated") => sources(path, extension),
        Some(own) if own == extension => fs::read_to_string(path).unwrap(),
        _ => String::new(),
    };
    paths.iter().map(text).collect()
}

#[test]
fn the_generated_files_are_current() {
    let (core, runtime) = (sources(&root().join("src"), "rs"), "bindings/dotnet/package/Runtime");
    let (tables, core_words) = definitions::from_tables(&core_source::words(&core));
    let api = Api::new(&tables, core_words);
    let by_hand = sources(&root().join(runtime), "cs");
    for (path, text) in [
        ("bindings/c/src/defs/generated.rs".into(), definitions::rust(&tables, api.layout())),
        ("bindings/c/include/hitlock.h".into(), header::write(&api)),
        (format!("{runtime}/Generated/Types.g.cs"), csharp_types::types(&api)),
        (format!("{runtime}/Generated/Native.g.cs"), csharp_types::natives(&api)),
        (format!("{runtime}/Generated/Objects.g.cs"), csharp_methods::objects(&api, &by_hand)),
    ] {
        let is_current = fs::read_to_string(root().join(&path)).is_ok_and(|old| old == text);
        if !is_current {
            assert!(
                env::var_os("HITLOCK_WRITE").is_some(),
                "{path} is stale: run `.ci/bindings --write`"
            );
            fs::write(root().join(path), text).unwrap();
        }
    }
    core_source::check_coverage(&api, &core);
}
