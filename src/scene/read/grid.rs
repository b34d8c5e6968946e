//! Walls that are drawn as rows of text.

use std::format;
use std::prelude::rust_2024::*;

use super::value::Read;
use crate::scene::error::Excerpt;
use crate::scene::syntax::Value;
use crate::text::Source;
use crate::{Fx, Unit};

/// 2048 × 2048. Even as a chequerboard, that is about as many walls as a scene has units.
const MAX_CELLS: usize = 1 << 22;

/// At least one.
pub(super) fn walls(table: Value<'_>) -> Read<Vec<Unit>> {
    let mut cells =
        Cells { blocked: table.optional("blocked", signs)?, cells: Vec::new(), columns: 0 };
    let rows = table.required("rows", Ok)?;
    if rows.is_scalar() {
        // Such a string has a line break at each end, and is indented.
        let mut lines = rows.string()?.lines().filter(|line| !line.trim().is_empty());
        lines.try_for_each(|line| cells.add_row(line, rows))?;
    } else {
        rows.entries()?.try_for_each(|row| cells.add_row(row.string()?, row))?;
    }
    if !cells.cells.contains(&true) {
        let blocked = Excerpt(cells.blocked.unwrap_or("#"));
        return Err(rows.error(format!("no cell is blocked: draw walls with `{blocked}`")));
    }
    let origin = table.optional("origin", Value::vec2)?.unwrap_or_default();
    let cell_size = table.optional("cell_size", Value::fx)?.unwrap_or(Fx::ONE);
    let (columns, rows) = (cells.columns, cells.cells.len() / cells.columns);
    // The first row of a drawing is its top, where y is greatest.
    let is_blocked = |column, row| cells.cells[(rows - 1 - row) * columns + column];
    table.check(Unit::walls_from_grid(origin, cell_size, [columns, rows], is_blocked))
}

fn signs(value: Value<'_>) -> Read<&str> {
    let signs = value.string()?;
    let fits = (1..=64).contains(&signs.chars().count());
    fits.then_some(signs).ok_or_else(|| value.expected("1 to 64 signs, like \"#X\""))
}

struct Cells<'t> {
    blocked: Option<&'t str>,
    /// Whether each is blocked, row by row.
    cells: Vec<bool>,
    columns: usize,
}

impl Cells<'_> {
    fn add_row(&mut self, text: &str, place: Value<'_>) -> Read<()> {
        let start = self.cells.len();
        let row = start / self.columns.max(1) + 1;
        for cell in text.trim().chars() {
            let Some(is_blocked) = self.is_blocked(cell) else {
                return Err(place.error(format!(
                    "row {row} has {cell:?}: draw a wall as `#` and an open cell as `.`, or list the \
                     signs of walls in `blocked`"
                )));
            };
            if self.cells.len() == MAX_CELLS {
                return Err(
                    place.error(format!("there are more cells than the limit of {MAX_CELLS}"))
                );
            }
            self.cells.push(is_blocked);
        }
        let count = self.cells.len() - start;
        if start == 0 {
            self.columns = count;
        }
        match count {
            0 => Err(place.error(format!("row {row} is empty"))),
            _ if count == self.columns => Ok(()),
            _ => {
                Err(place
                    .error(format!("row {row} has {count} cells, and row 1 has {}", self.columns)))
            }
        }
    }

    /// A space is no cell, since one at the start of a row could not be told from indentation.
    fn is_blocked(&self, cell: char) -> Option<bool> {
        match self.blocked {
            _ if cell.is_whitespace() => None,
            Some(signs) => Some(signs.contains(cell)),
            None => matches!(cell, '#' | '.').then_some(cell == '#'),
        }
    }
}
