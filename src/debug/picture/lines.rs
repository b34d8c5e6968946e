//! A picture as plain lines, which any renderer can draw.

use super::drawing::{Ink, Item, Stroke};
use super::path::{Point, add};
use super::{Picture, Role};
use crate::UnitId;
use crate::accessors::getters;
use crate::debug::prelude::*;

getters! {
    /// One stroke of a [`Picture`].
    #[derive(Clone, Debug, PartialEq)]
    pub struct Line {
        /// What it stands for.
        role: Role,
        /// The unit whose body, move, contact or line of sight it is.
        unit: Option<UnitId>,
        /// The red, green and blue that the viewer gives it. A body's tells its verdict's stage.
        colour: [u8; 3],
        /// Its corners in the world. An outline ends on its first point, and a mark has only one.
        /// Chords stand for arcs, and sag by 0.03% of the radius.
        points: Vec<Point> as &[[f64; 2]],
    }
}

impl Picture {
    /// All of it, from the bottom up.
    pub fn lines(&self) -> Vec<Line> {
        let (drawing, mut lines) = (self.drawing(None), Vec::new());
        for &Item(sprite, at, unit, _) in &drawing.items {
            for &Stroke { pen, ref ink, offset, role } in &drawing.sprites[sprite].strokes {
                let (pen, at) = (drawing.pens[pen], add(at, offset));
                let parts = match ink {
                    // A shade has no line, but a task's ground is all that shows its width.
                    Ink::Path(_) if pen.width == 0.0 && role != Role::Covered => continue,
                    Ink::Path(path) => path.flattened(at),
                    Ink::Glyph(_) => vec![vec![at]],
                };
                let [_, colour @ ..] =
                    u32::from_str_radix(&pen.colour[1..], 16).unwrap_or(0).to_be_bytes();
                lines.extend(parts.into_iter().map(|points| Line { role, unit, colour, points }));
            }
        }
        lines
    }
}
