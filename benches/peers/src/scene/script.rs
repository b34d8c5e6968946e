//! What happens in each tick.

use super::dice::Dice;
use super::layout::{BATTLE_REACH, Walker, populate};
use super::{Area, Batch, Kind, Move, Nearest, Overlap, Spread, Sweep, Tick, Tiles, Unit, WALLS};

const SEED: u64 = 1;
const SHOT_RADIUS: f64 = 0.25;

/// A scene in progress. Two scenes of one kind give the same ticks.
pub struct Scene {
    kind: Kind,
    dice: Dice,
    walkers: Vec<Walker>,
    tiles: Option<Tiles>,
    /// Everyone but the walls.
    casters: Vec<u32>,
}

impl Scene {
    /// The scene before its first tick.
    pub fn new(kind: Kind, spread: Spread) -> Self {
        let mut dice = Dice::new(SEED);
        let (walkers, tiles) = populate(kind, spread, &mut dice);
        let casters = (0..walkers.len() as u32)
            .filter(|&id| walkers[id as usize].unit.faction != WALLS)
            .collect();
        Self { kind, dice, walkers, tiles, casters }
    }

    /// The units as they stand now, by id.
    pub fn units(&self) -> Vec<Unit> {
        self.walkers.iter().map(|walker| walker.unit).collect()
    }

    /// Advances the scene, and returns the work that this makes for an engine.
    pub fn next_tick(&mut self) -> Tick {
        let (overlaps, sweeps) = match self.kind {
            Kind::Battle100k => (20_000, 20_000),
            Kind::Battle1k => (200, 200),
            Kind::Sparse => (4000, 4000),
            Kind::Moba => (300, 300),
            Kind::LongRays => (0, 2000),
            _ => (2000, 2000),
        };
        let update = self.update();
        let (overlappers, sweepers) = (self.draw(overlaps), self.draw(sweeps));
        let seekers = match self.kind {
            Kind::LongRays => Vec::new(),
            _ => self.casters.clone(),
        };
        let scouts = self.draw(if self.kind == Kind::Bases { 200 } else { 0 });
        Tick {
            update,
            overlap: self.batch(&overlappers, Self::overlap),
            sweep: self.batch(&sweepers, Self::sweep),
            nearest: self.batch(&seekers, Self::nearest),
            far: self.batch(&scouts, |scene, at| Nearest { range: 3000.0, ..scene.nearest(at) }),
        }
    }

    fn draw(&mut self, count: usize) -> Vec<u32> {
        (0..count).map(|_| self.dice.pick(&self.casters)).collect()
    }

    fn update(&mut self) -> Vec<Move> {
        let mut moves = Vec::new();
        for id in 0..self.walkers.len() as u32 {
            if self.kind != Kind::Interleaved && self.walkers[id as usize].moves() {
                moves.push(self.step(id));
            }
        }
        moves
    }

    fn step(&mut self, id: u32) -> Move {
        let walker = &mut self.walkers[id as usize];
        walker.step(self.tiles.as_ref());
        let to = walker.unit.position;
        Move { id, to }
    }

    fn batch<Query>(
        &mut self,
        casters: &[u32],
        cast: fn(&mut Self, Unit) -> Query,
    ) -> Batch<Query> {
        let (mut moves, mut queries) = (Vec::new(), Vec::with_capacity(casters.len()));
        for &id in casters {
            if self.kind == Kind::Interleaved {
                moves.push(self.step(id));
            }
            queries.push(cast(self, self.walkers[id as usize].unit));
        }
        Batch { moves, queries }
    }

    fn overlap(&mut self, caster: Unit) -> Overlap {
        let (facing, area) = if self.kind == Kind::Moba {
            (self.dice.angle(), self.dice.pick(&MOBA_AREAS))
        } else {
            let radius = self.dice.between(2.0, 8.0);
            (0.0, Area::Circle { radius })
        };
        Overlap { faction: caster.faction, origin: caster.position, facing, area }
    }

    fn sweep(&mut self, caster: Unit) -> Sweep {
        match self.kind {
            Kind::Moba => self.projectile(caster),
            Kind::LongRays => self.long_ray(caster),
            _ => Sweep {
                faction: caster.faction,
                origin: caster.position,
                radius: SHOT_RADIUS,
                motion: self.dice.around([0.0; 2], 6.0),
                facing: None,
            },
        }
    }

    /// One tick of a flight that is already under way, somewhere near its caster.
    fn projectile(&mut self, caster: Unit) -> Sweep {
        let (radius, step) = self.dice.pick(&MOBA_PROJECTILES);
        Sweep {
            faction: caster.faction,
            origin: self.dice.around(caster.position, 650.0),
            radius,
            motion: [step, 0.0],
            facing: Some(self.dice.angle()),
        }
    }

    /// From a corner of the map, 32 x 32, to the opposite one.
    fn long_ray(&mut self, caster: Unit) -> Sweep {
        let corner = [(); 2].map(|()| self.dice.pick(&[-1.0, 1.0]) * (BATTLE_REACH - 16.0));
        let origin = self.dice.around(corner, 16.0);
        let end = self.dice.around(corner.map(|at| -at), 16.0);
        Sweep {
            faction: caster.faction,
            origin,
            radius: SHOT_RADIUS,
            motion: [end[0] - origin[0], end[1] - origin[1]],
            facing: None,
        }
    }

    fn nearest(&mut self, caster: Unit) -> Nearest {
        Nearest {
            faction: caster.faction,
            origin: caster.position,
            range: if self.kind == Kind::Moba { 700.0 } else { 8.0 },
            is_by_body: !matches!(
                self.kind,
                Kind::Moba | Kind::Clumped | Kind::Giants | Kind::Sparse
            ),
        }
    }
}

/// A wide cone, a narrow one, a breath and a beam.
const MOBA_AREAS: [Area; 4] = [
    Area::Sector { radius: 500.0, arc: 140.0 },
    Area::Sector { radius: 700.0, arc: 60.0 },
    Area::Box { half_extents: [375.0, 200.0], ahead: 375.0 },
    Area::Box { half_extents: [650.0, 50.0], ahead: 650.0 },
];

/// The radius and the distance a tick of a hook, a very fast hook and an arrow, at 30 ticks a second.
const MOBA_PROJECTILES: [(f64, f64); 3] = [(50.0, 53.25), (125.0, 200.0), (62.5, 100.0)];
