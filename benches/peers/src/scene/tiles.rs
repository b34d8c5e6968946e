//! A map of square tiles of side 1, with its least corner at the origin.

use hitlock::{Fx, Unit, Vec2};

use super::{Xy, dice::Dice};

/// A wall: a box that is not turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub centre: Xy,
    pub half_extents: Xy,
}

pub struct Tiles {
    size: [usize; 2],
    is_wall: Vec<bool>,
}

impl Tiles {
    /// A wall all round, and ragged rocks and straight ridges on about `share` of the rest.
    pub(crate) fn new(size: [usize; 2], share: f64, dice: &mut Dice) -> Self {
        let [columns, rows] = size;
        let is_rim = |at: usize| {
            let (column, row) = (at % columns, at / columns);
            column == 0 || row == 0 || column == columns - 1 || row == rows - 1
        };
        let mut tiles = Self { size, is_wall: (0..columns * rows).map(is_rim).collect() };
        let mut wanted = (share * (columns * rows) as f64) as usize;
        while wanted > 0 {
            let centre = size.map(|side| dice.between(0.0, side as f64));
            let length = dice.between(3.0, 8.0);
            let rock = [(); 2].map(|()| dice.between(1.5, 4.0));
            let radii = dice.pick(&[rock, rock, [length, 0.75], [0.75, length]]);
            wanted = wanted.saturating_sub(tiles.fill_ellipse(centre, radii));
        }
        tiles
    }

    /// 256 x 256 tiles, a quarter of them walls.
    pub(crate) fn standard(dice: &mut Dice) -> Self {
        Self::new([256; 2], 0.25, dice)
    }

    /// Returns how many tiles were open before.
    fn fill_ellipse(&mut self, centre: Xy, radii: Xy) -> usize {
        let mut filled = 0;
        for (at, tile) in self.around(centre, radii[0].max(radii[1])) {
            let [x, y] = [0, 1].map(|axis| (tile[axis] - centre[axis]) / radii[axis]);
            if x * x + y * y <= 1.0 && !self.is_wall[at] {
                self.is_wall[at] = true;
                filled += 1;
            }
        }
        filled
    }

    /// The place and centre of each tile within `reach` of a point on both axes.
    fn around(&self, point: Xy, reach: f64) -> impl Iterator<Item = (usize, Xy)> + use<> {
        let size = self.size;
        let span = move |axis: usize| {
            (point[axis] - reach) as usize..((point[axis] + reach) as usize + 1).min(size[axis])
        };
        span(1).flat_map(move |row| {
            span(0).map(move |column| (row * size[0] + column, centre_of(column, row)))
        })
    }

    /// How deep a circle is in the walls, up to its radius. Below 0 it is clear.
    pub fn depth(&self, centre: Xy, radius: f64) -> f64 {
        let walls = self.around(centre, radius + 1.0).filter(|&(at, _)| self.is_wall[at]);
        let gaps = walls.map(|(_, tile)| {
            let [x, y] = [0, 1].map(|axis| ((tile[axis] - centre[axis]).abs() - 0.5).max(0.0));
            (x * x + y * y).sqrt()
        });
        radius - gaps.fold(radius + 1.0, f64::min)
    }

    /// A point where a circle is well clear of the walls.
    pub(crate) fn open_spot(&self, radius: f64, dice: &mut Dice) -> Xy {
        self.open_spot_within([0.0; 2], self.size.map(|side| side as f64), radius, dice)
    }

    /// The same from `low` to `high`.
    pub(crate) fn open_spot_within(&self, low: Xy, high: Xy, radius: f64, dice: &mut Dice) -> Xy {
        loop {
            let spot = [0, 1].map(|axis| dice.between(low[axis], high[axis]));
            if self.depth(spot, radius) < -0.0625 {
                return spot;
            }
        }
    }

    /// A block for each wall tile.
    pub fn each(&self) -> Vec<Block> {
        let walls = self.around([0.0; 2], f64::from(u16::MAX)).filter(|&(at, _)| self.is_wall[at]);
        walls.map(|(_, centre)| Block { centre, half_extents: [0.5; 2] }).collect()
    }

    /// The same ground in fewer, larger blocks.
    pub fn merged(&self) -> Vec<Block> {
        let is_wall = |column, row| self.is_wall[row * self.size[0] + column];
        let walls = Unit::walls_from_grid(Vec2::ZERO, Fx::ONE, self.size, is_wall);
        let xy = |vector: Vec2| [vector.x.to_f64(), vector.y.to_f64()];
        let block = |wall: Unit| match wall.shape().kind() {
            hitlock::ShapeKind::Box { half_extents, .. } => {
                Block { centre: xy(wall.position()), half_extents: xy(half_extents) }
            }
            _ => unreachable!("a grid gives boxes"),
        };
        walls.expect("a small grid").into_iter().map(block).collect()
    }
}

fn centre_of(column: usize, row: usize) -> Xy {
    [column as f64 + 0.5, row as f64 + 0.5]
}
