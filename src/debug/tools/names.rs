//! Names, from a scene to labels and back.

use crate::debug::prelude::*;
use crate::replay::Labels;
use crate::scene::Scene;
use crate::{Stops, Tags, Unit, UnitId, World};

/// The names of a scene's units, tasks and tags, as for a recording of it.
pub fn labels_of(scene: &Scene) -> Labels {
    let labels =
        scene.unit_names().fold(Labels::new(), |labels, (id, name)| labels.with_unit(id, name));
    let labels = scene.tasks().fold(labels, |labels, (id, task)| labels.with_task(id, task.name()));
    (0..).zip(scene.tag_names()).fold(labels, |labels, (bit, name)| labels.with_tag(bit, name))
}

/// Names these units, and the tags as far as the last of `tags` or of the scene's units.
pub(super) fn copy_to_scene(
    labels: &Labels,
    scene: &mut Scene,
    ids: impl Iterator<Item = UnitId>,
    tags: Tags,
) {
    for id in ids {
        labels.unit(id).into_iter().for_each(|name| scene.set_unit_name(id, name));
    }
    let units = scene.world().units();
    let used = units.fold(tags, |tags, (_, unit)| tags | tags_of_unit(&unit)).to_bits();
    for number in 0..used.checked_ilog2().map_or(0, |highest| highest as u8 + 1) {
        // A name that two tags have stays with the first.
        _ = labels.tag(number).map(|name| scene.set_tag_name(number, name));
    }
}

/// Those that it has or names.
pub(super) fn tags_of_unit(unit: &Unit) -> Tags {
    unit.tags() | unit.blocked_by() | named(unit.through_walls())
}

/// Passing all walls takes no names.
pub(super) fn named(through_walls: Tags) -> Tags {
    if through_walls == Tags::ALL { Tags::NONE } else { through_walls }
}

/// The labels, and `wall` for each wall that has none.
pub(super) fn with_walls(labels: &Labels, world: &World) -> Labels {
    let walls =
        world.units().filter(|(id, unit)| unit.wall() != Stops::NONE && labels.unit(*id).is_none());
    walls.fold(labels.clone(), |all, (id, _)| all.with_unit(id, "wall"))
}
