//! Numbers, words, lists and the other small values.

use alloc::vec::Vec;

use super::form::{SchemaBuilder, schema};
use super::{Fault, Form, Key, Mapped, Node, Schema};
use crate::broad::ones;
use crate::id::{TaskId, UnitId};
use crate::math::{Angle, Fx, Rng, Vec2};
use crate::words::Word;
use crate::world::{Faction, Height, Stops, Tags, TargetRadius};

static TARGET_RADIUS: Schema = schema!(
    "TargetRadius",
    SchemaBuilder::NEW
        .with(Key::of::<()>("body"))
        .with(Key::of::<()>("center"))
        .with(Key::of::<Fx>("fixed"))
        .with(Key::of::<Fx>("at_least"))
);

const NEEDS_NAMED: &str = "to give tags by name, read a `hitlock::Named` and resolve it";

/// A row has a type, its form, its node, and what it makes of the nodes that suit it.
macro_rules! values {
    ($($type:ty as $form:expr, |$value:pat_param| $node:expr, { $($found:pat => $made:expr),* })*) => {$(
        impl Mapped for $type {
            const FORM: Form = $form;

            fn to_node(&self) -> Node {
                let $value = Clone::clone(self);
                $node
            }

            fn from_node(node: &Node) -> Result<Self, Fault> {
                match *node {
                    $($found => $made,)*
                    _ => Err(Fault::unsuited()),
                }
            }
        }
    )*};
}

values! {
    () as Form::Nothing, |()| Node::None, { Node::None => Ok(()) }
    bool as Form::Flag, |flag| Node::Flag(flag), { Node::Flag(flag) => Ok(flag) }
    u32 as Form::Count, |count| Node::Whole(count.into()), {
        Node::Whole(count) => count.try_into().map_err(|_| Fault::unsuited())
    }
    u64 as Form::Whole, |number| Node::Whole(number), {
        Node::Whole(number) => Ok(number),
        Node::Word("forever") => Ok(crate::sim::Task::FOREVER)
    }
    UnitId as Form::Whole, |id| Node::Whole(id.get()), { Node::Whole(id) => Ok(id.into()) }
    TaskId as Form::TaskId, |id| Node::Whole(id.get()), { Node::Whole(id) => Ok(id.into()) }
    Faction as Form::Faction, |faction| if faction == Self::NONE { Node::Word("none") } else { Node::Whole(faction.get().into()) }, {
        Node::Word("none") => Ok(Self::NONE),
        Node::Whole(number) => Ok(number.try_into()?)
    }
    Rng as Form::Whole, |rng| Node::Whole(rng.to_bits()), {
        Node::Whole(bits) => Ok(Self::from_bits(bits))
    }
    Fx as Form::Fx, |number| Node::Fx(number), { Node::Fx(number) => Ok(number) }
    Angle as Form::Fx, |angle| Node::Fx(angle.degrees()), {
        Node::Fx(degrees) => Ok(Self::from_degrees(degrees))
    }
    Vec2 as Form::Vec2, |vector| Node::Vec2(vector), { Node::Vec2(vector) => Ok(vector) }
    Tags as Form::Tags, |tags| Node::Tags(tags), {
        Node::Tags(tags) => Ok(tags),
        Node::Flag(all) => Ok(if all { Self::ALL } else { Self::NONE }),
        Node::List(_) => Err(Fault::malformed("tags", NEEDS_NAMED))
    }
    Height as Form::Height,
    |height| height.ends().map_or(Node::Word("any"), |(low, high)| Node::Vec2(Vec2::new(low, high))), {
        Node::Word("any") => Ok(Self::ANY),
        Node::Vec2(ends) => Ok(Self::new(ends.x, ends.y)?)
    }
}

impl Mapped for Stops {
    const FORM: Form = Form::Stops;

    fn to_node(&self) -> Node {
        match *self {
            Self::NONE | Self::ALL => Node::Flag(*self == Self::ALL),
            _ => Node::List(
                ones(self.to_bits().into()).map(|bit| Node::Word(Self::WORDS[bit])).collect(),
            ),
        }
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        let bit = |node: &Node| Self::WORDS.iter().position(|&word| *node == Node::Word(word));
        let stops = match node {
            &Node::Flag(all) => Some(if all { Self::ALL } else { Self::NONE }),
            Node::List(words) => words
                .iter()
                .try_fold(0, |bits, word| Some(bits | 1 << bit(word)?))
                .and_then(Self::from_bits),
            _ => None,
        };
        stops.ok_or_else(Fault::unsuited)
    }
}

impl Mapped for TargetRadius {
    const FORM: Form = Form::Choice(&TARGET_RADIUS);

    fn to_node(&self) -> Node {
        match *self {
            Self::Body => Node::Word("body"),
            Self::Center => Node::Word("center"),
            Self::Fixed(radius) => Node::table([("fixed", Node::Fx(radius))]),
            Self::AtLeast(radius) => Node::table([("at_least", Node::Fx(radius))]),
        }
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        match (node, node.entries()) {
            (Node::Word("body"), _) => Ok(Self::Body),
            (Node::Word("center"), _) => Ok(Self::Center),
            (_, [("fixed", _)]) => node.read("fixed").map(Self::Fixed),
            _ => node.read("at_least").map(Self::AtLeast),
        }
    }
}

impl<T: Word> Mapped for T {
    const FORM: Form = Form::Word(T::NAMES);

    fn to_node(&self) -> Node {
        let known = T::WORDS.iter().find(|word| word.0 == self.number());
        known.map_or(Node::None, |word| Node::Word(word.1))
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        let known = T::WORDS.iter().find(|word| *node == Node::Word(word.1));
        known.and_then(|word| T::of_code(word.0)).ok_or_else(Fault::unsuited)
    }
}

impl<T: Mapped> Mapped for Option<T> {
    const FORM: Form = T::FORM;
    const IS_OPTION: bool = true;

    fn to_node(&self) -> Node {
        self.as_ref().map_or(Node::None, T::to_node)
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        if node.is_none() { Ok(None) } else { T::from_node(node).map(Some) }
    }
}

impl<T: Mapped> Mapped for Vec<T> {
    const FORM: Form = Form::List(&T::FORM);

    fn to_node(&self) -> Node {
        Node::List(self.iter().map(T::to_node).collect())
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        let Node::List(items) = node else { return Err(Fault::unsuited()) };
        items.iter().map(T::from_node).collect()
    }
}

impl<T: Mapped> Mapped for [T; 2] {
    const FORM: Form = Form::Pair(&T::FORM);

    fn to_node(&self) -> Node {
        Node::List(self.iter().map(T::to_node).collect())
    }

    fn from_node(node: &Node) -> Result<Self, Fault> {
        Vec::from_node(node)?.try_into().map_err(|_| Fault::unsuited())
    }
}
