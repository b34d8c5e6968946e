//! The two layouts of a record in binary formats, and the variants that say which follows.
//!
//! The first is a struct of all the keys that there were then. A record with a later key is a map
//! of the given ones by name, so there needs to be no third.

use crate::sim::Command;
use crate::text::{Form, Key, Mapped, Node, Schema, SchemaBuilder};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// Text too has structs, of the keys that are given.
    Struct,
    Map,
}

impl Layout {
    /// That of a choice's value.
    pub(super) fn of_variant(variant: &Key) -> Self {
        if variant.is_later && variant.form.schema().is_record { Self::Map } else { Self::Struct }
    }
}

/// The variants of the first layout, and those that take their place for a later key.
const SUCCESSORS: [(&str, &str); 5] = [
    ("V1", "V2"),
    ("spawn", "spawn_v2"),
    ("set", "set_v2"),
    ("start", "start_v2"),
    ("move_to", "knock_back"),
];

/// A command in binary formats. It grows by variants at its end.
pub(super) const fn of_command() -> SchemaBuilder {
    let Form::Choice(Schema { keys, .. }) = Command::FORM else { unreachable!() };
    let [spawn, despawn, set, move_to, start, stop, alliance, place, steer, walk_to, halt] = **keys
    else {
        panic!("give each new command its variant");
    };
    let first = SchemaBuilder::NEW.with(spawn).with(despawn).with(set).with(move_to);
    (first.with(start).with(stop).with(alliance))
        .with(Key { name: "spawn_v2", ..spawn.later() })
        .with(Key { name: "set_v2", ..set.later() })
        .with(Key { name: "start_v2", ..start.later() })
        .with(Key { name: "knock_back", ..move_to.later() })
        .with(place.later())
        .with(steer.later())
        .with(walk_to.later())
        .with(halt.later())
}

/// The variants that lead a record which stands alone.
pub(super) const fn of_record<T: Mapped>() -> SchemaBuilder {
    SchemaBuilder::NEW.with(Key::of::<T>("V1")).with(Key::of::<T>("V2").later())
}

pub(super) fn fits_first(node: &Node, form: Form) -> bool {
    let fits = |(name, value): &(&str, Node)| {
        form.schema().key(name).is_none_or(|key| !key.is_later && fits_first(value, key.form))
    };
    node.entries().iter().all(fits)
}

/// A record or a command as the variant that a binary format has for it.
pub(super) fn to_variant(node: Node, form: Form) -> Node {
    let fits = fits_first(&node, form);
    let (name, value) = match (form, node) {
        (Form::Choice(_), Node::Table(mut only)) => only.remove(0),
        (_, record) => ("V1", record),
    };
    match SUCCESSORS.iter().find(|pair| pair.0 == name && !fits) {
        Some(&(_, later)) => Node::table([(later, value.without(&["slide"]))]),
        None => Node::table([(name, value)]),
    }
}

pub(super) fn from_variant(variant: Node, form: Form) -> Node {
    let Node::Table(mut only) = variant else { return variant };
    let (name, mut value) = only.remove(0);
    if name == "knock_back" {
        value = value.and(Node::table([("slide", Node::Flag(false))]));
    }
    let name = SUCCESSORS.iter().find(|pair| pair.1 == name).map_or(name, |pair| pair.0);
    if let Form::Choice(_) = form { Node::table([(name, value)]) } else { value }
}
