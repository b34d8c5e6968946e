//! parry2d under the match: a `Bvh` for each army, refitted and optimised a little every tick.

use parry2d::bounding_volume::Aabb;
use parry2d::math::Pose;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use parry2d::query::{self, PointQuery, Ray, RayCast, ShapeCastOptions};
use parry2d::shape::{Ball, Cuboid};

use super::{Library, PADDING, army_of};
use crate::engine::parry::{SUPPORTED, tidy};
use crate::engine::single::{Vec2, signed_gap_squared, vec2};
use crate::scene::Block;

pub struct Parry {
    armies: [Bvh; 2],
    workspaces: [BvhWorkspace; 2],
    wall_tree: Bvh,
    walls: Vec<Aabb>,
}

fn around(centre: Vec2, radius: f32) -> Aabb {
    Aabb::from_half_extents(centre, Vec2::splat(radius))
}

impl Library for Parry {
    fn new(walls: &[Block]) -> Self {
        let bounds =
            |wall: &Block| Aabb::from_half_extents(vec2(wall.centre), vec2(wall.half_extents));
        let walls: Vec<_> = walls.iter().map(bounds).collect();
        let wall_tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &walls);
        Self { armies: Default::default(), workspaces: Default::default(), wall_tree, walls }
    }

    fn place(&mut self, seat: u32, centre: Vec2, radius: f32) {
        let tree = &mut self.armies[army_of(seat)];
        tree.remove(seat);
        tree.insert(around(centre, radius), seat);
    }

    fn shift(&mut self, seat: u32, centre: Vec2, radius: f32, _: Vec2) {
        self.armies[army_of(seat)].insert_or_update_partially(around(centre, radius), seat, 0.0);
    }

    fn tidy(&mut self) {
        self.armies
            .iter_mut()
            .zip(&mut self.workspaces)
            .for_each(|(tree, space)| tidy(tree, space));
    }

    fn each_pair(&mut self, mut visit: impl FnMut(u32, u32)) {
        for (tree, workspace) in self.armies.iter().zip(&mut self.workspaces) {
            tree.traverse_bvtt_single_tree::<false>(workspace, &mut visit);
        }
        let across = self.armies[0].leaf_pairs(&self.armies[1], BvhNode::intersects);
        across.for_each(|(first, second)| visit(first, second));
    }

    fn each_soldier(&self, army: usize, centre: Vec2, reach: Vec2, visit: impl FnMut(u32)) {
        let area = Aabb::from_half_extents(centre, reach - PADDING);
        self.armies[army].intersect_aabb(&area).for_each(visit);
    }

    fn each_wall(&self, centre: Vec2, reach: Vec2, visit: impl FnMut(u32)) {
        self.wall_tree.intersect_aabb(&Aabb::from_half_extents(centre, reach)).for_each(visit);
    }

    fn nearest(
        &self,
        army: usize,
        from: Vec2,
        limit: f32,
        cost: impl Fn(u32) -> f32,
    ) -> Option<u32> {
        let bound = |node: &BvhNode, _| {
            signed_gap_squared(from, node.mins() + PADDING, node.maxs() - PADDING)
        };
        Some(self.armies[army].find_best(limit, bound, |seat, _| Some(cost(seat)))?.0)
    }

    /// The rays are short, so their bounds cull the tree for less than a ray test on each node.
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let (bounds, ray) = (Aabb::new(from.min(to), from.max(to)), Ray::new(from, to - from));
        let mut near = self.wall_tree.intersect_aabb(&bounds);
        !near.any(|wall| self.walls[wall as usize].intersects_local_ray(&ray, 1.0))
    }

    fn depth(&self, wall: u32, centre: Vec2, radius: f32) -> Option<(f32, Vec2)> {
        let nearest = self.walls[wall as usize].project_local_point(centre, false);
        let (way, gap) = (centre - nearest.point).normalize_and_length();
        if nearest.is_inside {
            return Some((radius + gap, -way));
        }
        (gap < radius).then_some((radius - gap, way))
    }

    fn cast(&self, wall: u32, centre: Vec2, radius: f32, motion: Vec2) -> Option<f32> {
        let wall = self.walls[wall as usize];
        let (at, start) = (Pose::from_translation(wall.center()), Pose::from_translation(centre));
        let (cuboid, ball) = (Cuboid::new(wall.half_extents()), Ball::new(radius));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = query::cast_shapes(&at, Vec2::ZERO, &cuboid, &start, motion, &ball, options);
        Some(hit.expect(SUPPORTED)?.time_of_impact)
    }
}
