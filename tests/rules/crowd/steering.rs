//! "Steering".

use super::fractions::*;
use super::links::Link;
use super::members::{Allied, Mover, Role};
use super::walking::Walk;
use crate::numbers::*;
use crate::{reach, reach_if};

/// A walker's walk and wish, once it has looked at the other ends of its links.
pub fn steer(a: &Mover, mut walk: Walk, links: &[(&Link, &Mover)], allied: Allied) -> (Walk, V) {
    let (turn, v) = (a.gait.turn, a.v);
    let (mut vote, mut urge, mut squeeze, mut leads) = (0, 0, 0, Vec::new());
    for &(link, o) in links.iter().filter(|_| a.role == Role::Moves) {
        let Link { n, gap, .. } = *link;
        let is_on_goal = !link.is_soft && (o.body.at - walk.goal).square() < link.reach.pow(2);
        let is_there = o.gait.rests_at(walk.goal) || (o.holds() && is_on_goal);
        walk.joins |= gap < a.r / 8 && allied(a, o) && is_there;
        reach_if(gap < a.r / 8 && !allied(a, o) && is_there, "an enemy at the goal");
        let sight = walk.far.min(a.look.max(a.range + o.range));
        let is_oncoming =
            dot(a.way, o.way) < 0 && (walk.lines_up || o.walk.is_none_or(|o| o.goal != walk.goal));
        if gap.max(0) >= sight {
            continue;
        }
        if is_on_goal {
            reach("a siege");
            walk.besieges = true;
        } else if !link.is_soft || is_oncoming {
            let m = scale(walk.ahead, v) - scale(o.way, o.v);
            let (closing, offset) = (-dot(n, m), dot(right(unit(m)), link.d));
            if closing > 0 && dot(walk.ahead, n) < 0 && offset.abs() < link.reach {
                let weight = (ONE - ONE * gap.max(0) / sight) * closing.min(v) / v;
                let lean = if is_oncoming { ONE / 4 } else { turn };
                vote += mul(weight, ONE * offset / link.reach + lean);
                urge = urge.max(weight);
            }
        } else if o.role == Role::Moves && dot(n, a.way) < 0 {
            leads.push(o.walk.map_or(0, |_| o.gait.turn) - turn);
            if gap < 0 && dot(n, a.way + o.way) < 0 {
                squeeze = squeeze.max(ONE * link.depth(184).min(-gap) / link.depth(184));
            }
        }
    }
    let lead = leads.iter().sum::<i128>() / leads.len().max(1) as i128;
    reach_if(lead != 0, "a walker that follows a turn");
    let urged = mul(if vote < 0 { -urge } else { urge }, ONE / 16 * 5);
    let t = mul(turn, ONE / 10 * 9) + urged + mul(lead, ONE / 4 * 3);
    let goes_straight = walk.far <= v || (urge == 0 && t.abs() < ONE / 64);
    walk.new_turn = if goes_straight { 0 } else { t.clamp(-ONE, ONE) };
    let wish = if walk.new_turn == 0 { walk.step } else { scale(heading(a.way, walk.new_turn), v) };
    let waits = a.gait.restless > 0 && squeeze > 0 && !walk.besieges;
    reach_if(waits, "a walker that waits");
    (walk, if waits { ZERO } else { scale(wish, ONE - squeeze) })
}
