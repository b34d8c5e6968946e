//! The package's generated TypeScript, which the tables write of themselves.

pub(crate) mod definitions;
pub(crate) mod syntax;

use std::collections::HashSet;

pub use self::definitions::tables;
use self::syntax::Group::{Class, Functions, Namespace};
use crate::calls::maths::{angle, fx, pair, pose, vec2};
use crate::calls::{context, edits, inquest, queries, recorder, replay, rng, sim, snapshot, tools};
use crate::input::{arguments, commands, walls};
use crate::output::{self, results};

/// The types of `src/values.ts`.
const VALUES: [&str; 11] = [
    "Fixed", "Id", "Real", "Reals", "SimEvent", "Stops", "Tags", "Vec2", "Vector", "Vectors",
    "Whole",
];

/// An import of those of the names that the text uses.
fn import<'a>(names: impl IntoIterator<Item = &'a str>, text: &str, from: &str) -> String {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let words: Vec<_> =
        code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric())).collect();
    let used: Vec<_> = names.into_iter().filter(|name| words.contains(name)).collect();
    format!("import type {{ {} }} from \"{from}\";\n", used.join(", "))
}

pub fn types() -> String {
    let words = output::words().into_iter().map(|(name, words)| {
        let words: Vec<_> = words.iter().map(|word| format!("{word:?}")).collect();
        format!("export type {name} = {};\n\n", words.join(" | "))
    });
    let inputs = [definitions::types(), commands::types(), arguments::types(), walls::types()];
    let text: String =
        words.chain(inputs).chain([results::shared::types(), results::types()]).collect();
    format!("{}\n{text}", import(VALUES, &text, "../values.js"))
}

/// For each result an object literal, since engines build those fastest, and a way to write over one.
pub fn readers() -> String {
    let head = "import type { Reader } from \"../read.js\";\n\nexport const READERS: Record<string, Reader>";
    format!("{head} = {{\n{}{}}};", results::shared::READERS, results::READERS)
}

pub fn calls() -> String {
    let text = [
        fx::declare(Namespace),
        vec2::declare(Namespace),
        angle::declare(Namespace),
        pose::declare(Namespace),
        pair::declare(Namespace),
        tools::declare(Functions),
        queries::declare(Class("Caller")),
        edits::declare(Class("WorldView")),
        sim::declare(Class("Owner")),
        context::declare(Class("Caller")),
        snapshot::declare(Class("Owner")),
        recorder::declare(Class("Caller")),
        replay::declare(Class("Owner")),
        inquest::declare(Class("Owner")),
        rng::declare(Class("Caller")),
    ];
    let (text, types) = (text.join("\n\n"), types());
    let numbers = text.split("([").skip(1).map(|call| call.split(',').next());
    assert_eq!(
        HashSet::<_>::from_iter(numbers.clone()).len(),
        numbers.count(),
        "two calls have one number"
    );
    let names = types.lines().filter_map(|line| line.strip_prefix("export ")?.split(' ').nth(1));
    let imports = import(VALUES, &text, "../values.js") + &import(names, &text, "./types.js");
    let own = "import { CALL, Caller, Owner, call } from \"../caller.js\";\nimport { read } from \"../read.js\";";
    format!("{own}\n{imports}\n{text}")
}
