//! The pushes between soldiers that overlap, by the rule that hitlock has.

use super::{Field, Library};
use crate::engine::single::Vec2;

const ROUNDS: usize = 4;

struct Contact {
    seats: [usize; 2],
    /// From the second to the first.
    normal: Vec2,
    depth: f32,
    /// The part of the depth that each gives way by.
    shares: [f32; 2],
    /// The depth that the pushes so far would leave.
    left: f32,
}

#[derive(Clone, Copy, Default)]
struct Load {
    shares: f32,
    greatest_share: f32,
}

#[derive(Default)]
pub(super) struct Crowd {
    contacts: Vec<Contact>,
    // By seat.
    loads: Vec<Load>,
    pub pushes: Vec<Vec2>,
}

impl Crowd {
    pub fn solve(&mut self, field: &mut Field<impl Library>) {
        self.find_contacts(field);
        for contact in &mut self.contacts {
            for (share, seat) in contact.shares.iter_mut().zip(contact.seats) {
                let Load { shares, greatest_share } = self.loads[seat];
                *share /= 1.0 + (shares - greatest_share) / 2.0;
            }
        }
        self.pushes.clear();
        self.pushes.resize(field.soldiers.len(), Vec2::ZERO);
        for _ in 0..ROUNDS {
            for Contact { seats: [a, b], normal, depth, left, .. } in &mut self.contacts {
                *left = (*depth - normal.dot(self.pushes[*a] - self.pushes[*b])).max(0.0);
            }
            for &Contact { seats: [a, b], normal, shares, left, .. } in &self.contacts {
                self.pushes[a] += normal * (shares[0] * left);
                self.pushes[b] -= normal * (shares[1] * left);
            }
        }
    }

    /// Whether two or more push a soldier.
    pub fn is_pressed(&self, seat: usize) -> bool {
        self.loads[seat].shares > self.loads[seat].greatest_share
    }

    fn find_contacts(&mut self, Field { library, soldiers, .. }: &mut Field<impl Library>) {
        self.contacts.clear();
        self.loads.clear();
        self.loads.resize(soldiers.len(), Load::default());
        library.each_pair(|first, second| {
            let seats = [first as usize, second as usize];
            let (a, b) = (&soldiers[seats[0]], &soldiers[seats[1]]);
            let (apart, reach) = (a.position - b.position, a.radius + b.radius);
            if apart.length_squared() < reach * reach {
                let (normal, distance) = apart.normalize_and_length();
                let shares = [b.mass, a.mass].map(|mass| mass / (a.mass + b.mass));
                for (share, seat) in shares.into_iter().zip(seats) {
                    let load = &mut self.loads[seat];
                    load.shares += share;
                    load.greatest_share = load.greatest_share.max(share);
                }
                self.contacts.push(Contact {
                    seats,
                    normal,
                    depth: reach - distance,
                    shares,
                    left: 0.0,
                });
            }
        });
    }
}
