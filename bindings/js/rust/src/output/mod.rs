//! Rust's values, written for JavaScript.

mod definition;
pub mod results;

use std::cell::RefCell;

pub use definition::{Definition, Named};
use hitlock::replay::{ErrorKind, Level, Part};
use hitlock::{
    Angle, Blockers, Cause, EndReason, ExitReason, Fx, OnLost, Order, RangeFrom, Reason, Refusal,
    Space, Stage, Tags, Targets, TaskId, UnitId, Vec2,
};

use crate::input::Bytes;
use crate::tape::*;

/// The address of a value, which JavaScript reads before it makes another call.
pub type Reply = usize;

pub fn reply(value: &impl Out, tag_names: &[String]) -> Reply {
    thread_local!(static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
    BYTES.with_borrow_mut(|bytes| {
        bytes.clear();
        value.put(&mut Tape { bytes, tag_names });
        bytes.as_ptr().addr()
    })
}

/// What can be a result.
pub trait Out {
    fn ts() -> String;
    fn put(&self, tape: &mut Tape<'_>);
}

pub struct Tape<'a> {
    bytes: &'a mut Vec<u8>,
    tag_names: &'a [String],
}

impl Tape<'_> {
    #[inline]
    fn eight(&mut self, tag: u8, [a, b, c, d, e, f, g, h]: [u8; 8]) {
        self.bytes.extend_from_slice(&[tag, a, b, c, d, e, f, g, h]);
    }

    fn word(&mut self, tag: u8, word: &'static str) {
        self.eight(tag, (word.as_ptr().addr() as u64 | (word.len() as u64) << 32).to_le_bytes());
    }

    fn sized(&mut self, tag: u8, content: impl FnOnce(&mut Self)) {
        self.bytes.extend_from_slice(&[tag, 0, 0, 0, 0]);
        let start = self.bytes.len();
        content(self);
        let length = (self.bytes.len() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.sized(TEXT, |tape| tape.bytes.extend_from_slice(text.as_bytes()));
    }

    fn list<T: Out>(&mut self, items: impl IntoIterator<Item = T>) {
        self.sized(LIST, |tape| items.into_iter().for_each(|item| item.put(tape)));
    }

    fn column(&mut self, tag: u8, values: impl Iterator<Item = [u8; 8]>) {
        self.sized(tag, |tape| values.for_each(|value| tape.bytes.extend_from_slice(&value)));
    }

    fn whole(&mut self, number: u64) {
        match number {
            0..=MAX_SAFE => self.eight(NUMBER, (number as f64).to_le_bytes()),
            _ => self.eight(UNSIGNED, number.to_le_bytes()),
        }
    }

    fn tags(&mut self, tags: Tags) {
        let names = self.tag_names;
        self.list((0..64).filter(|bit| tags.to_bits() >> bit & 1 == 1).map(|bit| {
            names.get(bit).filter(|it| !it.is_empty()).cloned().unwrap_or_else(|| format!("#{bit}"))
        }));
    }
}

pub struct TagsOrAll(pub Tags);
/// Always a `bigint`, as a checksum is.
pub struct Big(pub u64);
/// A `Float64Array` of whole numbers.
pub struct Wholes<'a>(pub &'a [u64]);
/// A `Float64Array` of fixed-point numbers.
pub struct Reals<'a>(pub &'a [Fx]);

macro_rules! scalars {
    ($($type:ty as $ts:literal = |$it:ident, $tape:ident| $put:expr;)*) => {$(
        impl Out for $type {
            fn ts() -> String {
                $ts.into()
            }

            #[inline]
            fn put(&self, $tape: &mut Tape<'_>) {
                let $it = self;
                $put
            }
        }
    )*};
}

scalars! {
    () as "void" = |_it, tape| tape.bytes.push(NONE);
    bool as "boolean" = |it, tape| tape.bytes.push(if *it { TRUE } else { FALSE });
    u32 as "number" = |it, tape| tape.whole((*it).into());
    u64 as "number" = |it, tape| tape.whole(*it);
    usize as "number" = |it, tape| tape.whole(*it as u64);
    i32 as "number" = |it, tape| tape.eight(NUMBER, f64::from(*it).to_le_bytes());
    f64 as "number" = |it, tape| tape.eight(NUMBER, it.to_le_bytes());
    Big as "bigint" = |it, tape| tape.eight(UNSIGNED, it.0.to_le_bytes());
    UnitId as "Id" = |it, tape| tape.whole(it.get());
    TaskId as "Id" = |it, tape| tape.whole(it.get());
    Fx as "Real" = |it, tape| tape.eight(FX, it.to_bits().to_le_bytes());
    Angle as "Real" = |it, tape| it.degrees().put(tape);
    Vec2 as "Vec2" = |it, tape| {
        tape.eight(VECTOR, it.x.to_bits().to_le_bytes());
        tape.bytes.extend_from_slice(&it.y.to_bits().to_le_bytes())
    };
    Tags as "string[]" = |it, tape| tape.tags(*it);
    TagsOrAll as "string[] | true" = |it, tape| if it.0 == Tags::ALL { true.put(tape) } else { tape.tags(it.0) };
    String as "string" = |it, tape| tape.text(it);
    &'static str as "string" = |it, tape| tape.word(WORD, it);
    Bytes as "Uint8Array<ArrayBuffer>" = |it, tape| tape.sized(BYTES, |tape| tape.bytes.extend(&it.0));
    Wholes<'_> as "Float64Array" = |it, tape| {
        tape.column(NUMBERS, it.0.iter().map(|&whole| (whole as f64).to_le_bytes()))
    };
    Reals<'_> as "Reals" = |it, tape| tape.column(FXS, it.0.iter().map(|fx| fx.to_bits().to_le_bytes()));
}

macro_rules! words {
    ($($type:ident),*) => {
        $(impl Out for $type {
            fn ts() -> String {
                stringify!($type).into()
            }

            fn put(&self, tape: &mut Tape<'_>) {
                tape.word(WORD, self.as_str());
            }
        })*

        /// Each enum's name and words.
        pub fn words() -> Vec<(&'static str, Vec<&'static str>)> {
            vec![$((stringify!($type), $type::ALL.iter().map(|word| word.as_str()).collect())),*]
        }
    };
}

words! {
    Space, Order, Targets, RangeFrom, OnLost, Blockers, Stage, Reason, EndReason, ExitReason, Refusal,
    Cause, Level, ErrorKind, Part
}

impl<T: Out> Out for &T {
    fn ts() -> String {
        T::ts()
    }

    fn put(&self, tape: &mut Tape<'_>) {
        T::put(self, tape);
    }
}

impl<T: Out> Out for Option<T> {
    fn ts() -> String {
        format!("{} | null", T::ts())
    }

    #[inline]
    fn put(&self, tape: &mut Tape<'_>) {
        match self {
            Some(value) => value.put(tape),
            None => tape.bytes.push(NONE),
        }
    }
}

impl<T: Out> Out for &[T] {
    fn ts() -> String {
        let item = T::ts();
        if item.contains('|') { format!("({item})[]") } else { item + "[]" }
    }

    fn put(&self, tape: &mut Tape<'_>) {
        tape.list(*self);
    }
}

impl<T: Out> Out for Vec<T> {
    fn ts() -> String {
        <&[T]>::ts()
    }

    fn put(&self, tape: &mut Tape<'_>) {
        tape.list(self);
    }
}

impl<T: Out> Out for [T; 2] {
    fn ts() -> String {
        format!("[{0}, {0}]", T::ts())
    }

    fn put(&self, tape: &mut Tape<'_>) {
        tape.list(self);
    }
}

/// An object with keys of the game's own.
pub struct ByName<T>(pub Vec<(String, T)>);

impl<T: Out> Out for ByName<T> {
    fn ts() -> String {
        format!("Record<string, {}>", T::ts())
    }

    fn put(&self, tape: &mut Tape<'_>) {
        tape.sized(TABLE, |tape| {
            for (name, value) in &self.0 {
                tape.text(name);
                value.put(tape);
            }
        });
    }
}
