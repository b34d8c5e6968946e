//! A sweep over a closed path from left to right, which finds any two edges that cross or touch.

use alloc::vec::Vec;

use super::turn;
use crate::math::Vec2;

/// The sweep at one point of the path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) point: usize,
    /// How many edges pass below it.
    pub(super) below: usize,
    /// How many of its two edges end at it. The others start.
    pub(super) ending: usize,
}

/// An edge has the number of the point that it starts from, along the path.
#[derive(Clone, Copy, Debug)]
struct Edge {
    number: usize,
    left: Vec2,
    right: Vec2,
}

/// From left to right, and upwards on one vertical.
fn order(point: Vec2) -> (i64, i64) {
    (point.x.to_bits(), point.y.to_bits())
}

impl Edge {
    fn new(path: &[Vec2], number: usize) -> Self {
        let (a, b) = (path[number], path[(number + 1) % path.len()]);
        let (left, right) = if order(a) < order(b) { (a, b) } else { (b, a) };
        Self { number, left, right }
    }

    /// Positive if a point is above its line.
    fn side(&self, point: Vec2) -> i128 {
        turn(self.left, self.right, point).signum()
    }

    fn parts(&self, other: &Self) -> bool {
        self.side(other.left) * self.side(other.right) < 0
    }
}

/// Visits the points in order. No two in a row may be equal. Fails with two edges that meet.
pub(super) fn sweep(path: &[Vec2], mut visit: impl FnMut(Step)) -> Result<(), [usize; 2]> {
    let mut points: Vec<usize> = (0..path.len()).collect();
    points.sort_unstable_by_key(|&point| (order(path[point]), point));
    if let Some(twins) = points.windows(2).find(|two| path[two[0]] == path[two[1]]) {
        return Err([twins[0], twins[1]]);
    }
    // The edges that the sweep's line crosses, from the bottom up.
    let mut open: Vec<u32> = Vec::new();
    let edge = |number: &u32| Edge::new(path, *number as usize);
    for point in points {
        let (at, before) = (path[point], point.checked_sub(1).unwrap_or(path.len() - 1));
        let below = open.partition_point(|open| edge(open).side(at) > 0);
        let mut through = open[below..].iter().map(edge).take_while(|edge| edge.side(at) == 0);
        let ending = through.clone().count();
        if let Some(touched) = through.find(|edge| edge.right != at) {
            return Err([touched.number, if touched.number == point { before } else { point }]);
        }
        let mut own = [before, point].map(|number| Edge::new(path, number));
        if own[0].side(own[1].right) < 0 {
            own.reverse();
        }
        let starting = own.iter().filter(|edge| edge.left == at).map(|edge| edge.number as u32);
        open.splice(below..below + ending, starting);
        for upper in [below, below + 2 - ending] {
            if let Some([a, b]) = open.get(upper.saturating_sub(1)..=upper) {
                let (a, b) = (edge(a), edge(b));
                if a.parts(&b) && b.parts(&a) {
                    return Err([a.number, b.number]);
                }
            }
        }
        visit(Step { point, below, ending });
    }
    Ok(())
}
