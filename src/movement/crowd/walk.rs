//! A walker's way: its next waypoint, its turn around those ahead, and its arrival.

use alloc::vec::Vec;

use super::Crowd;
use super::link::{CORE, Kind, Link};
use super::member::{Member, NONE, Role, radius_around};
use super::solver::Solver;
use super::xy::{ONE, Xy, scaled, squared, times};
use crate::math::Vec2;
use crate::movement::slider::Slider;
use crate::movement::{Gait, Route};
use crate::parallel::{UNITS_A_SHARE, each_share};
use crate::world::{Slot, World};

/// The part of its turn that a walker keeps from tick to tick.
const TURN_KEEP: i64 = ONE / 10 * 9;
/// What an obstacle that it touches head-on adds to its turn.
const TURN_GAIN: i64 = ONE / 16 * 5;
/// How far it takes on the mean turn of the allies ahead.
const FOLLOW: i64 = ONE / 4 * 3;
/// The liking for the right, against those who come the other way. 1 is a graze.
const KEEP_RIGHT: i64 = ONE / 4;
/// The most waypoints that a walker passes in one tick.
const WAYPOINTS_A_TICK: u32 = 8;

/// A unit that is on its way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Walker {
    pub(super) slot: Slot,
    pub(super) gait: u32,
    pub(super) goal: Xy,
    /// As in its gait.
    pub(super) passed: u32,
    pub(super) reached: u32,
    pub(super) turn: i64,
    /// Whether it heads for its goal, and not for a waypoint.
    pub(super) is_last_leg: bool,
    /// How far off that is.
    far: i64,
    /// Whether it got nowhere in the last tick.
    is_stalled: bool,
    /// Whether it must come closer to its waypoint before it can go on.
    lines_up: bool,
    /// Its straight step, and that once it is steered.
    pub(super) step: Xy,
    pub(super) wish: Xy,
    /// Its way, as it was turned in the last tick.
    pub(super) ahead: Xy,
    pub(super) view: View,
}

/// What a walker makes of its neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct View {
    /// For turning right, and how badly it needs to turn.
    vote: i64,
    urge: i64,
    /// The sum of the turns of the allies that walk ahead, less its own, and their number.
    lead: i64,
    leaders: i64,
    /// How far it has sunk into one of them, in cores.
    squeeze: i64,
    /// An enemy or a holder stands on its goal.
    pub(super) besieges: bool,
    /// It touches an ally that has arrived at its goal, or holds there.
    pub(super) joins: bool,
}

fn heading(way: Xy, turn: i64) -> Xy {
    if turn == 0 { way } else { (way.times(ONE - turn.abs()) + way.right().times(turn)).unit() }
}

impl Walker {
    /// Goes on to the farthest waypoint that it may, and wishes to step straight towards that.
    fn aim(&mut self, world: &World, route: &Route, slider: &mut Slider) {
        let (start, via) = (world.get(self.slot).position(), route.via.points());
        let (radius, speed) = (radius_around(world, self.slot), route.speed.to_bits());
        let point = |index: u32| *via.get(index as usize).unwrap_or(&route.goal);
        let to = |index: u32| Xy::from(point(index) - start);
        let mut is_clear = |from, index| slider.is_clear(world, self.slot, [from, point(index)]);
        for _ in 0..WAYPOINTS_A_TICK.min(via.len() as u32 - self.passed) {
            if !is_clear(start, self.passed + 1) {
                if to(self.passed).square() > squared(radius + speed) {
                    break;
                }
                // A flat side does not slide around a corner, so such a body keeps to its path.
                self.lines_up = !world.get(self.slot).is_round()
                    && is_clear(start, self.passed)
                    && is_clear(point(self.passed), self.passed + 1);
                if self.lines_up {
                    break;
                }
                self.reached = self.passed + 1;
            }
            self.passed += 1;
        }
        let mut apart = to(self.passed);
        self.is_last_leg = self.passed as usize == via.len();
        if !self.is_last_leg && !is_clear(start, self.passed) {
            // The path may hug a corner, so it aims at the outside of the bend.
            apart = apart + (apart.unit() + (apart - to(self.passed + 1)).unit()).times(radius);
        }
        let way = apart.unit();
        self.step = if apart.square() > squared(speed) { way.times(speed) } else { apart };
        (self.far, self.ahead) = (way.dot(apart), heading(way, self.turn));
    }

    /// Takes note of a neighbour that cannot be pushed, or that comes the other way.
    fn avoid(&mut self, [own, other]: [&Member; 2], normal: Xy, nearness: i64, lean: i64) {
        let motion = self.ahead.times(own.speed) - other.way.times(other.speed);
        let closing = -normal.dot(motion);
        if closing <= 0 || self.ahead.dot(normal) >= 0 {
            return;
        }
        let reach = own.radius + other.radius;
        let offset = motion.unit().right().dot(own.position - other.position);
        if offset.abs() < reach {
            let weight = scaled(nearness, closing.min(own.speed), own.speed);
            self.view.vote += times(weight, scaled(ONE, offset, reach) + lean);
            self.view.urge = self.view.urge.max(weight);
        }
    }

    fn steer(&mut self, member: &Member) {
        let View { vote, urge, lead, leaders, squeeze, besieges, .. } = self.view;
        let gain = times(urge, if vote < 0 { -TURN_GAIN } else { TURN_GAIN });
        let turn = times(self.turn, TURN_KEEP) + gain + times(lead / leaders.max(1), FOLLOW);
        let is_straight = self.far <= member.speed || urge == 0 && turn.abs() < ONE / 64;
        self.turn = if is_straight { 0 } else { turn.clamp(-ONE, ONE) };
        let turned = || heading(member.way, self.turn).times(member.speed);
        let step = if self.turn == 0 { self.step } else { turned() };
        // It eases off as it sinks into a walker ahead, or an arch at a gap could stand for ever.
        // The lightest pressure can wedge that one against a corner, so once it has stalled it waits.
        let waits = self.is_stalled && squeeze > 0 && !besieges;
        self.wish = if waits { Xy::ZERO } else { step.times(ONE - squeeze) };
    }
}

impl Crowd {
    /// Drops the gaits of the dead, lists the walkers, and gives each its straight step for a wish.
    #[inline(never)]
    pub(super) fn aim(
        &mut self,
        world: &World,
        gaits: &mut Vec<Gait>,
        motions: &mut [Vec2],
        knocked: &[Slot],
    ) {
        let (memories, walkers, mut index) = (&mut self.roster.memories, &mut self.walkers, 0);
        walkers.clear();
        memories.clear();
        memories.resize(if gaits.is_empty() { 0 } else { world.len() }, [NONE; 2]);
        gaits.iter().for_each(|gait| world.store.prefetch_lookup(gait.id));
        gaits.retain(|gait| {
            let Some(slot) = world.find(gait.id).filter(|&slot| world.get(slot).is_alive()) else {
                return false;
            };
            memories[slot as usize][0] = index;
            let route = gait.route.as_ref().filter(|_| !gait.has_arrived);
            if let Some(route) = route.filter(|_| knocked.binary_search(&slot).is_err()) {
                let (&Gait { passed, reached, .. }, goal) = (gait, route.goal.into());
                let turn = gait.turn.to_bits() / 4;
                memories[slot as usize][1] = walkers.len() as u32;
                walkers.push(Walker {
                    slot,
                    gait: index,
                    goal,
                    passed,
                    reached,
                    turn,
                    is_stalled: gait.restless > 0,
                    ..Walker::default()
                });
            }
            index += 1;
            true
        });
        each_share(&mut self.solvers, walkers, UNITS_A_SHARE, |solver, _, share| {
            for walker in share {
                let route = gaits[walker.gait as usize].route.as_ref().expect("a walker has one");
                walker.aim(world, route, &mut solver.slider);
            }
        });
        walkers.iter().for_each(|walker| motions[walker.slot as usize] = walker.step.into());
    }
}

impl Solver {
    #[inline(never)]
    pub(super) fn steer(&mut self, world: &World, gaits: &[Gait]) {
        if self.walkers.is_empty() {
            return;
        }
        for link in self.links.iter().filter(|link| link.kind != Kind::Apart) {
            for end in 0..2 {
                let [own, other] = [end, 1 - end].map(|end| &self.members[link.ends[end] as usize]);
                if own.walker != NONE && own.speed > 0 {
                    look(&mut self.walkers, world, gaits, [own, other], link, link.normal_to(end));
                }
            }
        }
        for member in self.members.iter().filter(|member| member.walker != NONE) {
            self.walkers[member.walker as usize].steer(member);
        }
    }
}

impl Member {
    /// Its own wish, once it is steered.
    #[inline]
    pub(super) fn steered_wish(&self, walkers: &[Walker]) -> Xy {
        walkers.get(self.walker as usize).map_or(self.wish, |walker| walker.wish)
    }
}

/// Whether a member has arrived at a goal.
#[inline]
pub(super) fn rests_at(gaits: &[Gait], member: &Member, goal: Xy) -> bool {
    let arrived = gaits.get(member.gait as usize).filter(|gait| gait.has_arrived);
    arrived.and_then(|gait| gait.route.as_ref()).is_some_and(|route| goal == route.goal.into())
}

#[inline]
fn look(
    walkers: &mut [Walker],
    world: &World,
    gaits: &[Gait],
    [own, other]: [&Member; 2],
    link: &Link,
    normal: Xy,
) {
    let theirs = walkers.get(other.walker as usize).map(|walker| (walker.goal, walker.turn));
    let walker = &mut walkers[own.walker as usize];
    let is_hard = link.kind != Kind::Soft;
    let is_on_goal =
        is_hard && (other.position - walker.goal).square() < squared(own.radius + other.radius);
    if link.gap < own.radius / 8 && own.is_ally(other, world) {
        walker.view.joins |= is_on_goal && other.holds || rests_at(gaits, other, walker.goal);
    }
    let sight = walker.far.min(own.look.max(own.range + other.range));
    if link.gap.max(0) >= sight {
        return;
    }
    // Two that line up at one waypoint from either side would hold each other off it.
    let is_rival = walker.lines_up || theirs.is_none_or(|(goal, _)| goal != walker.goal);
    let is_oncoming = is_rival && own.way.dot(other.way) < 0;
    if is_on_goal {
        walker.view.besieges = true;
    } else if is_hard || is_oncoming {
        let nearness = ONE - scaled(ONE, link.gap.max(0), sight);
        walker.avoid(
            [own, other],
            normal,
            nearness,
            if is_oncoming { KEEP_RIGHT } else { walker.turn },
        );
    } else if other.role == Role::Moves && normal.dot(own.way) < 0 {
        let view = &mut walker.view;
        (view.lead, view.leaders) =
            (view.lead + theirs.map_or(0, |it| it.1) - walker.turn, view.leaders + 1);
        if link.gap < 0 && normal.dot(own.way + other.way) < 0 {
            let core = link.depth(CORE);
            view.squeeze = view.squeeze.max(scaled(ONE, core.min(-link.gap), core));
        }
    }
}
