//! Tasks, queries, units and commands as the plain objects that they are read from.

use hitlock::Fx;
use hitlock::text::{Mapped, Node};

use super::{Out, Tape};
use crate::input::TagNames;
use crate::tape::{LIST, SIGNED, TABLE};
use crate::typescript::definitions::ts_of;

pub struct Definition<T>(pub T);

impl<T: Mapped> Out for Definition<T> {
    fn ts() -> String {
        ts_of(T::FORM)
    }

    fn put(&self, tape: &mut Tape<'_>) {
        put(&self.0.to_node(), tape);
    }
}

/// A result with names for its tags.
pub struct Named<T>(pub T, pub Option<TagNames>);

impl<T: Out> Out for Named<T> {
    fn ts() -> String {
        T::ts()
    }

    fn put(&self, tape: &mut Tape<'_>) {
        let tag_names = self.1.as_ref().map_or(&[][..], |names| &names.0);
        self.0.put(&mut Tape { bytes: tape.bytes, tag_names });
    }
}

fn put(node: &Node, tape: &mut Tape<'_>) {
    match node {
        Node::None => ().put(tape),
        Node::Flag(flag) => flag.put(tape),
        Node::Whole(whole) => whole.put(tape),
        Node::Signed(whole) => tape.eight(SIGNED, whole.to_le_bytes()),
        Node::Fx(fx) if Fx::from_f64(fx.to_f64()) == Some(*fx) => fx.put(tape),
        // A float would lose bits, and this object is meant to be passed back in.
        Node::Fx(fx) => put(&Node::Signed(fx.to_bits()), tape),
        Node::Vec2(vector) => put(&[vector.x, vector.y].to_node(), tape),
        Node::Tags(tags) if tape.tag_names.is_empty() => tags.to_bits().put(tape),
        // Names mean the same to a world that has them in another order.
        Node::Tags(tags) => tags.put(tape),
        Node::Word(word) => word.put(tape),
        Node::Text(text) => text.put(tape),
        Node::List(items) => tape.sized(LIST, |tape| items.iter().for_each(|item| put(item, tape))),
        Node::Table(entries) => tape.sized(TABLE, |tape| {
            for (key, value) in entries {
                key.put(tape);
                put(value, tape);
            }
        }),
    }
}
