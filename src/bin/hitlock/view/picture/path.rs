//! The engine's outlines as SVG path data, which a canvas reads too. Paths are in world units with
//! y up, relative to the shape's origin, and counter-clockwise, so that overlapping parts add up.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::fmt::Write;

use hitlock::{Outline, Vec2};

pub type Point = [f64; 2];
type Disc = (Point, f64);

/// The chords that stand for a full turn of a swept arc. They sag by 0.03% of the radius.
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
            _ => Self::Hull(Vec::new()),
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

    pub fn path(&self) -> String {
        let mut pen = Pen::default();
        self.trace(&mut pen, [0.0; 2]);
        pen.text
    }

    /// All that it covers on its way, to be filled but not stroked.
    pub fn swept(&self, motion: Point) -> String {
        let mut pen = Pen::default();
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
        pen.text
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

    fn trace(&self, pen: &mut Pen, origin: Point) {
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

fn on_rim((centre, radius): Disc, angle: f64) -> Point {
    add(centre, [radius * angle.cos(), radius * angle.sin()])
}

/// Drops the noise of floats, and the sign of zero.
fn tidy(value: f64) -> f64 {
    (value * 1e10).round() / 1e10 + 0.0
}

#[derive(Default)]
struct Pen {
    text: String,
    is_down: bool,
}

impl Pen {
    fn line(&mut self, [x, y]: Point) {
        let verb = if self.is_down { 'L' } else { 'M' };
        let _ = write!(self.text, "{verb}{} {}", tidy(x), tidy(y));
        self.is_down = true;
    }

    /// In quarter turns at most, since the two ends of a longer arc place it badly.
    fn arc(&mut self, disc: Disc, start: f64, turn: f64) {
        self.line(on_rim(disc, start));
        let (radius, pieces) = (tidy(disc.1), (turn.abs() / FRAC_PI_2).ceil());
        for piece in (1..=pieces as u32).filter(|_| radius > 0.0) {
            let [x, y] = on_rim(disc, start + turn * f64::from(piece) / pieces).map(tidy);
            let _ = write!(self.text, "A{radius} {radius} 0 0 {} {x} {y}", u8::from(turn > 0.0));
        }
    }

    fn close(&mut self) {
        if std::mem::take(&mut self.is_down) {
            self.text.push('Z');
        }
    }
}
