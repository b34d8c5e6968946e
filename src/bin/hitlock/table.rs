//! Text in columns.

use std::io;

use anstyle::Style;

use crate::output::{FAINT, Out, printable};

/// A longer cell sticks out, so that one long name does not push all rows apart.
const MAX_WIDTH: usize = 100;

#[derive(Clone, Copy)]
pub enum Column {
    Left(&'static str),
    Right(&'static str),
}

/// Columns that are sized first and then written row by row, so that no rows need be kept.
pub struct Table {
    columns: Vec<(Column, usize)>,
}

impl Column {
    fn title(self) -> &'static str {
        let (Self::Left(title) | Self::Right(title)) = self;
        title
    }
}

impl Table {
    pub fn new(columns: &[Column]) -> Self {
        Self { columns: columns.iter().map(|&column| (column, column.title().len())).collect() }
    }

    /// Writes the titles and all rows. It goes over them twice.
    pub fn print(
        out: &mut Out,
        columns: &[Column],
        rows: impl Iterator<Item = (Style, Vec<String>)> + Clone,
    ) -> io::Result<()> {
        let mut table = Self::new(columns);
        rows.clone().for_each(|(_, cells)| table.fit(&cells));
        table.titles(out)?;
        rows.into_iter().try_for_each(|(style, cells)| table.row(out, style, &cells))
    }

    /// Widens the columns to hold these cells.
    pub fn fit(&mut self, cells: &[impl AsRef<str>]) {
        for ((_, width), cell) in self.columns.iter_mut().zip(cells) {
            *width = printable(cell.as_ref()).chars().count().min(MAX_WIDTH).max(*width);
        }
    }

    pub fn titles(&self, out: &mut Out) -> io::Result<()> {
        let titles: Vec<_> = self.columns.iter().map(|(column, _)| column.title()).collect();
        self.row(out, FAINT, &titles)
    }

    pub fn row(&self, out: &mut Out, style: Style, cells: &[impl AsRef<str>]) -> io::Result<()> {
        let mut line = String::new();
        for (&(column, width), cell) in self.columns.iter().zip(cells) {
            let cell = printable(cell.as_ref());
            line += &match column {
                Column::Left(_) => format!("  {cell:<width$}"),
                Column::Right(_) => format!("  {cell:>width$}"),
            };
        }
        out.line(style, line.trim_end())
    }
}
