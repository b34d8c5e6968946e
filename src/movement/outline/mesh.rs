//! Triangles as half-edges: made compact, and then joined into convex parts.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::turn;
use crate::math::{Vec2, product};

/// The most corners that a polygon has.
const MAX_CORNERS: usize = 16;
/// Flips only improve the parts, so they end after so many for each half-edge.
const MAX_FLIPS: usize = 32;

/// One side of an edge. It runs counter-clockwise around its face.
#[derive(Clone, Copy, Debug)]
struct HalfEdge {
    from: Vec2,
    previous: usize,
    next: usize,
    /// The other side, unless it is on the outline.
    twin: Option<usize>,
}

pub(super) struct Mesh(Vec<HalfEdge>);

/// Whether `d` is inside the circle through a counter-clockwise triangle. At most 233 bits.
fn is_in_circle([a, b, c]: [Vec2; 3], d: Vec2) -> bool {
    let (a, b, c) = (a - d, b - d, c - d);
    let term = |a: Vec2, b: Vec2, c: Vec2| product(a.wide_square(), b.wide_cross(c));
    term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
}

impl Mesh {
    pub(super) fn new(points: &[Vec2], triangles: &[[usize; 3]]) -> Self {
        let starts = triangles.as_flattened();
        let step = |edge: usize, by: usize| edge - edge % 3 + (edge + by) % 3;
        let half_edge = |edge: usize| HalfEdge {
            from: points[starts[edge]],
            previous: step(edge, 2),
            next: step(edge, 1),
            twin: None,
        };
        let mut mesh: Vec<HalfEdge> = (0..starts.len()).map(half_edge).collect();
        let ends = |edge: usize| {
            let (from, to) = (starts[edge], starts[step(edge, 1)]);
            (from.min(to), from.max(to))
        };
        let mut edges: Vec<usize> = (0..starts.len()).collect();
        edges.sort_unstable_by_key(|&edge| ends(edge));
        for two in edges.windows(2).filter(|two| ends(two[0]) == ends(two[1])) {
            (mesh[two[0]].twin, mesh[two[1]].twin) = (Some(two[1]), Some(two[0]));
        }
        Self(mesh)
    }

    fn to(&self, edge: usize) -> Vec2 {
        self.0[self.0[edge].next].from
    }

    fn connect(&mut self, edge: usize, next: usize) {
        (self.0[edge].next, self.0[next].previous) = (next, edge);
    }

    /// One side of each edge between two faces.
    fn diagonals(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&edge| self.0[edge].twin > Some(edge)).collect()
    }

    fn face(&self, first: usize) -> impl Iterator<Item = usize> {
        let next = move |&edge: &usize| Some(self.0[edge].next).filter(|&next| next != first);
        core::iter::successors(Some(first), next)
    }

    /// Flips diagonals towards the Delaunay triangulation. A sweep leaves long slivers, whose bounds
    /// would slow every search of the world.
    pub(super) fn make_compact(&mut self) {
        let (mut doubtful, mut flips) = (self.diagonals(), MAX_FLIPS * self.0.len());
        while let Some(edge) = doubtful.pop().filter(|_| flips > 0) {
            let Some(twin) = self.0[edge].twin else { continue };
            let (own, other) = (self.0[edge], self.0[twin]);
            let (apex, opposite) = (self.0[own.previous].from, self.0[other.previous].from);
            if !is_in_circle([own.from, other.from, apex], opposite) {
                continue;
            }
            (self.0[edge].from, self.0[twin].from) = (opposite, apex);
            for [a, b, c] in [[edge, own.previous, other.next], [twin, other.previous, own.next]] {
                [(a, b), (b, c), (c, a)].into_iter().for_each(|(a, b)| self.connect(a, b));
                doubtful.extend([b, c]);
            }
            flips -= 1;
        }
    }

    /// Takes out each diagonal that a convex part can do without, the longest first.
    pub(super) fn into_convex_parts(mut self) -> Vec<Vec<Vec2>> {
        let mut diagonals = self.diagonals();
        diagonals.sort_by_key(|&edge| Reverse((self.to(edge) - self.0[edge].from).wide_square()));
        let mut is_done = alloc::vec![false; self.0.len()];
        for edge in diagonals {
            let Some(twin) = self.0[edge].twin else { continue };
            let (own, other) = (self.0[edge], self.0[twin]);
            let joints = [(own.previous, other.next), (other.previous, own.next)];
            let is_convex =
                |&(a, b): &(usize, usize)| turn(self.0[a].from, self.to(a), self.to(b)) >= 0;
            let corners = self.face(edge).count() + self.face(twin).count() - 2;
            if corners <= MAX_CORNERS && joints.iter().all(is_convex) {
                joints.into_iter().for_each(|(a, b)| self.connect(a, b));
                (is_done[edge], is_done[twin]) = (true, true);
            }
        }
        let mut parts = Vec::new();
        for first in 0..self.0.len() {
            if !is_done[first] {
                self.face(first).for_each(|edge| is_done[edge] = true);
                parts.push(self.face(first).map(|edge| self.0[edge].from).collect());
            }
        }
        parts
    }
}
