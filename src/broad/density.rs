//! How dense and how large a group's entries are, judged from a few of them.

use super::grid::Grid;
use super::{Disc, Probe};
use crate::math::Fx;

/// How many entries are sampled.
const SAMPLES: usize = 31;
/// Density is judged by the distance to the nearest this many entries, the sample itself included.
const NEIGHBOURS: usize = 9;

/// In ULP: the width of a cell that holds three or four entries, and a radius that few exceed.
pub(super) fn survey<'a>(
    grids: impl Iterator<Item = &'a Grid> + Clone,
    len: usize,
    disc: &dyn Fn(u32) -> Disc,
) -> (i64, i64) {
    let (mut distances, mut radii, mut count) = ([0; SAMPLES], [0; SAMPLES], 0);
    for entry in grids.clone().flat_map(Grid::entries).step_by(len.div_ceil(SAMPLES).max(1)) {
        let sample = disc(entry.key());
        (distances[count], radii[count]) =
            (neighbourhood(grids.clone(), sample, disc), sample.radius.to_bits());
        count += 1;
    }
    distances[..count].sort_unstable();
    radii[..count].sort_unstable();
    // No cell is small enough to part a pile on one spot, so piles have no say.
    let apart = &distances[distances[..count].partition_point(|&distance| distance == 0)..count];
    let Some(&median) = apart.get(apart.len() / 2) else { return (0, radii[count * 7 / 8]) };
    // A circle of that radius holds eight others. A crowd among many strays sets a cap.
    ((median + median / 9).min(apart[apart.len() / 10].saturating_mul(7)), radii[count * 7 / 8])
}

/// About the radius of a circle around a sample that holds [`NEIGHBOURS`] centres.
fn neighbourhood<'a>(
    grids: impl Iterator<Item = &'a Grid>,
    sample: Disc,
    disc: &dyn Fn(u32) -> Disc,
) -> i64 {
    let probe = Probe { centre: sample.centre, radius: Fx::ZERO, sized: false };
    let mut range = Fx::from_bits(1 << 58);
    let mut nearest = [(range, u32::MAX); NEIGHBOURS];
    for grid in grids {
        grid.nearest(&probe, &mut range, &mut |key, range| {
            let mut found = ((disc(key).centre - sample.centre).length_bound(), key);
            if found.0 < *range && !nearest.contains(&found) {
                for known in &mut nearest {
                    (*known, found) = (found.min(*known), found.max(*known));
                }
                *range = nearest[NEIGHBOURS - 1].0;
            }
        });
    }
    range.to_bits()
}
