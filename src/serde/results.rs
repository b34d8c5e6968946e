//! What queries and steps report, with the words of the command's JSON output.
//!
//! These are written for logs and tools, and are not read back: only the engine makes them.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::error::Error;
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Vec2};
use crate::narrow::Contact;
use crate::shape::Bounds;
use crate::sim::{Bump, Cause, Event, Strike, TaskVerdict};
use crate::world::{Funnel, Hit, Hits, Reason, Stage, Verdict};

macro_rules! results {
    ($(
        $(#[$_doc:meta])*
        $_name:ident($it:ident in $type:ty) { $($(#[$_key_doc:meta])* $key:ident: $kind:ty = $value:expr,)* }
    )*) => {$(
        #[doc = concat!("A struct with the fields", $(" `", stringify!($key), "`",)* ".")]
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let ($it, count) = (self, [$(stringify!($key)),*].len());
                let mut out = out.serialize_struct(stringify!($type), count)?;
                $(out.serialize_field::<$kind>(stringify!($key), &$value)?;)*
                out.end()
            }
        }
    )*};
}

crate::with_results!(results, it);

results! {
    Bump(bump in Bump) {
        unit: UnitId = bump.unit(),
        time: Fx = bump.contact().time(),
        point: Vec2 = bump.contact().point(),
        normal: Vec2 = bump.contact().normal(),
        blocker: UnitId = bump.blocker(),
        unit_user: u64 = bump.unit_user(),
        blocker_user: u64 = bump.blocker_user(),
    }
    Error(error in Error) {
        code: u32 = error.code(),
        key: &str = error.what(),
        message: String = error.to_string(),
    }
}

/// A list of its hits.
impl Serialize for Hits {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter())
    }
}
