//! What queries and slides find.

use hitlock as rs;

use crate::values::{Angle, Bool, Fx, Opt, Text, Vec2};
use crate::words::{Cause, Reason, Stage};

structs! {
    /// Where and when something that moves first touches a body.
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
    }

    /// Why a unit was hit or missed.
    Verdict(verdict: &rs::Verdict) {
        /// The unit.
        unit: u64 = verdict.unit().get(),
        /// The stage that rejected it, or that it was hit.
        stage: Stage = verdict.stage(),
        /// Why it was missed.
        reason: Reason = verdict.reason(),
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
        /// A sentence, such as "missed: 0.43 outside the arc". Its wording may change.
        text: Text = verdict,
    }

    /// What became of one unit in a task's whole life.
    TaskVerdict(verdict: &rs::TaskVerdict) {
        /// The unit.
        unit: u64 = verdict.unit().get(),
        /// Why it was missed. A hit has none.
        cause: Cause = verdict.cause(),
        /// The detail of the cause.
        reason: Reason = verdict.reason(),
        /// How often it was hit.
        hits: u64 = verdict.hits(),
        /// The nearest that the shape or its burst really came.
        gap: Opt<Fx> = verdict.gap(),
        /// The tick in which it came nearest, or first hit.
        tick: u64 = verdict.tick(),
        /// The part of that tick that had passed.
        time: Fx = verdict.time(),
        /// Where the shape was then.
        origin: Vec2 = verdict.origin(),
        /// Where the unit was then.
        position: Vec2 = verdict.position(),
        /// Whether it is the burst that hit, that would have, or that the reason is about.
        is_burst: Bool = verdict.is_by_burst(),
        /// The wall or the unit that is to blame.
        blocker: Opt<u64> = verdict.blocker().map(rs::UnitId::get),
        /// When the shot would have hit: without the blockers, or with more range.
        would_hit_tick: Opt<u64> = verdict.would_hit_tick(),
        /// For bad aim or too little range, by how much.
        best_gap: Opt<Fx> = verdict.best_gap(),
        /// All that as a sentence. Its wording may change.
        text: Text = verdict,
    }

    /// A body that a slide met.
    Meeting(meeting: &rs::Meeting) {
        /// The body.
        unit: u64 = meeting.unit().get(),
        /// When and where.
        contact: Contact = Contact::new(meeting.contact()),
        /// Whether it was a push in a crowd.
        is_push: Bool = meeting.is_push(),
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
    }

    /// Where and when a shot meets a target that keeps its velocity.
    Intercept(intercept: rs::Intercept) {
        /// In ticks.
        time: Fx = intercept.time(),
        /// The point to aim at.
        point: Vec2 = intercept.point(),
        /// The shot's velocity.
        velocity: Vec2 = intercept.velocity(),
    }
}
