//! Box2D under the match: a dynamic tree for each army, with fat bounds, and no physics world.

use super::{Library, PADDING, army_of};
use crate::engine::box2d::narrow::Wall;
use crate::engine::box2d::tree::{Bounds, Proxy, Tree};
use crate::engine::single::{Vec2, signed_gap_squared};
use crate::scene::Block;

/// A leaf's bounds are this much wider than the body, as in a Box2D world.
const MARGIN: f32 = 0.05;
/// They also hold so many more ticks of its motion.
const TICKS_AHEAD: f32 = 2.0;

pub struct Box2d {
    armies: [Tree; 2],
    /// By seat, with their fat bounds.
    leaves: Vec<(Proxy, Bounds)>,
    wall_tree: Tree,
    walls: Vec<Wall>,
    ticks: usize,
}

impl Library for Box2d {
    fn new(walls: &[Block]) -> Self {
        let (walls, mut wall_tree): (Vec<_>, _) =
            (walls.iter().map(Wall::new).collect(), Tree::new());
        for (wall, id) in walls.iter().zip(0..) {
            wall_tree.insert(wall.bounds(), id);
        }
        wall_tree.rebuild(true);
        Self { armies: [Tree::new(), Tree::new()], leaves: Vec::new(), wall_tree, walls, ticks: 0 }
    }

    fn place(&mut self, seat: u32, centre: Vec2, radius: f32) {
        let (tree, fat) =
            (&mut self.armies[army_of(seat)], Bounds::around(centre, radius + MARGIN));
        match self.leaves.get_mut(seat as usize) {
            Some((_, old)) if old.contains(Bounds::around(centre, radius)) => {}
            Some((proxy, old)) => {
                *old = fat;
                tree.reinsert(*proxy, fat);
            }
            None => self.leaves.push((tree.insert(fat, seat), fat)),
        }
    }

    fn shift(&mut self, seat: u32, centre: Vec2, radius: f32, motion: Vec2) {
        let (proxy, fat) = &mut self.leaves[seat as usize];
        if !fat.contains(Bounds::around(centre, radius)) {
            *fat = Bounds::around(centre, radius + MARGIN).swept(motion * TICKS_AHEAD);
            self.armies[army_of(seat)].enlarge(*proxy, *fat);
        }
    }

    /// One army a tick, which is faster overall than both.
    fn tidy(&mut self) {
        self.armies[self.ticks % 2].rebuild(self.ticks < 2);
        self.ticks += 1;
    }

    fn each_pair(&mut self, mut visit: impl FnMut(u32, u32)) {
        self.armies.iter().for_each(|tree| tree.each_pair_within(&mut visit));
        self.armies[0].each_pair_with(&self.armies[1], &mut visit);
    }

    fn each_soldier(&self, army: usize, centre: Vec2, reach: Vec2, visit: impl FnMut(u32)) {
        let reach = reach - PADDING;
        self.armies[army].query(Bounds { low: centre - reach, high: centre + reach }, visit);
    }

    fn each_wall(&self, centre: Vec2, reach: Vec2, visit: impl FnMut(u32)) {
        self.wall_tree.query(Bounds { low: centre - reach, high: centre + reach }, visit);
    }

    fn nearest(
        &self,
        army: usize,
        from: Vec2,
        limit: f32,
        cost: impl Fn(u32) -> f32,
    ) -> Option<u32> {
        self.armies[army].least(
            limit,
            |node| signed_gap_squared(from, node.low + PADDING, node.high - PADDING),
            cost,
        )
    }

    /// The rays are short, so their bounds cull the tree for less than a ray test on each node.
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let mut is_clear = true;
        self.wall_tree.query(Bounds { low: from.min(to), high: from.max(to) }, |wall| {
            is_clear = is_clear && !self.walls[wall as usize].stops_ray(from, to - from);
        });
        is_clear
    }

    fn depth(&self, wall: u32, centre: Vec2, radius: f32) -> Option<(f32, Vec2)> {
        self.walls[wall as usize].depth(centre, radius)
    }

    fn cast(&self, wall: u32, centre: Vec2, radius: f32, motion: Vec2) -> Option<f32> {
        self.walls[wall as usize].cast(centre, radius, motion)
    }
}
