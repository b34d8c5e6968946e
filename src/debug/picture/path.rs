//! The engine's outlines as paths, which print as SVG path data and flatten to lines. They are in world units with
//! y up, relative to the shape's origin, and counter-clockwise, so that overlapping parts add up.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::fmt;

use serde::{Serialize, Serializer};

use crate::debug::prelude::*;
use crate::{Outline, Vec2};

pub type Point = [f64; 2];
type Disc = (Point, f64);

/// The chords that stand for a full turn of an arc. They sag by 0.03% of the radius.
const CHORDS: f64 = 128.0;

/// An outline, in floats.
pub enum Figure {
    /// The hull of discs, counter-clockwise. Without any it is empty.
    Hull(Vec<Disc>),
    /// `turn` radians of a ring, from the direction `start`.
    Ring { radius: f64, inner: f64, start: f64, turn: f64 },
}

impl From<Outline<'_>> for Figure {
    fn from(outline: Outline<'_>) -> Self {
        match outline {
            Outline::Rounded { points, radius, .. } => {
                Self::Hull(points.iter().map(|point| (point.to_f64(), radius.to_f64())).collect())
            }
            Outline::Tapered { from, to, radius, end_radius, .. } => Self::Hull(vec![
                (from.to_f64(), radius.to_f64()),
                (to.to_f64(), end_radius.to_f64()),
            ]),
            Outline::Sector { radius, inner_radius, sides, reflex, .. } => {
                let (start, turn) = sides.map_or((0.0, TAU), |sides| wedge(sides, reflex));
                Self::Ring { radius: radius.to_f64(), inner: inner_radius.to_f64(), start, turn }
            }
            Outline::Empty => Self::Hull(Vec::new()),
        }
    }
}

fn wedge(sides: [Vec2; 2], reflex: bool) -> (f64, f64) {
    let [start, end] = sides.map(|side| heading(side.to_f64()));
    let short = PI - ((end - start).rem_euclid(TAU) - PI).abs();
    (start, if reflex { TAU - short } else { short })
}

impl Figure {
    pub const fn ring(radius: f64, inner: f64) -> Self {
        Self::Ring { radius, inner, start: 0.0, turn: TAU }
    }

    /// How far it reaches from its origin.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Hull(discs) => {
                discs.iter().map(|&([x, y], radius)| x.hypot(y) + radius).fold(0.0, f64::max)
            }
            Self::Ring { radius, .. } => *radius,
        }
    }

    /// How far it reaches below its origin. A part of a ring counts as the whole.
    pub fn depth(&self) -> f64 {
        match self {
            Self::Hull(discs) => {
                discs.iter().map(|&([_, y], radius)| radius - y).fold(0.0, f64::max)
            }
            Self::Ring { radius, .. } => *radius,
        }
    }

    pub fn path(&self) -> Path {
        let mut pen = Path::default();
        self.trace(&mut pen, [0.0; 2]);
        pen
    }

    /// All that it covers on its way, to be filled but not stroked.
    pub fn swept(&self, motion: Point) -> Path {
        let mut pen = Path::default();
        self.trace(&mut pen, [0.0; 2]);
        self.trace(&mut pen, motion);
        for [a, b] in self.spans(heading(motion)) {
            // Only a span that faces the motion covers new ground.
            if (b[1] - a[1]) * motion[0] > (b[0] - a[0]) * motion[1] {
                for corner in [a, add(a, motion), add(b, motion), b] {
                    pen.line(corner);
                }
                pen.close();
            }
        }
        pen
    }

    /// Segments whose sweeps fill the room between the figure's start and its end.
    fn spans(&self, course: f64) -> Vec<[Point; 2]> {
        match *self {
            Self::Hull(ref discs) => {
                let extreme = |side: f64| {
                    let along = |[x, y]: Point| x * side.cos() + y * side.sin();
                    let rims = discs.iter().map(|&disc| on_rim(disc, side));
                    rims.max_by(|&a, &b| along(a).total_cmp(&along(b)))
                };
                let ends = extreme(course - FRAC_PI_2).zip(extreme(course + FRAC_PI_2));
                ends.map(Into::into).into_iter().collect()
            }
            Self::Ring { radius, inner, start, turn } => {
                let count = (turn / TAU * CHORDS).ceil().max(1.0);
                let angles = (0..=count as u32).map(|step| start + turn * f64::from(step) / count);
                let outer = angles.clone().map(|angle| on_rim(([0.0; 2], radius), angle));
                let back = angles.rev().map(|angle| on_rim(([0.0; 2], inner), angle));
                let border: Vec<Point> = outer.clone().chain(back).chain(outer.take(1)).collect();
                border.windows(2).map(|pair| [pair[0], pair[1]]).collect()
            }
        }
    }

    fn trace(&self, pen: &mut Path, origin: Point) {
        match *self {
            Self::Hull(ref discs) => {
                for (place, &(centre, radius)) in discs.iter().enumerate() {
                    let (start, turn) = corner(discs, place);
                    pen.arc((add(origin, centre), radius), start, turn);
                }
            }
            Self::Ring { radius, inner, start, turn } => {
                pen.arc((origin, radius), start, turn);
                if turn >= TAU {
                    pen.close();
                }
                pen.arc((origin, inner), start + turn, -turn);
            }
        }
        pen.close();
    }
}

/// The arc of one disc that lies on the hull.
fn corner(discs: &[Disc], place: usize) -> (f64, f64) {
    if discs.len() == 1 {
        return (0.0, TAU);
    }
    let normal = |edge: usize| {
        let [(a, from), (b, to)] = [edge, edge + 1].map(|end| discs[end % discs.len()]);
        let along = [b[0] - a[0], b[1] - a[1]];
        let length = along[0].hypot(along[1]).max(f64::MIN_POSITIVE);
        heading(along) - ((from - to) / length).clamp(-1.0, 1.0).acos()
    };
    let start = normal(place + discs.len() - 1);
    // At a nearly straight corner, noise must not make a full turn of none.
    (start, (normal(place) - start + 1e-9).rem_euclid(TAU) - 1e-9)
}

fn heading([x, y]: Point) -> f64 {
    y.atan2(x)
}

pub fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn sub(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

fn on_rim((centre, radius): Disc, angle: f64) -> Point {
    add(centre, [radius * angle.cos(), radius * angle.sin()])
}

/// Drops the noise of floats, and the sign of zero.
fn tidy(value: f64) -> f64 {
    (value * 1e10).round() / 1e10 + 0.0
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Piece {
    Move(Point),
    Line(Point),
    /// So many radians of a disc's rim, from a direction. The pen is at its start.
    Arc(Disc, f64, f64),
    Close,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pieces: Vec<Piece>,
    is_down: bool,
}

impl Path {
    /// Open lines from the origin through these points.
    pub fn through(points: impl IntoIterator<Item = Point>) -> Self {
        let mut path = Self::default();
        [[0.0; 2]].into_iter().chain(points).for_each(|point| path.line(point));
        path
    }

    /// The outline of a rectangle, from its least corner.
    pub fn rectangle([left, bottom, right, top]: [f64; 4]) -> Self {
        let (width, height) = (right - left, top - bottom);
        let mut path = Self::through([[width, 0.0], [width, height], [0.0, height]]);
        path.close();
        path
    }

    /// Adds another path, moved to `origin`.
    pub fn append(&mut self, other: &Self, origin: Point) {
        self.pieces.extend(other.pieces.iter().map(|&piece| match piece {
            Piece::Move(to) => Piece::Move(add(origin, to)),
            Piece::Line(to) => Piece::Line(add(origin, to)),
            Piece::Arc((centre, radius), start, turn) => {
                Piece::Arc((add(origin, centre), radius), start, turn)
            }
            Piece::Close => Piece::Close,
        }));
    }

    fn line(&mut self, to: Point) {
        self.pieces.push(if self.is_down { Piece::Line(to) } else { Piece::Move(to) });
        self.is_down = true;
    }

    fn arc(&mut self, disc: Disc, start: f64, turn: f64) {
        self.line(on_rim(disc, start));
        self.pieces.extend((tidy(disc.1) > 0.0).then_some(Piece::Arc(disc, start, turn)));
    }

    fn close(&mut self) {
        self.pieces.extend(std::mem::take(&mut self.is_down).then_some(Piece::Close));
    }

    /// As path data with y down, and only as many digits as a screen can show.
    pub fn in_pixels(&self, scale: f64) -> String {
        let short = |along: f64| (along * scale * 10.0).round() / 10.0 + 0.0;
        let mut text = String::new();
        let _ = self.write(&mut text, |[x, y]| [short(x), short(-y)], true);
        text
    }

    fn write(
        &self,
        f: &mut dyn fmt::Write,
        map: impl Fn(Point) -> Point,
        flips: bool,
    ) -> fmt::Result {
        let mut to = |command: fmt::Arguments<'_>, point: Option<Point>| {
            f.write_fmt(command)?;
            point.map(&map).map_or(Ok(()), |[x, y]| write!(f, "{x} {y}"))
        };
        self.pieces.iter().try_for_each(|&piece| match piece {
            Piece::Move(point) => to(format_args!("M"), Some(point)),
            Piece::Line(point) => to(format_args!("L"), Some(point)),
            // In quarter turns at most, since the two ends of a longer arc place it badly.
            Piece::Arc(disc, start, turn) => {
                along(disc, start, turn, FRAC_PI_2).try_for_each(|point| {
                    let (radius, sense) = (map([disc.1, 0.0])[0], u8::from((turn > 0.0) != flips));
                    to(format_args!("A{radius} {radius} 0 0 {sense} "), Some(point))
                })
            }
            Piece::Close => to(format_args!("Z"), None),
        })
    }

    /// Its parts, moved to `origin`, with chords for arcs. A closed one ends on its first point.
    pub fn flattened(&self, origin: Point) -> Vec<Vec<Point>> {
        let mut parts: Vec<Vec<Point>> = Vec::new();
        for &piece in &self.pieces {
            match (piece, parts.last_mut()) {
                (Piece::Move(to), _) => parts.push(vec![to]),
                (Piece::Line(to), Some(part)) => part.push(to),
                (Piece::Arc(disc, start, turn), Some(part)) => {
                    part.extend(along(disc, start, turn, TAU / CHORDS));
                }
                (Piece::Close, Some(part)) => part.push(part[0]),
                (_, None) => {}
            }
        }
        parts.iter_mut().flatten().for_each(|point| *point = add(origin, *point));
        parts
    }
}

/// The ends of the even pieces of an arc, of which none turns by more than `most`.
fn along(disc: Disc, start: f64, turn: f64, most: f64) -> impl Iterator<Item = Point> {
    let pieces = (turn.abs() / most).ceil();
    (1..=pieces as u32).map(move |piece| on_rim(disc, start + turn * f64::from(piece) / pieces))
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, |point| point.map(tidy), false)
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
