//! What queries and slides find.

use std::ffi::c_char;

use hitlock as rs;

use crate::values::{Angle, Bool, Fx, Opt, Vec2};
use crate::words::{Reason, Stage, optional_number};

/// Where and when something that moves first touches a body.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    /// The part of the motion that was done, 0 to 1.
    pub time: Fx,
    /// The point of contact.
    pub point: Vec2,
    /// The direction out of the body, of length 1.
    pub normal: Vec2,
}

impl From<rs::Contact> for Contact {
    fn from(contact: rs::Contact) -> Self {
        let (point, normal) = (contact.point().into(), contact.normal().into());
        Self { time: contact.time().into(), point, normal }
    }
}

/// A unit that a query found.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The unit.
    pub id: u64,
    /// From the query's origin, as it is ordered by.
    pub distance: Fx,
    /// The signed distance from the origin to the unit's edge, if the query asks for it.
    pub edge_distance: Opt<Fx>,
    /// For a sweep: when and where.
    pub contact: Opt<Contact>,
    /// For later versions.
    pub reserved: [u64; 2],
}

impl From<rs::Hit> for Hit {
    fn from(hit: rs::Hit) -> Self {
        Self {
            id: hit.id().get(),
            distance: hit.distance().into(),
            edge_distance: hit.edge_distance().into(),
            contact: hit.contact().into(),
            reserved: Default::default(),
        }
    }
}

/// Why a unit was hit or missed.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// The unit.
    pub unit: u64,
    /// The stage that rejected it, or that it was hit.
    pub stage: Stage,
    /// Why it was missed.
    pub reason: Reason,
    /// The signed distance between shape and unit: positive when apart.
    pub gap: Opt<Fx>,
    /// The unit's position in the query's frame, where +x is forward.
    pub local: Vec2,
    /// As a hit gives it.
    pub distance: Fx,
    /// The direction of the unit, from the query's facing.
    pub angle: Angle,
    /// For a sweep that touches the unit: when and where.
    pub contact: Opt<Contact>,
    /// The body that hides the unit, or that stopped the projectile short of it.
    pub blocker: Opt<u64>,
    /// A sentence in UTF-8, such as "missed: 0.43 outside the arc". Its wording may change.
    pub text: [c_char; 128],
    /// For later versions.
    pub reserved: [u64; 4],
}

impl From<&rs::Verdict> for Verdict {
    fn from(verdict: &rs::Verdict) -> Self {
        let (mut sentence, mut text) = (verdict.to_string(), [0; 128]);
        while sentence.len() >= text.len() {
            sentence.pop();
        }
        text.iter_mut().zip(sentence.bytes()).for_each(|(own, byte)| *own = byte as c_char);
        Self {
            unit: verdict.unit().get(),
            stage: verdict.stage().code().into(),
            reason: optional_number(verdict.reason(), rs::Reason::code),
            gap: verdict.gap().into(),
            local: verdict.local().into(),
            distance: verdict.distance().into(),
            angle: verdict.angle().into(),
            contact: verdict.contact().into(),
            blocker: verdict.blocker().map(rs::UnitId::get).into(),
            text,
            reserved: Default::default(),
        }
    }
}

/// A body that a slide met.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// The body.
    pub unit: u64,
    /// When and where.
    pub contact: Contact,
    /// Whether it was a push in a crowd.
    pub is_push: Bool,
    /// For later versions.
    pub reserved: [u64; 2],
}

impl From<&rs::Meeting> for Meeting {
    fn from(meeting: &rs::Meeting) -> Self {
        Self {
            unit: meeting.unit().get(),
            contact: meeting.contact().into(),
            is_push: meeting.is_push().into(),
            reserved: Default::default(),
        }
    }
}

/// Two units whose bodies overlap.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    /// The one with the first tags.
    pub first: u64,
    /// The one with the second tags.
    pub second: u64,
    /// Their signed distance: minus the depth.
    pub gap: Fx,
    /// The point of the second that is deepest in the first.
    pub point: Vec2,
    /// The direction, of length 1, in which the first moves away.
    pub normal: Vec2,
    /// For later versions.
    pub reserved: [u64; 2],
}

impl From<&rs::Overlap> for Overlap {
    fn from(overlap: &rs::Overlap) -> Self {
        let ([first, second], separation) = (overlap.units(), overlap.separation());
        Self {
            first: first.get(),
            second: second.get(),
            gap: separation.gap().into(),
            point: separation.point().into(),
            normal: separation.normal().into(),
            reserved: Default::default(),
        }
    }
}

/// Where and when a shot meets a target that keeps its velocity.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Intercept {
    /// In ticks.
    pub time: Fx,
    /// The point to aim at.
    pub point: Vec2,
    /// The shot's velocity.
    pub velocity: Vec2,
}
