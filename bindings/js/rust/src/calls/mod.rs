//! The functions and methods whose arguments and results are plain values.

pub mod context;
pub mod edits;
pub mod inquest;
pub mod maths;
pub mod queries;
pub mod recorder;
pub mod replay;
pub mod rng;
pub mod sim;
pub mod snapshot;
pub mod tools;

use crate::input::{Items, Value};

/// What stands for `Group.name` in a call: its FNV-1a hash, cut to a small integer of JavaScript's.
pub const fn number_of(name: &str) -> u32 {
    let (mut hash, mut bytes) = (0x811c_9dc5_u32, name.as_bytes());
    while let [byte, rest @ ..] = bytes {
        (hash, bytes) = ((hash ^ *byte as u32).wrapping_mul(0x0100_0193), rest);
    }
    hash >> 2
}

/// A call's number, and its arguments.
#[inline]
pub fn open<'a>(bytes: &'a [u8], tag_names: &'a [String]) -> (u32, Items<'a>) {
    let mut items = arguments(bytes, tag_names);
    (items.take_one().number().unwrap_or_default() as u32, items)
}

pub fn arguments<'a>(bytes: &'a [u8], tag_names: &'a [String]) -> Items<'a> {
    Value::list(bytes, tag_names).items().expect("it is a list")
}

/// Declares a module's `run` and `declare`. A call crosses as its number and its arguments, all
/// of which are read before its body can change anything.
macro_rules! calls {
    (
        $(#[doc = $group_doc:literal])*
        $group:ident($($this:ident: $this_type:ty),*);
        $(
            $(#[doc = $doc:literal])*
            fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block
        )*
    ) => {
        /// `None` if the call is another group's.
        pub fn run(
            $($this: $this_type,)*
            bytes: &[u8],
            tag_names: &[String],
        ) -> $crate::fault::Result<Option<$crate::output::Reply>> {
            #[allow(unused_mut, unused_variables)] // a group may have no arguments
            let (number, mut arguments) = $crate::calls::open(bytes, tag_names);
            $(if number == const { $crate::calls::number_of(concat!(stringify!($group), ".", stringify!($name))) } {
                $(let $argument: $type =
                    $crate::input::In::read_as(stringify!($argument), arguments.take_one())?;)*
                let result: $result = $body;
                return Ok(Some($crate::output::reply(&result, tag_names)));
            })*
            Ok(None)
        }

        pub fn declare(group: $crate::typescript::syntax::Group) -> String {
            group.declare(stringify!($group), &[$($group_doc),*], &[$(group.function(
                [stringify!($group), stringify!($name)],
                &[$($doc),*],
                vec![$($crate::typescript::syntax::parameter::<$type>(stringify!($argument))),*],
                <$result as $crate::output::Out>::ts(),
            )),*])
        }
    };
}
pub(crate) use calls;
