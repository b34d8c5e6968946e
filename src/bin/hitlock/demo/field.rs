//! The battlefield: a wall with one gate, and an army on each side of it.

use hitlock::{Angle, Error, Faction, Fx, Rng, Tags, Unit, UnitId, Vec2, World, fx, vec2};

use super::roster::{ABILITIES, AIR, BASTION, HERO, Kind, RANKS, TOWER, WALL};

pub const SIDES: [&str; 2] = ["west", "east"];
pub const ARMY: u64 = 500;
const FILES: i32 = 35;
const SPACING: Fx = fx!(2.25);

/// In cells of 2, with the gate at the origin.
const CELLS: [usize; 2] = [53, 44];
const CORNER: Vec2 = vec2!(-53, -44);

fn is_wall(x: usize, y: usize) -> bool {
    let [columns, rows] = CELLS;
    let is_border = x == 0 || y == 0 || x == columns - 1 || y == rows - 1;
    is_border || (x == columns / 2 && !(rows / 2 - 3..rows / 2 + 3).contains(&y))
}

/// Ids count from 1, army by army, and the heroes come first. The walls come last.
pub fn hero(side: usize, ability: usize) -> UnitId {
    UnitId::new(side as u64 * ARMY + ability as u64 + 1)
}

/// A place in the east, or for the west its mirror image.
fn on_side(side: Faction, place: Vec2) -> Vec2 {
    if side.get() == 0 { Vec2::new(-place.x, place.y) } else { place }
}

/// Where a unit that sees no enemy heads for: the foot of the enemy's tower.
pub fn camp(unit: &Unit) -> Vec2 {
    on_side(unit.faction(), vec2!(-36, 0))
}

/// The way to anywhere: a unit skips the gate once it can walk straight to its goal.
pub const GATE: [Vec2; 1] = [Vec2::ZERO];

/// The east's army. Its heroes hold the gate.
fn formation() -> impl Iterator<Item = (&'static Kind, Vec2)> {
    let heroes = (0..ABILITIES.len() as i32)
        .map(|place| (&HERO, Vec2::new(fx!(2.5), fx!(1.5) * Fx::from_int(place) - fx!(5.25))));
    let troops = (0..).zip(RANKS).flat_map(|(rank, kind)| {
        let x = fx!(4.5) + SPACING * Fx::from_int(rank);
        (0..FILES).map(move |file| (kind, Vec2::new(x, SPACING * Fx::from_int(file - FILES / 2))))
    });
    heroes.chain(troops).chain([(&TOWER, vec2!(40, 0)), (&BASTION, vec2!(47, 0))])
}

/// The world, and the kind of each soldier by id.
pub fn world(rng: &mut Rng) -> Result<(World, Vec<&'static Kind>), Error> {
    let (mut world, mut kinds) = (World::new(), Vec::new());
    for (side, facing) in [(Faction::new(0), fx!(0)), (Faction::new(1), fx!(180))] {
        for (kind, place) in formation() {
            // In sixteenths, so that the scene file is easy to read.
            let mut jitter = || Fx::from_bits(rng.int(-6..=6) << 28);
            let position = on_side(side, place) + Vec2::new(jitter(), jitter());
            let unit = Unit::circle(kind.radius)?.at(position).with_tags(kind.tags);
            let unit = unit.with_facing(Angle::from_degrees(facing)).with_faction(side);
            let unit = match kind.tags {
                AIR => unit.with_through_walls(Tags::ALL),
                _ => unit.with_mass(kind.radius * kind.radius).with_holds(kind.speed == Fx::ZERO),
            };
            kinds.push(kind);
            world.insert(UnitId::new(kinds.len() as u64), unit)?;
        }
    }
    for (id, wall) in (2 * ARMY + 1..).zip(Unit::walls_from_grid(CORNER, fx!(2), CELLS, is_wall)?) {
        world.insert(UnitId::new(id), wall.with_tags(WALL))?;
    }
    Ok((world, kinds))
}
