//! Cuts a simple polygon into triangles in one sweep.
//!
//! Each stretch of the sweep's line that is inside the polygon has a chain of the points behind it that
//! still lack triangles. A new point joins a chain, and cuts off all that it sees of it.

use alloc::vec::Vec;

use super::sweep::{Step, sweep};
use super::turn;
use crate::math::Vec2;

const DOWN: usize = 0;
const UP: usize = 1;

#[derive(Clone, Copy, Debug)]
struct Link {
    point: usize,
    /// The next link down the chain, and up it.
    next: [Option<usize>; 2],
}

#[derive(Clone, Copy, Debug)]
struct Chain {
    /// Its lowest and its highest link.
    ends: [usize; 2],
    /// Its latest link, which any point in its stretch can see.
    tip: usize,
}

struct Cutter<'a> {
    points: &'a [Vec2],
    links: Vec<Link>,
    /// From the bottom up.
    chains: Vec<Chain>,
    triangles: Vec<[usize; 3]>,
}

/// Counter-clockwise triangles of the points of a simple polygon.
pub(super) fn triangulate(points: &[Vec2]) -> Vec<[usize; 3]> {
    let mut cutter =
        Cutter { points, links: Vec::new(), chains: Vec::new(), triangles: Vec::new() };
    sweep(points, |step| cutter.step(step)).expect("the polygon is simple");
    cutter.triangles
}

impl Cutter<'_> {
    fn step(&mut self, Step { point, below, ending }: Step) {
        // With an odd number of edges below it, a point is inside a stretch or at its top.
        let (at, side, new) = (below / 2, below % 2, self.link(point));
        match (ending, side) {
            (0, DOWN) => self.chains.insert(at, Chain { ends: [new; 2], tip: new }),
            (0, _) => self.split(at, new),
            (1, _) => {
                self.join(new, self.chains[at].ends[side], 1 - side);
                (self.chains[at].ends[side], self.chains[at].tip) = (new, new);
            }
            (_, DOWN) => {
                let closed = self.chains.remove(at);
                self.join(new, closed.ends[DOWN], UP);
            }
            _ => {
                let (lower, upper) = (self.chains[at], self.chains.remove(at + 1));
                self.join(new, lower.ends[UP], DOWN);
                self.join(new, upper.ends[DOWN], UP);
                self.chains[at] = Chain { ends: [lower.ends[DOWN], upper.ends[UP]], tip: new };
            }
        }
    }

    fn link(&mut self, point: usize) -> usize {
        self.links.push(Link { point, next: [None; 2] });
        self.links.len() - 1
    }

    /// Parts a chain at its tip, and joins a point to both halves.
    fn split(&mut self, at: usize, new: usize) {
        let Chain { ends, tip } = self.chains[at];
        let (upper_new, upper_tip) =
            (self.link(self.links[new].point), self.link(self.links[tip].point));
        let above = self.links[tip].next[UP];
        self.links[upper_tip].next[UP] = above;
        above.into_iter().for_each(|above| self.links[above].next[DOWN] = Some(upper_tip));
        self.join(new, tip, DOWN);
        self.join(upper_new, upper_tip, UP);
        let top = if above.is_some() { ends[UP] } else { upper_tip };
        self.chains[at] = Chain { ends: [ends[DOWN], new], tip: new };
        self.chains.insert(at + 1, Chain { ends: [upper_new, top], tip: upper_new });
    }

    /// Joins a link to the end of a chain that goes on in some direction, and cuts off what it sees.
    fn join(&mut self, new: usize, mut end: usize, direction: usize) {
        while let Some(next) = self.links[end].next[direction] {
            let links = if direction == DOWN { [new, end, next] } else { [new, next, end] };
            let triangle @ [a, b, c] = links.map(|link| self.links[link].point);
            if turn(self.points[a], self.points[b], self.points[c]) <= 0 {
                break;
            }
            self.triangles.push(triangle);
            end = next;
        }
        self.links[new].next[direction] = Some(end);
        self.links[end].next[1 - direction] = Some(new);
    }
}
