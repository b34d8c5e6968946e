//! Who stands where, and how they walk.

use super::{Body, Kind, Spread, Tiles, Unit, WALLS, Xy, dice::Dice};

/// Half the side of the `battle` map.
pub(super) const BATTLE_REACH: f64 = 128.0;
const BATTLE_UNITS: usize = 10_000;
const BATTLE_SPEED: f64 = 0.15;
const CENTRE: Xy = [0.0, 0.0];

/// A square that units are placed in and stay in.
#[derive(Clone, Copy)]
struct Field {
    centre: Xy,
    reach: f64,
}

const fn field(centre: Xy, reach: f64) -> Field {
    Field { centre, reach }
}

const BATTLEFIELD: Field = field(CENTRE, BATTLE_REACH);

/// A unit that keeps its course until it bounces off a wall or the edge of its field.
pub(super) struct Walker {
    pub unit: Unit,
    velocity: Xy,
    field: Field,
}

impl Walker {
    pub fn moves(&self) -> bool {
        self.velocity != [0.0; 2]
    }

    pub fn step(&mut self, tiles: Option<&Tiles>) {
        for axis in 0..2 {
            let mut next = self.unit.position;
            next[axis] += self.velocity[axis];
            if let (Some(tiles), Body::Circle { radius }) = (tiles, self.unit.body)
                && tiles.depth(next, radius) > 0.0
            {
                self.velocity[axis] = -self.velocity[axis];
                continue;
            }
            if (next[axis] - self.field.centre[axis]).abs() > self.field.reach {
                self.velocity[axis] = -self.velocity[axis];
            }
            self.unit.position[axis] += self.velocity[axis];
        }
    }
}

pub(super) fn populate(
    kind: Kind,
    spread: Spread,
    dice: &mut Dice,
) -> (Vec<Walker>, Option<Tiles>) {
    let mut map = Map { dice, walkers: Vec::new(), tiles: None };
    match kind {
        Kind::Battle | Kind::Interleaved | Kind::LongRays => map.battle(BATTLE_UNITS, BATTLEFIELD),
        // 128 times the square root of ten keeps the density.
        Kind::Battle100k => map.battle(10 * BATTLE_UNITS, field(CENTRE, 404.75)),
        Kind::Battle1k => map.battle(BATTLE_UNITS / 10, field(CENTRE, 40.5)),
        Kind::Moba => map.moba(),
        Kind::Clumped => map.clumped(),
        Kind::Giants => map.giants(),
        Kind::Sparse => map.sparse(spread),
        Kind::Static => map.mostly_still(),
        Kind::Bases => map.bases(),
        Kind::Tiles => map.tiled(),
    }
    (map.walkers, map.tiles)
}

struct Map<'a> {
    dice: &'a mut Dice,
    walkers: Vec<Walker>,
    tiles: Option<Tiles>,
}

impl Map<'_> {
    fn add(&mut self, faction: u8, body: Body, field: Field, speed: f64) {
        let unit = Unit {
            faction,
            body,
            position: self.dice.around(field.centre, field.reach),
            facing: match body {
                Body::Circle { .. } => 0.0,
                _ => self.dice.angle(),
            },
        };
        let velocity = self.dice.around(CENTRE, speed);
        self.walkers.push(Walker { unit, velocity, field });
    }

    /// The armies take turns, so that an id says nothing of where a unit is.
    fn next_army(&self) -> u8 {
        (self.walkers.len() % 2) as u8
    }

    fn soldier(&mut self, field: Field, speed: f64) {
        let radius = self.dice.between(0.375, 1.0);
        self.add(self.next_army(), Body::Circle { radius }, field, speed);
    }

    fn battle(&mut self, units: usize, field: Field) {
        for _ in 0..units {
            self.soldier(field, BATTLE_SPEED);
        }
    }

    fn mostly_still(&mut self) {
        for index in 0..BATTLE_UNITS {
            // Two in 200, so that both armies have movers.
            let speed = if index % 200 < 2 { BATTLE_SPEED } else { 0.0 };
            self.soldier(BATTLEFIELD, speed);
        }
    }

    /// Each army is five times as dense as `battle`, and their fronts mingle 16 deep.
    fn clumped(&mut self) {
        let camps = [field([-32.0, 0.0], 40.0), field([32.0, 0.0], 40.0)];
        for _ in 0..BATTLE_UNITS - 100 {
            self.soldier(camps[usize::from(self.next_army())], BATTLE_SPEED);
        }
        self.battle(100, field(CENTRE, 1024.0));
    }

    /// The armies' bases alternate around the rim of the map. A twelfth of each is out fighting.
    fn bases(&mut self) {
        let rim = [[[-1, -1], [1, -1], [1, 1], [-1, 1]], [[0, -1], [1, 0], [0, 1], [-1, 0]]];
        for _ in 0..BATTLE_UNITS - 800 {
            let place = self.dice.pick(&rim[usize::from(self.next_army())]);
            self.soldier(field(place.map(|at| f64::from(at) * 1000.0), 40.0), BATTLE_SPEED);
        }
        for _ in 0..4 {
            let skirmish = field(self.dice.around(CENTRE, 400.0), 16.0);
            self.battle(200, skirmish);
        }
    }

    fn tiled(&mut self) {
        let tiles = Tiles::standard(self.dice);
        let map = field([BATTLE_REACH; 2], BATTLE_REACH);
        self.battle(BATTLE_UNITS, map);
        for Walker { unit, .. } in &mut self.walkers {
            unit.position = tiles.open_spot(1.0, self.dice);
        }
        for tile in tiles.each() {
            let body = Body::Box { half_extents: tile.half_extents };
            let unit = Unit { faction: WALLS, body, position: tile.centre, facing: 0.0 };
            self.walkers.push(Walker { unit, velocity: [0.0; 2], field: map });
        }
        self.tiles = Some(tiles);
    }

    fn giants(&mut self) {
        self.battle(BATTLE_UNITS, BATTLEFIELD);
        for _ in 0..200 {
            let half_extents = [(); 2].map(|()| self.dice.between(1.0, 2.75));
            let building = Body::Box { half_extents };
            self.add(self.next_army(), building, BATTLEFIELD, 0.0);
        }
        for _ in 0..4 {
            let radius = self.dice.between(37.5, 100.0);
            let giant = Body::Circle { radius };
            self.add(self.next_army(), giant, BATTLEFIELD, BATTLE_SPEED);
        }
    }

    fn sparse(&mut self, spread: Spread) {
        const FAR: Xy = [6e6, 8e6];
        let choose = |full, folded| match spread {
            Spread::Full => full,
            Spread::Folded => folded,
        };
        self.battle(BATTLE_UNITS, BATTLEFIELD);
        self.battle(BATTLE_UNITS, field(choose(FAR, [-320.0, 0.0]), BATTLE_REACH));
        for stray in 0..1000 {
            // One stray to each strip of 6,000, so that none can reach another.
            let x = f64::from(stray) * 6000.0 + self.dice.between(1000.0, 5000.0);
            let full = [x, self.dice.between(0.0, FAR[1])];
            let folded = [stray % 32 - 16, stray / 32 + 8].map(|slot| f64::from(slot) * 32.0);
            self.soldier(field(choose(full, folded), 4.0), BATTLE_SPEED);
        }
    }

    /// Heroes and creeps gather in ten fights; towers and walls are all over the map.
    fn moba(&mut self) {
        let map = field(CENTRE, 7500.0);
        let fights = [(); 10].map(|()| field(self.dice.around(CENTRE, 6500.0), 800.0));
        for (count, radius) in [(10, 24.0), (268, 16.0)] {
            for _ in 0..count {
                let fight = self.dice.pick(&fights);
                self.add(self.next_army(), Body::Circle { radius }, fight, 10.0);
            }
        }
        for _ in 0..22 {
            self.add(self.next_army(), Body::Circle { radius: 144.0 }, map, 0.0);
        }
        for _ in 0..200 {
            let wall = Body::Capsule { half_length: self.dice.between(100.0, 600.0), radius: 32.0 };
            self.add(WALLS, wall, map, 0.0);
        }
    }
}
