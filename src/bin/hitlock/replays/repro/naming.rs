//! Giving a small scene the names that its replay has.

use hitlock::replay::Labels;
use hitlock::scene::Scene;
use hitlock::{Tags, UnitId};

/// Names these units, and the tags as far as the last of `tags` or of the scene's units.
pub fn lend(labels: &Labels, scene: &mut Scene, ids: impl IntoIterator<Item = UnitId>, tags: Tags) {
    for id in ids {
        labels.unit(id).into_iter().for_each(|name| scene.set_unit_name(id, name));
    }
    let used = scene.world().units().fold(tags, |tags, (_, unit)| tags | unit.tags()).to_bits();
    for number in 0..used.checked_ilog2().map_or(0, |highest| highest as u8 + 1) {
        // A name that two tags have stays with the first.
        _ = labels.tag(number).map(|name| scene.set_tag_name(number, name));
    }
}
