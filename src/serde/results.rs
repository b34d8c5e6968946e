//! What queries and steps report, with the words of the command's JSON output.
//!
//! These are written for logs and tools, and are not read back: only the engine makes them. Each
//! has all its fields, with none where one does not apply, and may gain more at its end.

use alloc::string::ToString;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::error::Error;
use crate::narrow::Contact;
use crate::shape::Bounds;
use crate::sim::{Bump, Event, Strike};
use crate::world::{Funnel, Hit, Hits, Verdict};

macro_rules! results {
    ($($type:ident |$it:ident| { $($key:ident: $value:expr,)* })*) => {$(
        #[doc = concat!("A struct with the fields", $(" `", stringify!($key), "`",)* ".")]
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let ($it, count) = (self, [$(stringify!($key)),*].len());
                let mut out = out.serialize_struct(stringify!($type), count)?;
                $(out.serialize_field(stringify!($key), &$value)?;)*
                out.end()
            }
        }
    )*};
}

results! {
    Contact |contact| {
        time: contact.time(),
        point: contact.point(),
        normal: contact.normal(),
    }
    Bounds |bounds| {
        min: bounds.min(),
        max: bounds.max(),
    }
    Hit |hit| {
        id: hit.id(),
        distance: hit.distance(),
        time: hit.contact().map(|contact| contact.time()),
        point: hit.contact().map(|contact| contact.point()),
        normal: hit.contact().map(|contact| contact.normal()),
        edge_distance: hit.edge_distance(),
    }
    Funnel |funnel| {
        scene: funnel.scene(),
        broad: funnel.broad(),
        filtered: funnel.filtered(),
        tested: funnel.tested(),
        hit: funnel.hit(),
    }
    Verdict |verdict| {
        unit: verdict.unit(),
        stage: verdict.stage(),
        reason: verdict.reason(),
        gap: verdict.gap(),
        local: verdict.local(),
        distance: verdict.distance(),
        angle: verdict.angle(),
        time: verdict.contact().map(|contact| contact.time()),
        point: verdict.contact().map(|contact| contact.point()),
        normal: verdict.contact().map(|contact| contact.normal()),
        blocker: verdict.blocker(),
        bounds: verdict.bounds(),
    }
    Strike |strike| {
        task_id: strike.task(),
        unit: strike.unit(),
        time: strike.time(),
        point: strike.contact().map(|contact| contact.point()),
        normal: strike.contact().map(|contact| contact.normal()),
        burst: strike.is_burst(),
        edge_distance: strike.edge_distance(),
        caster: strike.caster(),
        task_user: strike.task_user(),
        unit_user: strike.unit_user(),
    }
    Bump |bump| {
        unit: bump.unit(),
        time: bump.contact().time(),
        point: bump.contact().point(),
        normal: bump.contact().normal(),
        blocker: bump.blocker(),
        unit_user: bump.unit_user(),
        blocker_user: bump.blocker_user(),
    }
    Event |event| {
        kind: event.kind(),
        task_id: event.task(),
        unit: event.unit(),
        time: event.time(),
        reason: event.reason(),
        point: event.contact().map(|contact| contact.point()),
        normal: event.contact().map(|contact| contact.normal()),
        position: if let Event::End { position, .. } = event { *position } else { None },
        message: refusal(event).map(|(_, error)| error.to_string()),
        burst: strike(event).is_some_and(Strike::is_burst),
        edge_distance: strike(event).and_then(Strike::edge_distance),
        blocker: bump(event).map(Bump::blocker),
        caster: strike(event).and_then(Strike::caster),
        task_user: event.task_user(),
        unit_user: event.unit_user(),
        blocker_user: bump(event).map(Bump::blocker_user),
        command: refusal(event).map(|(command, _)| command),
        code: refusal(event).map(|(_, error)| error.code()),
    }
    Error |error| {
        code: error.code(),
        key: error.what(),
        message: error.to_string(),
    }
}

/// A list of its hits.
impl Serialize for Hits {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter())
    }
}

const fn strike(event: &Event) -> Option<&Strike> {
    match event {
        Event::Hit(strike) | Event::Enter(strike) | Event::Bounce(strike) => Some(strike),
        Event::End { blocker, .. } => blocker.as_ref(),
        Event::Exit { .. } | Event::Refused { .. } | Event::Bump(_) => None,
    }
}

const fn bump(event: &Event) -> Option<&Bump> {
    if let Event::Bump(bump) = event { Some(bump) } else { None }
}

const fn refusal(event: &Event) -> Option<(usize, &Error)> {
    if let Event::Refused { command, error, .. } = event { Some((*command, error)) } else { None }
}
