//! The lines and circles whose nearest points and crossings are the candidates for room.

use crate::bodies::{Obstacle, Side};
use crate::numbers::*;

#[derive(Clone, Copy)]
enum Curve {
    Line { n: V, h: i128 },
    Circle { c: V, r: i128 },
}

use Curve::{Circle, Line};

#[derive(Clone, Copy)]
pub struct Piece {
    curve: Curve,
    bounds: Area,
}

pub fn chord(c: V, r: i128, n: V, k: i128) -> Vec<V> {
    if k.abs() > r {
        return Vec::new();
    }
    let (middle, half) = (c + times(n, k), times(n.perp(), root(r * r - k * k)));
    vec![middle + half, middle - half]
}

pub fn outline(obstacle: &Obstacle) -> Vec<Piece> {
    let r = obstacle.r;
    let lines = obstacle.sides.iter().map(|&Side { s, e, plane }| {
        let (n, start) = (plane.n, s + times(plane.n, r));
        Piece::line(n, along(n, s) + r, Area(start, start).swept(e).grown(8))
    });
    let circle = |&c: &V| Piece { curve: Circle { c, r }, bounds: Area(c, c).grown(r + 8) };
    lines.chain(obstacle.corners.iter().filter(|_| r > 0).map(circle)).collect()
}

fn crossings(a: Curve, b: Curve) -> Vec<V> {
    match (a, b) {
        (Line { n, h }, Line { n: other, h: offset }) => {
            let f = times(n, h);
            let run = run(n.perp(), offset - along(other, f), other);
            Vec::from_iter(run.map(|run| f + times(n.perp(), run)))
        }
        (Line { n, h }, Circle { c, r }) => chord(c, r, n, h - along(n, c)),
        (Circle { c, r }, Circle { c: other, r: q }) if c != other => {
            let n = way(other - c);
            let a = along(n, other - c);
            chord(c, r, n, (a * a + r * r - q * q) / (2 * a))
        }
        _ => Vec::new(),
    }
}

impl Piece {
    pub fn line(n: V, h: i128, bounds: Area) -> Self {
        Self { curve: Line { n, h }, bounds }
    }

    pub fn ray(start: V, towards: V, length: i128) -> Self {
        let w = way(towards);
        let bounds = Area(start, start).swept(times(w, length)).grown(GRAZE + 8);
        Self::line(w.perp(), along(w.perp(), start), bounds)
    }

    /// Its nearest points, and its crossings with others.
    pub fn points<'a>(&self, others: impl Iterator<Item = &'a Self>) -> Vec<V> {
        let mut points = match self.curve {
            Line { n, h } => vec![times(n, h)],
            Circle { c: ZERO, r } => vec![V(r, 0), V(0, r), V(-r, 0), V(0, -r)],
            Circle { c, r } => vec![c + times(way(-c), r)],
        };
        points.retain(|&point| self.bounds.holds(point));
        points.extend(others.flat_map(|other| self.crossings(other)));
        points
    }

    pub fn crossings(&self, other: &Self) -> Vec<V> {
        if self.bounds.gap(other.bounds) > 0 {
            return Vec::new();
        }
        let mut points = crossings(self.curve, other.curve);
        points.extend(crossings(other.curve, self.curve));
        points.retain(|&point| self.bounds.holds(point) && other.bounds.holds(point));
        points
    }
}
