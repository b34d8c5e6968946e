//! From a grid of blocked cells to a few boxes.

use alloc::vec::Vec;
use core::ops::Range;

use crate::error::{Error, check_count, check_size, check_vector, require};
use crate::math::{Fx, Vec2};
use crate::shape::Shape;
use crate::world::{Stops, Unit, World};

/// A rectangle of blocked cells.
struct Block {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Unit {
    /// The [walls](Self::with_wall) of a map that is typed as text, with `#` for a blocked cell. As in
    /// a scene's `[[grid]]`, the first row is the top, and `origin` is the bottom left corner.
    ///
    /// ```
    /// use hitlock::{Unit, UnitId, Vec2, World, fx, vec2};
    ///
    /// let map = ["####", "#..#", "#..#"];
    /// let mut world = World::new();
    /// for (id, wall) in (1000..).zip(Unit::walls_from_rows(Vec2::ZERO, fx!(1), &map)?) {
    ///     world.insert(UnitId::new(id), wall)?;
    /// }
    /// assert_eq!(world.position(UnitId::new(1002)), Some(vec2!(2, 2.5)));
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a row is not ASCII or differs in length from the first, and as for
    /// [`walls_from_grid`](Self::walls_from_grid).
    pub fn walls_from_rows(
        origin: Vec2,
        cell_size: Fx,
        rows: &[impl AsRef<[u8]>],
    ) -> Result<Vec<Self>, Error> {
        let columns = rows.first().map_or(0, |row| row.as_ref().len());
        for row in rows.iter().map(AsRef::as_ref) {
            require(row.is_ascii(), "rows", "draw each cell as one ASCII character")?;
            require(row.len() == columns, "rows", "give each row as many cells as the first")?;
        }
        let is_blocked = |x: usize, y: usize| rows[rows.len() - 1 - y].as_ref()[x] == b'#';
        Self::walls_from_grid(origin, cell_size, [columns, rows.len()], is_blocked)
    }

    /// A few [walls](Self::with_wall) that cover just the blocked cells of a grid. For a map that is
    /// typed as text, see [`walls_from_rows`](Self::walls_from_rows).
    ///
    /// `is_blocked` takes a cell's x and y, and `origin` is the least corner of cell (0, 0). Each run
    /// of cells in a row makes one box, together with the same run in the rows after it. The boxes
    /// come by their least y, and then by x. `cell_size` is rounded up to an even number of ULP, so
    /// that they are exactly flush.
    ///
    /// # Errors
    /// If the cell size is not above 0, or the grid has over 2^26 cells or reaches out of range.
    pub fn walls_from_grid(
        origin: Vec2,
        cell_size: Fx,
        [columns, rows]: [usize; 2],
        is_blocked: impl FnMut(usize, usize) -> bool,
    ) -> Result<Vec<Self>, Error> {
        check_vector("origin", origin)?;
        check_size("cell_size", cell_size)?;
        require(cell_size > Fx::ZERO, "cell_size", "use a size above 0")?;
        check_count("rows", columns.max(1).saturating_mul(rows.max(1)), World::MAX_UNITS)?;
        let half = (cell_size.to_bits() + 1) / 2;
        // 56 + 27 bits.
        let fits = |start: Fx, cells: usize| {
            start.wide() + 2 * i128::from(half) * cells as i128 <= Fx::LIMIT.wide()
        };
        let why = "the grid reaches beyond ±16777216: use smaller cells, or move its origin";
        require(fits(origin.x, columns) && fits(origin.y, rows), "cell_size", why)?;

        let halves = |x: usize, y: usize| Vec2::from_bits(half * x as i64, half * y as i64);
        let wall = |Block { columns, rows }| {
            let centre = origin + halves(columns.start + columns.end, rows.start + rows.end);
            Ok(Self::new(Shape::rect(halves(columns.len(), rows.len()))?)?
                .at(centre)
                .with_wall(Stops::ALL))
        };
        merge(columns, rows, is_blocked).into_iter().map(wall).collect()
    }
}

fn merge(columns: usize, rows: usize, mut blocked: impl FnMut(usize, usize) -> bool) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    // By column, the latest block that starts there.
    let mut latest = alloc::vec![u32::MAX; columns];
    for row in 0..rows {
        let mut start = 0;
        while start < columns {
            let end = (start..columns).find(|&column| !blocked(column, row)).unwrap_or(columns);
            match blocks.get_mut(latest[start] as usize) {
                Some(block) if (block.columns.end, block.rows.end) == (end, row) => {
                    block.rows.end += 1;
                }
                _ if end > start => {
                    latest[start] = blocks.len() as u32;
                    blocks.push(Block { columns: start..end, rows: row..row + 1 });
                }
                _ => {}
            }
            start = end + 1;
        }
    }
    blocks
}
