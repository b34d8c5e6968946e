//! The manual of scenes, whose rows are the comments on keys in TypeScript, C and C#.

const MANUAL: &str = include_str!("../../../../../docs/scene-format.md");

/// The heading of the keys that queries and tasks share.
pub const BOTH: &str = "Both `query` and `task`";

/// What a key means, with its default unless that is plain.
pub fn meaning(key: &str, headings: &[&str]) -> Option<String> {
    let sections =
        MANUAL.split("\n### ").filter(|text| headings.contains(&text.lines().next().unwrap()));
    let mut rows =
        sections.flat_map(str::lines).map(|line| Vec::from_iter(line.split('|').map(str::trim)));
    let is_its =
        |cell: &str| cell.contains(&format!("`{key}`")) || cell.starts_with(&format!("`{key} = "));
    match rows.find(|cells| cells.get(1).is_some_and(|cell| is_its(cell))).as_deref() {
        Some([_, _, "" | "none" | "required" | "0" | "false", text, _] | [_, _, text, _]) => {
            Some(text.to_string())
        }
        Some([_, _, default, text, _]) => Some(format!("{text} Default: {default}.")),
        _ if headings.is_empty() => None,
        _ => panic!("docs/scene-format.md has no row for `{key}` under {headings:?}"),
    }
}
