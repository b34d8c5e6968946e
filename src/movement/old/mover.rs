//! The motions of all units in one tick.

use alloc::vec::Vec;

use super::crowd::Crowd;
use super::pile::Pile;
use super::push::Push;
use super::slide::{Slider, halved};
use super::walker::push_meetings;
use super::walls::Walls;
use crate::math::Vec2;
use crate::movement::body::{MovingBody, has_walls};
use crate::movement::{Meeting, Stop, within_map};
use crate::narrow::Contact;
use crate::world::{Slot, Tags, World};

/// The buffers for moving a world's units. Nothing in them affects a result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mover {
    crowd: Crowd,
    pile: Pile,
    slider: Slider,
}

/// What acts on one unit.
#[derive(Clone, Copy, Debug)]
struct Drive {
    wish: Vec2,
    push: Push,
    is_knocked: bool,
}

impl Mover {
    /// Turns the wish of each unit that something may hinder into its motion, which ends in the
    /// map. `motions` is by slot, and `knocked` is sorted.
    pub(crate) fn resolve(
        &mut self,
        world: &World,
        motions: &mut [Vec2],
        knocked: &[Slot],
        stops: &mut Vec<Stop>,
    ) {
        stops.clear();
        self.crowd.find_pushes(world);
        let (pile, are_walls) =
            (self.crowd.has_pile.then(|| self.pile.survey(world)), has_walls(world));
        let mut advance = |slot: Slot| {
            let (unit, motion) = (world.get(slot), &mut motions[slot as usize]);
            let drive =
                Drive::new(&self.crowd, slot, *motion, knocked.binary_search(&slot).is_ok());
            if [drive.wish, drive.push.by] == [Vec2::ZERO; 2] {
                return;
            } else if unit.blocked_by() == Tags::NONE && !are_walls {
                return *motion = within_map(world, unit.position(), drive.wish + drive.push.by);
            }
            let walls = Walls { pile, ..Walls::new(world, MovingBody::of(world, slot)) };
            *motion = drive.travel(&mut self.slider, &walls, |_| ());
            if drive.is_knocked {
                stops.extend(bump(&self.slider, &walls, slot, drive.wish));
            }
        };
        if are_walls {
            world.slots().for_each(&mut advance)
        } else {
            world.movers().for_each(&mut advance)
        }
    }

    /// All that one unit meets: those that push it, by id, and then what blocks it.
    pub(crate) fn meetings(
        &mut self,
        world: &World,
        slot: Slot,
        wish: Vec2,
        is_knocked: bool,
    ) -> Vec<Meeting> {
        self.crowd.find_pushes(world);
        let walls = Walls::new(world, MovingBody::of(world, slot));
        let pushers = self.crowd.pushers(slot).filter(|_| !is_knocked);
        let mut meetings: Vec<_> =
            pushers.map(|it| Meeting::push(world, &walls.body, it)).collect();
        meetings.sort_unstable_by_key(Meeting::unit);
        let note = |slider: &Slider| push_meetings(&walls, &slider.met, &mut meetings);
        Drive::new(&self.crowd, slot, wish, is_knocked).travel(&mut self.slider, &walls, note);
        meetings
    }
}

/// Of the walls that a knockback met together: the most head-on, and then the nearest.
fn bump(slider: &Slider, walls: &Walls<'_>, slot: Slot, wish: Vec2) -> Option<Stop> {
    let stops =
        slider.met.iter().map(|met| Stop { slot, blocker: met.slot, contact: met.contact(walls) });
    stops.min_by_key(|&Stop { blocker, contact: Contact { normal, .. }, .. }| {
        let unit = walls.world.get(blocker);
        let apart = (unit.position() - walls.body.pose.position()).wide_square();
        (normal.wide_dot(wish), apart, unit.id(), normal.x, normal.y)
    })
}

impl Drive {
    fn new(crowd: &Crowd, slot: Slot, wish: Vec2, is_knocked: bool) -> Self {
        Self {
            wish,
            push: if is_knocked { Push::default() } else { crowd.push_on(slot) },
            is_knocked,
        }
    }

    /// The unit's motion. `note` sees each slide that counts.
    fn travel(
        &self,
        slider: &mut Slider,
        walls: &Walls<'_>,
        mut note: impl FnMut(&Slider),
    ) -> Vec2 {
        let (wish, push) = (self.wish, self.push.by);
        if push == Vec2::ZERO {
            let travel = if self.is_knocked { Slider::stop } else { Slider::slide };
            let motion = travel(slider, walls, wish);
            note(slider);
            return motion;
        }
        let mut own = wish;
        let motion = slider.slide(walls, wish);
        if slider.is_jammed || slider.met.iter().any(|met| met.has_mass) {
            own = motion;
            note(slider);
        }
        let still = Walls { with_mass: false, ..*walls };
        let motion = slider.slide(&still, own + push);
        note(slider);
        if wish != Vec2::ZERO || self.push.pushers < 2 || slider.met.is_empty() {
            return motion;
        }
        // Idle units that are pushed to a wall would all end on one line, which nothing could buckle.
        slider.slide(&still, motion + halved(motion - push))
    }
}
