//! "Walking" and "Remembering": what a unit keeps from tick to tick.

use super::fractions::*;
use super::members::{Mover, Role};
use crate::bodies::{Body, Walker};
use crate::numbers::*;
use crate::tracing::trace;
use crate::{reach, reach_if};

#[derive(Clone, Debug)]
pub struct Route {
    pub goal: V,
    pub speed: i128,
    pub via: Vec<V>,
}

#[derive(Clone, Debug, Default)]
pub struct Gait {
    pub route: Option<Route>,
    pub passed: usize,
    pub reached: usize,
    pub arrived: bool,
    pub turn: i128,
    pub slack: i128,
    pub coast: V,
    pub restless: i128,
}

/// What a walker makes of its route in one tick.
#[derive(Clone, Copy)]
pub struct Walk {
    pub goal: V,
    pub step: V,
    pub far: i128,
    pub ahead: V,
    pub new_turn: i128,
    pub joins: bool,
    pub besieges: bool,
    pub lines_up: bool,
}

impl Gait {
    pub fn goal(&self) -> Option<V> {
        self.route.as_ref().map(|route| route.goal)
    }

    pub fn is_walking(&self) -> bool {
        self.route.is_some() && !self.arrived
    }

    pub fn rests_at(&self, goal: V) -> bool {
        self.arrived && self.goal() == Some(goal)
    }

    pub fn walk(&mut self, walker: &Walker, r: i128) -> Walk {
        let Route { goal, speed, ref via } = *self.route.as_ref().unwrap();
        let to = |i: usize| *via.get(i).unwrap_or(&goal) - walker.body.at;
        let is_clear = |m: V| trace(walker, m, GRAZE, &[]).is_some_and(|hits| hits.is_empty());
        let keeps_to = |i: usize| {
            let mut body = walker.body.clone();
            (body.at, body.bounds) = (via[i], body.bounds.moved(to(i)));
            let there = Walker { body: &body, walls: walker.walls.clone(), map: walker.map };
            let leads_on =
                trace(&there, to(i + 1) - to(i), GRAZE, &[]).is_some_and(|hits| hits.is_empty());
            !walker.body.is_round() && is_clear(to(i)) && leads_on
        };
        let mut lines_up = false;
        for _ in 0..8 {
            if self.passed == via.len() {
                break;
            } else if is_clear(to(self.passed + 1)) {
                self.passed += 1;
            } else if to(self.passed).square() > (r + speed).pow(2) {
                break;
            } else if keeps_to(self.passed) {
                lines_up = true;
                break;
            } else {
                reach("a waypoint that is reached");
                self.passed += 1;
                self.reached = self.passed;
            }
        }
        let mut d = to(self.passed);
        if self.passed < via.len() && !is_clear(d) {
            reach("a hidden waypoint");
            d = d + scale(unit(d) + unit(d - to(self.passed + 1)), r);
        }
        let (step, far, ahead) = (cap(d, speed), dot(unit(d), d), heading(unit(d), self.turn));
        Walk { goal, step, far, ahead, new_turn: 0, joins: false, besieges: false, lines_up }
    }
}

/// The gait that a mover has after the tick, and whether it arrives.
pub fn remember(mover: &Mover, walker: &Walker, all: &[Mover]) -> (Gait, bool) {
    let Mover { m, v, r, .. } = *mover;
    let mut gait = mover.gait.clone();
    let turns_back = m != ZERO && m.dot(gait.coast) <= 0;
    gait.restless = match mover.is_settling {
        true => (gait.restless + i128::from(turns_back)).min(1 << 15),
        false => (mover.walk.is_some() && dot(mover.way, m) < v / 64).into(),
    };
    gait.coast = if mover.role == Role::Stands { cap(m, 1 << 56) } else { ZERO };
    let Some(walk) = mover.walk else { return (gait, false) };

    let is_stuck = walk.new_turn.abs() == ONE && dot(walk.ahead, m) < v / 10;
    reach_if(is_stuck, "a walker that turns about");
    gait.turn = if is_stuck { -walk.new_turn / 2 } else { walk.new_turn };

    let is_walled = 2 * mover.free.dot(mover.wish) < mover.wish.square();
    let heads_for_goal = gait.passed == gait.route.as_ref().unwrap().via.len();
    let walls = || walker.walls.iter().map(|wall| wall.body);
    let covers_goal = |wall| walker.obstacle_from(walk.goal, wall).gap() < -INSIDE;
    let is_post = |wall: &Body| wall.is_round() && walker.obstacle(wall).gap() < INSIDE;
    let is_stopped = walk.new_turn == 0 && mover.free.square() <= (v >> 10).pow(2);
    if is_walled && is_stopped && walls().any(is_post) {
        reach("a walker that meets a post head-on");
        gait.turn = ONE / 2;
    }
    let mut arrives =
        is_walled && heads_for_goal && (!walker.map.holds(walk.goal) || walls().any(covers_goal));
    reach_if(arrives, "a goal in a wall");
    if !arrives {
        let lost = (v - dot(mover.way, m)).max(0);
        let mut q = (mover.body.at + m - walk.goal).square();
        if heads_for_goal {
            arrives = q <= (v / 8).min(1 << 22).pow(2) || (q < r * r && lost > v / 2);
        } else {
            let via = &gait.route.as_ref().unwrap().via[gait.passed..];
            let path = [&[mover.body.at + m], via, &[walk.goal]].concat();
            let legs = path.windows(2).map(|ends| ends[1] - ends[0]);
            q = legs.map(|leg| dot(unit(leg), leg)).sum::<i128>().min(1 << 60).pow(2);
        }
        if !arrives && walk.joins {
            let resting = all.iter().filter(|o| o.mass > 0 && o.gait.rests_at(walk.goal));
            let area = resting.map(|o| o.r * o.r).sum::<i128>().min(1 << 116);
            gait.slack = (gait.slack + 2 * lost).min(1 << 56);
            arrives = q < (root(3 * area) + r + gait.slack).pow(2);
            reach_if(arrives, "an arrival by joining");
        }
    }
    if gait.passed > gait.reached && is_walled {
        reach("a waypoint that is taken back");
        gait.passed -= 1;
    }
    if arrives {
        let passed = gait.route.as_ref().unwrap().via.len();
        gait = Gait { route: gait.route, passed, arrived: true, ..Gait::default() };
    }
    (gait, arrives)
}
