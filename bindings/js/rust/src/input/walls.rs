//! Maps of walls.

use hitlock::{Fx, Unit, UnitChange, UnitId, Vec2};

use super::arguments::one_each;
use super::{In, Value, readers, records};
use crate::fault::{Fault, Result};

records! {
    /// What each wall of a map is like. By default it stops everything, and has no faction.
    Walls [keys: UnitChange] {
        /// The first wall's. The others count up from it.
        first_id: UnitId,
    }
    /// Any polygon that does not cross itself. It becomes convex walls without seams.
    WallOutline [walls: Walls] {
        points: Vec<Vec2>,
    }
    /// A map of square cells, as `rows` or as `cells`. Blocked ones become as few flush boxes as rows allow.
    Grid [walls: Walls] {
        /// The corner with the least x and y.
        origin: Option<Vec2>,
        /// By default 1.
        cell_size: Option<Fx>,
        /// As in scene files: the first is the top, `#` is blocked and `.` is open.
        rows: Option<Rows>,
        /// The signs of blocked cells in `rows`. Any other is then open.
        blocked: Option<String>,
        /// Row by row, from the least y up. A cell is blocked unless it is 0.
        cells: Option<Vec<u32>>,
        /// How many `cells` a row has.
        columns: Option<u32>,
    }
}

pub struct Rows(Vec<String>);

readers! {
    Rows as "string | readonly string[]" = |value| Ok(Self(match value.text() {
        Some(text) => text.lines().filter(|line| !line.trim().is_empty()).map(Into::into).collect(),
        None => Vec::read(value)?,
    }));
}

impl Grid {
    pub fn bodies(&self) -> Result<Vec<Unit>> {
        let (origin, size) = (self.origin.unwrap_or_default(), self.cell_size.unwrap_or(Fx::ONE));
        match (&self.rows, &self.cells, self.columns.map(|columns| columns as usize)) {
            (Some(Rows(rows)), None, None) => {
                let drawn = |row: &String| row.trim().chars().map(|sign| self.cell(sign)).collect();
                let rows: Vec<Vec<u8>> = rows.iter().map(drawn).collect::<Result<_>>()?;
                Ok(Unit::walls_from_rows(origin, size, &rows)?)
            }
            (None, Some(cells), Some(columns)) => {
                let rows = cells.len().div_ceil(columns.max(1));
                one_each("cells", Some(cells), columns.saturating_mul(rows))?;
                let is_blocked = |x, y| cells[y * columns + x] != 0;
                Ok(Unit::walls_from_grid(origin, size, [columns, rows], is_blocked)?)
            }
            _ => {
                Err(Fault::argument("give either `rows`, or `cells` and `columns`").within("grid"))
            }
        }
    }

    fn cell(&self, sign: char) -> Result<u8> {
        match &self.blocked {
            Some(signs) if !sign.is_whitespace() => {
                Ok(if signs.contains(sign) { b'#' } else { b'.' })
            }
            None if matches!(sign, '#' | '.') => Ok(sign as u8),
            _ => {
                let why =
                    "draw a wall as `#` and an open cell as `.`, or list the signs in `blocked`";
                Err(Fault::argument(format_args!("{sign:?} is no cell: {why}")).within("rows"))
            }
        }
    }
}
