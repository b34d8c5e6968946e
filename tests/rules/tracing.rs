//! "Tracing": the first walls on a straight way.

use hitlock::{Tags, UnitId};

use crate::bodies::{Nearest, Obstacle, Plane, Side, Walker, Wall};
use crate::numbers::*;
use crate::{reach, reach_if};

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub wall: Wall<'a>,
    pub t: i128,
    pub entry: Plane,
    pub first: Plane,
    pub second: Plane,
    /// Whether it is a hit by step 1.
    pub is_deep: bool,
}

impl Hit<'_> {
    pub fn has_choice(&self) -> bool {
        self.first != self.second
    }
}

/// `None` for a jam.
pub fn trace<'a>(walker: &Walker<'a>, m: V, give: i128, over: &[UnitId]) -> Option<Vec<Hit<'a>>> {
    let (mut hits, mut jamming) = (Vec::new(), 0);
    for &wall in walker.walls.iter().filter(|wall| !over.contains(&wall.body.id)) {
        let m = m - wall.motion;
        if m == ZERO || walker.bounds().swept(m).gap(wall.body.bounds) >= 0 {
            continue;
        }
        let obstacle = walker.obstacle(wall.body);
        let room = obstacle.gap();
        let can_jam = wall.body.is_round() || wall.body.unit.blocked_by() != Tags::NONE;
        jamming += usize::from(room < 0 && can_jam);
        if room < -DEEP {
            hits.extend(obstacle.resisting(m).into_iter().map(|n| {
                let entry = Plane { n, room };
                Hit { wall, t: 0, entry, first: entry, second: entry, is_deep: true }
            }));
        } else if let Some((t, entry)) = enter(&obstacle, m, GRAZE, give) {
            let planes = choose(&obstacle, m, give, t, entry);
            hits.extend(planes.map(|[first, second]| Hit {
                wall,
                t,
                entry,
                first,
                second,
                is_deep: false,
            }));
        }
    }
    if jamming > 64 {
        reach("a jam");
        return None;
    }
    let least = hits.iter().map(|hit| (hit.t, hit.has_choice())).min();
    hits.retain(|hit| Some((hit.t, hit.has_choice())) == least);
    Some(hits)
}

fn passes(obstacle: &Obstacle, m: V, graze: i128) -> bool {
    let l = m.doubled(59);
    let least = (obstacle.r - graze) * root(l.square());
    [1, -1].iter().any(|sign| obstacle.corners.iter().all(|&c| sign * l.cross(c) >= least))
}

/// Steps 2 and 3: the time and the entry.
pub fn enter(obstacle: &Obstacle, m: V, graze: i128, give: i128) -> Option<(i128, Plane)> {
    let tangent = obstacle.tangent(m);
    let is_clear = |plane: Plane| plane.eased(give).holds(m);
    if is_clear(tangent) || passes(obstacle, m, graze) {
        return None;
    }
    if tangent.room <= 0 {
        return Some((0, tangent));
    }
    let facing = || obstacle.sides.iter().filter(|a| a.e.cross(a.s) > 0 && a.plane.room > 0);
    if facing().any(|side| is_clear(side.plane)) {
        return None;
    }
    let timed = facing().map(|&side| (time(side.plane.room, -along(side.plane.n, m)), side));
    let last = timed.max_by_key(|(t, side)| (*t, side.plane.n.cross(m)));
    let c = match (last, obstacle.nearest()) {
        (Some((t, Side { s, e, plane })), _) => {
            let place = (times(m, t) - s).dot(e);
            if (0..=e.square()).contains(&place) || obstacle.r < GRAZE {
                return Some((t, plane));
            }
            let point = times(m, t);
            let moved = obstacle.corners.iter().map(|&k| k - point).collect();
            let Nearest::Corner(c) = Obstacle::new(moved, obstacle.r).nearest() else {
                return Some((t, plane));
            };
            c + point
        }
        (None, Nearest::Corner(c)) => c,
        _ => unreachable!("a walker that is clear of a side faces it"),
    };
    reach("an entry at a corner");
    let (w, r) = (way(m), obstacle.r);
    let d = (along(w, c) - root(r * r - along(w.perp(), c).pow(2))).max(0);
    let n = way(times(w, d) - c);
    let room = obstacle.corners.iter().map(|&k| along(n, -k) - r).min().unwrap();
    reach_if(n == ZERO || room < -DEEP, "an entry by the tangent");
    let entry = if n == ZERO || room < -DEEP { tangent } else { Plane { n, room } };
    (!is_clear(entry)).then(|| (time(d, along(w, m)), entry))
}

/// Step 4: the first plane and the second.
fn choose(obstacle: &Obstacle, m: V, give: i128, t: i128, entry: Plane) -> Option<[Plane; 2]> {
    let rank = |plane: &Plane| (plane.spare(m), plane.n.cross(m));
    let outer = || obstacle.planes().filter(|plane| plane.room >= -DEEP);
    let near = || outer().filter(|plane| plane.room + along(plane.n, times(m, t)) >= -DEEP);
    if near().any(|plane| plane.with_room(plane.room + give).holds(m)) {
        reach("a graze of a near side");
        return None;
    }
    Some(match near().max_by_key(rank) {
        Some(first) => [first, near().min_by_key(rank).unwrap()],
        None => [entry, outer().max_by_key(rank).unwrap_or(entry)],
    })
}
