//! For the viewer's rim map: where the centre of a round target must be for the shape to hit it.

use serde::Serialize;

use super::{Rect, rect, span};
use crate::debug::Look;
use crate::debug::prelude::*;
use crate::{Error, Explanation, Fx, Hits, Pose, Query, TargetRadius, Unit, UnitId, Vec2, World};

/// Along the longer side of the map.
const SAMPLES: f64 = 200.0;
const PROBE: UnitId = UnitId::new(0);

/// Where the centre of a round target is hit, on a grid of up to 200 × 200 samples.
///
/// It serialises for the viewer's page, in a form that may change.
#[derive(Clone, Debug, Default, Serialize)]
pub struct HitRegion {
    /// Sample (row, column) is at `origin + cell * (column, row)`.
    origin: [f64; 2],
    cell: f64,
    /// Row, first column and length.
    runs: Vec<[u32; 3]>,
}

#[doc(hidden)]
impl Look {
    /// Samples the part of a window, as least x and y and then greatest, that is near the shape.
    /// It runs the subject's shape on a target that stands still, and that no filter or wall spares.
    ///
    /// # Errors
    /// If the radius is negative or out of range.
    pub fn hit_region(&self, radius: Fx, window: [f64; 4]) -> Result<HitRegion, Error> {
        self.seen.as_ref().map_or(Ok(HitRegion::default()), |own| {
            HitRegion::new(&self.world, own, radius, window)
        })
    }
}

impl HitRegion {
    fn new(
        world: &World,
        (query, explanation): &(Query, Explanation),
        radius: Fx,
        window: Rect,
    ) -> Result<Self, Error> {
        let mut bench = World::with_settings(world.settings())?;
        bench.insert(PROBE, Unit::circle(radius)?)?;
        let reach = match query.target_radius() {
            TargetRadius::Fixed(own) | TargetRadius::AtLeast(own) => own.max(radius),
            _ => radius,
        };
        let area = area(explanation, (reach + world.settings().tolerance()).to_f64(), window);
        let (Some(area), query) = (area, geometry(query, explanation.pose())) else {
            return Ok(Self::default());
        };
        let cell = (span(area) / SAMPLES).max(Fx::ULP.to_f64());
        let [columns, rows] = [0, 1].map(|axis| ((area[axis + 2] - area[axis]) / cell) as u32 + 1);
        let (mut region, mut hits) =
            (Self { origin: [area[0], area[1]], cell, runs: Vec::new() }, Hits::new());
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            bench.set_position(PROBE, region.sample(row, column))?;
            bench.query(&query, &mut hits)?;
            if !hits.is_empty() {
                region.add(row, column);
            }
        }
        Ok(region)
    }

    fn sample(&self, row: u32, column: u32) -> Vec2 {
        let along = |axis: usize, steps: u32| {
            let value = Fx::from_f64(self.origin[axis] + self.cell * f64::from(steps));
            value.unwrap_or_default().clamp(-Fx::LIMIT, Fx::LIMIT)
        };
        Vec2::new(along(0, column), along(1, row))
    }

    fn add(&mut self, row: u32, column: u32) {
        match self.runs.last_mut() {
            Some([on, first, length]) if (*on, *first + *length) == (row, column) => *length += 1,
            _ => self.runs.push([row, column, 1]),
        }
    }
}

fn area(explanation: &Explanation, reach: f64, window: Rect) -> Option<Rect> {
    let (bounds, limit) = (rect(explanation.bounds()?), Fx::LIMIT.to_f64());
    let [left, bottom] = [0, 1].map(|side| (bounds[side] - reach).max(window[side]).max(-limit));
    let [right, top] = [2, 3].map(|side| (bounds[side] + reach).min(window[side]).min(limit));
    (left <= right && bottom <= top).then_some([left, bottom, right, top])
}

/// The query at its resolved pose, without its caster and filter.
fn geometry(query: &Query, pose: Pose) -> Query {
    let bare = Query { kind: query.kind().clone(), ..Query::nearest(Fx::ZERO) };
    let bare = Query {
        min_range: query.min_range,
        min_depth: query.min_depth,
        skip_separating: query.skip_separating,
        ..bare.at(pose.position()).with_rotation(pose.facing())
    };
    bare.with_target_radius(query.target_radius())
}
