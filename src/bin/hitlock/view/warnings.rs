//! What an edit allows, but its author can hardly have meant.

use std::collections::BTreeSet;

use hitlock::Tags;
use hitlock::debug::Moment;
use serde_json::Value;

use super::edit::Edits;

/// The keys that look for tags.
const KEYS: [&str; 6] =
    ["require_tags", "any_tags", "exclude_tags", "occluded_by", "blocked_by", "through_walls"];

/// For the copy of a tick. A scene [has its own](hitlock::scene::Scene::warnings).
pub fn of_copy(edits: &Edits, moment: &Moment) -> Vec<String> {
    let held = moment.after().world().units().fold(Tags::NONE, |all, (_, unit)| all | unit.tags());
    let name_of = |bit| moment.labels().tag(bit).map_or_else(|| format!("tag-{bit}"), String::from);
    let bits = (0..64).filter(|&bit| held.intersects(Tags::bit(bit)));
    let held: Vec<_> = bits.map(name_of).collect();
    let lists =
        edits.patches().flat_map(|keys| KEYS.iter().filter_map(|key| keys.get(*key)?.as_array()));
    let sought: BTreeSet<_> = lists.flatten().filter_map(Value::as_str).collect();
    let hint =
        if held.is_empty() { "no unit has any".into() } else { format!("try {}", held.join(", ")) };
    let missing =
        sought.into_iter().filter(|name| !held.iter().any(|own| own.eq_ignore_ascii_case(name)));
    missing.map(|name| format!("no unit in this tick has the tag \"{name}\": {hint}")).collect()
}
