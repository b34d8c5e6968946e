//! Copying a world, or a part of one.

use std::collections::BTreeSet;

use hitlock::{Error, Faction, Settings, Unit, UnitId, World};

/// A new world of these units, with the alliances that `world` has among these factions.
pub fn copy(
    world: &World,
    settings: Settings,
    factions: &BTreeSet<Faction>,
    units: impl IntoIterator<Item = (UnitId, Unit)>,
) -> Result<World, Error> {
    let mut copy = World::with_settings(settings)?;
    for (&a, &b) in factions.iter().flat_map(|a| factions.range(..a).map(move |b| (a, b))) {
        copy.set_allied(a, b, world.are_allied(a, b))?;
    }
    units.into_iter().try_for_each(|(id, unit)| copy.insert(id, unit))?;
    Ok(copy)
}
