//! The structs of units, queries and tasks, from the core's tables of fields.

use hitlock::text::{Field, Kind, Record};
use hitlock::{Filter, Query, Task, UnitChange};

use super::manual::{BOTH, meaning};
use super::{Declared, shouty};
use crate::{defs, words};

/// Each struct's name, and what it is.
const STRUCTS: [(&str, &str); 4] = [
    ("UnitDef", "A unit: by default a living point at the origin."),
    (
        "UnitChange",
        "New values for some of a unit's fields: by default, for none. A position is a teleport.",
    ),
    ("QueryDef", "A question for a world: who is hit? By default, all whom its shape overlaps."),
    (
        "TaskDef",
        "A query that lives for some ticks and remembers whom it has hit: a swing, an aura, a projectile.",
    ),
];

/// The fields that are no row of a table, and that defs/records.rs converts.
#[rustfmt::skip]
const OWN: &[[&str; 4]] = &[
    ["UnitDef", "id", "u64", "The game chooses it, the same on every peer. Ties go to the lower id."],
    ["UnitDef", "dead", "Bool", "A dead unit is not hit and stops nothing."],
    ["UnitDef", "building", "Bool", "Whether a wall has its faction, and so is a target like any unit."],
    ["UnitChange", "dead", "Opt<Bool>", "Kills or revives it."],
    ["QueryDef", "shape", "Shape", "What hits. A nearest query has none."],
    ["QueryDef", "sweep", "Opt<Vec2>", "Moves the shape by this, in its own frame, which turns with a caster."],
    ["QueryDef", "nearest", "Opt<Fx>", "Looks for the nearest units within this range, in place of a shape."],
    ["QueryDef", "exclude_count", "u32", "How many units are left out by id."],
    ["QueryDef", "exclude", "[u64;32]", "Up to 32 units to leave out."],
    ["QueryDef", "target_radius", "TargetRadius", "What a unit counts as."],
    ["QueryDef", "target_size", "Fx", "The radius that a fixed or least target radius gives."],
    ["QueryDef", "edge_distances", "Bool", "Whether each hit gets its edge distance, for falloff."],
    ["TaskDef", "query", "QueryDef", "An overlap, which gives it its shape, pose, caster and filter."],
];

/// The keys that the manual of scenes lacks, or spells otherwise.
const MEANINGS: &[[&str; 2]] = &[
    [
        "wall",
        "What it stops. A wall has no faction, and is no one's target, unless it is a building.",
    ],
    [
        "through_walls",
        "It passes the walls that have one of these tags, or with all bits set any wall.",
    ],
    ["min_range", "A nearest query leaves out what is nearer than this."],
    ["from", "Where a nearest query measures from."],
    ["duration", "The ticks that it acts for, or for ever with the largest number."],
    ["burst_resets", "The parsers' own note on the burst: leave it as it is."],
];

/// The structs, and the enums of the core's `words` that they or the results have.
pub(super) fn from_tables(words: &[Declared]) -> (Vec<Declared>, Vec<Declared>) {
    let named = |name| words.iter().find(|own| own.name == name).expect("the core has these words");
    let mut enums =
        Vec::from_iter(words::WORDS.iter().map(|&(name, zero)| constants(named(name), zero)));
    let mut tables = Tables { words, enums: &mut enums };
    let fields = [
        tables.fields::<UnitChange>("unit", &["`unit`"], false),
        tables.fields::<UnitChange>("unit", &["`unit`"], true),
        [
            tables.fields::<Query>("query", &[BOTH, "`query`"], true),
            tables.fields::<Filter>("filter", &[BOTH], true),
        ]
        .concat(),
        tables.fields::<Task>("task", &["`task`"], true),
    ];
    let mut structs = Vec::new();
    for (((name, doc), rows), old) in
        STRUCTS.into_iter().zip(fields).zip(defs::generated::STRUCTS())
    {
        let own = OWN.iter().filter(|own| own[0] == name);
        let own = own.map(|&[_, name, kind, doc]| Declared::new(name, &[doc], kind, Vec::new()));
        let mut fields = Vec::from_iter(own.chain(rows));
        // New fields go last, since C++ wants initialisers in their order.
        let place = |field: &Declared| old.members.iter().position(|it| it.name == field.name);
        fields.sort_by_key(|field| place(field).unwrap_or(usize::MAX));
        structs.push(Declared::new(name, &[doc], "", fields));
    }
    (structs, enums)
}

struct Tables<'a> {
    words: &'a [Declared],
    enums: &'a mut Vec<Declared>,
}

impl Tables<'_> {
    fn fields<R: Record>(
        &mut self,
        record: &str,
        headings: &[&str],
        has_options: bool,
    ) -> Vec<Declared> {
        let rows = R::FIELDS.iter().enumerate().filter(|(_, field)| field.key != "alive");
        let declare = |(row, field): (usize, &Field<R>)| {
            let mut kind = self.type_of(field)?;
            if has_options && field.is_optional && !matches!(field.kind, Kind::Word(_)) {
                kind = format!("Opt<{kind}>");
            }
            let own = MEANINGS.iter().find(|own| own[0] == field.key).map(|own| own[1].into());
            let doc = own.or_else(|| meaning(field.key, headings))?;
            let name = if field.key == "from" { "range_from" } else { field.key };
            let note = format!("{record}[{row}]");
            Some(Declared { note, ..Declared::new(name, &[&doc], &kind, Vec::new()) })
        };
        rows.filter_map(declare).collect()
    }

    /// `None` for what has fields of its `OWN`.
    fn type_of<R>(&mut self, field: &Field<R>) -> Option<String> {
        Some(match field.kind {
            Kind::Flag => "Bool".into(),
            Kind::Count | Kind::Faction => "u32".into(),
            Kind::Number | Kind::Unit | Kind::Tags => "u64".into(),
            Kind::Body => "Shape".into(),
            Kind::Query => "QueryDef".into(),
            Kind::Filter | Kind::Units | Kind::TargetRadius => return None,
            Kind::Word(_) => {
                let is_its =
                    |own: &&Declared| own.members.iter().map(|it| &it.note).eq(field.words);
                let zero = if field.is_optional { "Default" } else { "" };
                self.enums.push(constants(self.words.iter().find(is_its).unwrap(), zero));
                self.enums.last()?.name.clone()
            }
            same => format!("{same:?}"),
        })
    }
}

/// One of the core's enums as C has it, perhaps with a name for 0.
fn constants(words: &Declared, zero: &str) -> Declared {
    // Unity has a `Space` of its own.
    let name = words.name.replace("Space", "QuerySpace");
    let constant = |variant: &str, doc: &str, number: u32| {
        let name = format!("HL_{}_{}", shouty(&name), shouty(variant));
        Declared::new(&name, &[doc], &number.to_string(), Vec::new())
    };
    let doc = if zero == "None" { "There is none." } else { "The default." };
    let mut all = Vec::from_iter((!zero.is_empty()).then(|| constant(zero, doc, 0)));
    let shift = all.len() as u32;
    all.extend(
        words
            .members
            .iter()
            .map(|it| constant(&it.name, &it.doc, shift + it.kind.parse::<u32>().unwrap())),
    );
    Declared::new(&name, &[&words.doc], "", all)
}

pub(super) fn rust(structs: &[Declared], layout: u32) -> String {
    let mut text = format!(
        "//! Generated from the core's tables by `.ci/bindings --write`: do not edit.\n\n\
         use hitlock as rs;\n\nuse super::slots::{{Slot, row}};\nuse super::*;\nuse crate::status::Result;\n\
         use crate::values::*;\n\npub(crate) const LAYOUT: u32 = {layout};\n\ndefinitions! {{\n"
    );
    let (unit, query) = ("unit: rs::UnitChange", "query: rs::Query, filter: rs::Filter");
    let kinds =
        ["Bool", "u64", "Fx", "Angle", "Vec2", "Height", "Shape", "Chain", "QueryDef", "[u64;32]"];
    for (own, records) in structs.iter().zip([unit, unit, query, "task: rs::Task"]) {
        text += &format!("    {}({records}) {{\n", own.name);
        for Declared { name, kind, note, .. } in &own.members {
            let item = super::inside(kind, "Opt<").unwrap_or(kind);
            let kind = if kinds.contains(&item) { kind.clone() } else { kind.replace(item, "u32") };
            let equals = if note.is_empty() { "" } else { " = " };
            text += &format!("        {name}: {kind}{equals}{note},\n");
        }
        text += "    }\n";
    }
    text + "}\n"
}
