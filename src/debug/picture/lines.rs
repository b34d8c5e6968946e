//! A picture as plain lines, which any renderer can draw.

use super::path::{Figure, Path, Point, add};
use super::style::{self, PALETTE};
use super::{DrawnShape, DrawnUnit, Picture, Role};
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

#[derive(Default)]
struct Lines(Vec<Line>);

impl Picture {
    /// All of it, from the bottom up.
    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Lines::default();
        self.others.iter().for_each(|cast| lines.cast(Role::OtherShape, cast));
        self.cast.iter().for_each(|cast| lines.cast(Role::Shape, cast));
        self.units.iter().for_each(|mark| lines.unit(mark, &self.bodies[mark.body].path));
        for trace in &self.traces {
            let style = style::of_trace(trace.role);
            lines.path(trace.role, trace.unit, style.colour, &trace.path, trace.at);
            if !style.glyph.is_empty() {
                lines.path(trace.role, trace.unit, style.colour, &Path::through([]), trace.at);
            }
        }
        lines.0
    }
}

impl Lines {
    fn path(&mut self, role: Role, unit: Option<UnitId>, colour: &str, path: &Path, at: Point) {
        let [_, colour @ ..] = u32::from_str_radix(&colour[1..], 16).unwrap_or(0).to_be_bytes();
        self.0.extend(path.flattened(at).into_iter().map(|points| Line {
            role,
            unit,
            colour,
            points,
        }));
    }

    fn cast(&mut self, role: Role, cast: &DrawnShape) {
        if let Some([left, bottom, right, top]) = cast.bounds {
            let (width, height) = (right - left, top - bottom);
            let path = Path::through([[width, 0.0], [width, height], [0.0, height], [0.0; 2]]);
            self.path(Role::Bounds, None, PALETTE.soft, &path, [left, bottom]);
        }
        self.path(role, None, PALETTE.shape, &cast.path, cast.at);
        if let Some(motion) = cast.motion {
            self.path(Role::Motion, None, PALETTE.shape, &Path::through([motion]), cast.at);
            self.path(role, None, PALETTE.shape, &cast.path, add(cast.at, motion));
        }
    }

    fn unit(&mut self, mark: &DrawnUnit, body: &Path) {
        let (id, colour) = (Some(mark.id), style::of_stage(mark.stage).colour);
        self.path(Role::Body, id, colour, body, mark.at);
        if let Some(radius) = mark.circle {
            self.path(Role::Body, id, colour, &Figure::ring(radius, 0.0).path(), mark.at);
        }
        if let Some(motion) = mark.motion {
            self.path(Role::Motion, id, colour, &Path::through([motion]), mark.at);
        }
        if let Some(point) = mark.contact {
            self.path(Role::Contact, id, style::CONTACT.colour, &Path::through([]), point);
        }
    }
}
