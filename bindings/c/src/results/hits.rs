//! What queries and slides find.

use std::ffi::c_char;

use hitlock as rs;

use crate::values::{Angle, Bool, Fx, Opt, Vec2};
use crate::words::{Reason, Stage, optional_number};

records! {
    /// Where and when something that moves first touches a body.
    #[derive(Default)]
    Contact(contact: rs::Contact) {
        /// The part of the motion that was done, 0 to 1.
        time: Fx = contact.time(),
        /// The point of contact.
        point: Vec2 = contact.point(),
        /// The direction out of the body, of length 1.
        normal: Vec2 = contact.normal(),
    }

    /// A unit that a query found.
    Hit(hit: rs::Hit) {
        /// The unit.
        id: u64 = hit.id().get(),
        /// From the query's origin, as it is ordered by.
        distance: Fx = hit.distance(),
        /// The signed distance from the origin to the unit's edge, if the query asks for it.
        edge_distance: Opt<Fx> = hit.edge_distance(),
        /// For a sweep: when and where.
        contact: Opt<Contact> = hit.contact().map(Contact::new),
        /// For later versions.
        reserved: [u64; 2],
    }

    /// Why a unit was hit or missed.
    Verdict(verdict: &rs::Verdict) {
        /// The unit.
        unit: u64 = verdict.unit().get(),
        /// The stage that rejected it, or that it was hit.
        stage: Stage = verdict.stage().code(),
        /// Why it was missed.
        reason: Reason = optional_number(verdict.reason(), rs::Reason::code),
        /// The signed distance between shape and unit: positive when apart.
        gap: Opt<Fx> = verdict.gap(),
        /// The unit's position in the query's frame, where +x is forward.
        local: Vec2 = verdict.local(),
        /// As a hit gives it.
        distance: Fx = verdict.distance(),
        /// The direction of the unit, from the query's facing.
        angle: Angle = verdict.angle(),
        /// For a sweep that touches the unit: when and where.
        contact: Opt<Contact> = verdict.contact().map(Contact::new),
        /// The body that hides the unit, or that stopped the projectile short of it.
        blocker: Opt<u64> = verdict.blocker().map(rs::UnitId::get),
        /// A sentence in UTF-8, such as "missed: 0.43 outside the arc". Its wording may change.
        text: [c_char; 128] = cut_to_fit(verdict.to_string()),
        /// For later versions.
        reserved: [u64; 4],
    }

    /// A body that a slide met.
    Meeting(meeting: &rs::Meeting) {
        /// The body.
        unit: u64 = meeting.unit().get(),
        /// When and where.
        contact: Contact = Contact::new(meeting.contact()),
        /// Whether it was a push in a crowd.
        is_push: Bool = meeting.is_push(),
        /// For later versions.
        reserved: [u64; 2],
    }

    /// Two units whose bodies overlap.
    Overlap(overlap: &rs::Overlap) {
        /// The one with the first tags.
        first: u64 = overlap.units()[0].get(),
        /// The one with the second tags.
        second: u64 = overlap.units()[1].get(),
        /// Their signed distance: minus the depth.
        gap: Fx = overlap.separation().gap(),
        /// The point of the second that is deepest in the first.
        point: Vec2 = overlap.separation().point(),
        /// The direction, of length 1, in which the first moves away.
        normal: Vec2 = overlap.separation().normal(),
        /// For later versions.
        reserved: [u64; 2],
    }

    /// Where and when a shot meets a target that keeps its velocity.
    #[derive(Default)]
    Intercept(intercept: rs::Intercept) {
        /// In ticks.
        time: Fx = intercept.time(),
        /// The point to aim at.
        point: Vec2 = intercept.point(),
        /// The shot's velocity.
        velocity: Vec2 = intercept.velocity(),
    }
}

/// Whole characters, and a closing zero.
fn cut_to_fit(mut sentence: String) -> [c_char; 128] {
    while sentence.len() >= 128 {
        sentence.pop();
    }
    std::array::from_fn(|place| sentence.as_bytes().get(place).map_or(0, |&byte| byte as c_char))
}
