//! What filters tell units apart by: faction, tags, height, and what a wall stops.

use core::fmt;
use core::ops::{BitOr, BitOrAssign};

use crate::error::{Error, check_at_most, check_coordinate};
use crate::math::Fx;

/// One of 64 sides, numbered from 0. Factions are enemies unless the world says they are allied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Faction(u8);

impl Faction {
    /// How many factions there are.
    pub const COUNT: u8 = 64;

    /// No faction: that of a [wall](crate::Unit::with_wall) which names none. Such a unit is no one's
    /// target, and no one's ally. Its number is 255, and in text it is `"none"`.
    pub const NONE: Self = Self(u8::MAX);

    /// The faction with this number, for constants. For a number from data, use `try_from`.
    ///
    /// # Panics
    /// If the number is 64 or more. In a constant, that is a compile error.
    #[track_caller]
    pub const fn new(number: u8) -> Self {
        assert!(number < Self::COUNT, "factions are numbered 0 to 63");
        Self(number)
    }

    /// The number.
    #[inline]
    pub const fn get(self) -> u8 {
        self.0
    }

    /// Zero for [`NONE`](Self::NONE).
    #[inline]
    pub(crate) const fn bit(self) -> u64 {
        1_u64.unbounded_shl(self.0 as u32)
    }

    /// Its group in the spatial indexes. Units without a faction share the last one's.
    #[inline]
    pub(crate) const fn group(self) -> u8 {
        self.0 % Self::COUNT
    }
}

impl TryFrom<u64> for Faction {
    type Error = Error;

    fn try_from(number: u64) -> Result<Self, Error> {
        match u8::try_from(number) {
            Ok(number @ ..Self::COUNT) => Ok(Self(number)),
            _ => Err(Error::TooMany {
                what: "faction",
                count: number,
                limit: u64::from(Self::COUNT) - 1,
            }),
        }
    }
}

impl fmt::Display for Faction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NONE { f.pad("none") } else { fmt::Display::fmt(&self.0, f) }
    }
}

/// A set of up to 64 tags, whose meanings the game chooses. Join sets with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tags(u64);

impl Tags {
    /// No tags.
    pub const NONE: Self = Self(0);
    /// Every tag. As [`through_walls`](crate::Unit::with_through_walls), it passes walls without any too.
    pub const ALL: Self = Self(u64::MAX);

    /// The set of the one tag with this number, for constants.
    ///
    /// # Panics
    /// If the number is 64 or more. In a constant, that is a compile error.
    #[track_caller]
    pub const fn bit(number: u8) -> Self {
        assert!(number < 64, "tags are numbered 0 to 63");
        Self(1 << number)
    }

    /// The set with a tag for each set bit.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// A bit for each tag.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The tags of either set: `|`, for constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// This set without the tags of the other.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether it has all of the other's tags.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether it has any of the other's tags.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Tags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitOrAssign for Tags {
    fn bitor_assign(&mut self, other: Self) {
        *self = self.union(other);
    }
}

/// What a [wall](crate::Unit::with_wall) stops. Join them with `|`: water stops `UNITS`, smoke `SIGHT`,
/// and glass `UNITS | SHOTS`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stops(u8);

impl Stops {
    /// Nothing, like an open door.
    pub const NONE: Self = Self(0);
    /// Units slide along it, and a knockback ends at it.
    pub const UNITS: Self = Self(1);
    /// Projectiles and sweeps end at it, and areas do not reach behind it.
    pub const SHOTS: Self = Self(2);
    /// A nearest query, or a chain's next jump, chooses no unit behind it.
    pub const SIGHT: Self = Self(4);
    /// All three.
    pub const ALL: Self = Self(7);
    /// The words that text has for them, by bit.
    pub const WORDS: [&str; 3] = ["units", "shots", "sight"];

    /// The set with these bits, unless one is unknown: 1 for units, 2 for shots and 4 for sight.
    pub const fn from_bits(bits: u8) -> Option<Self> {
        if bits <= Self::ALL.0 { Some(Self(bits)) } else { None }
    }

    /// See [`from_bits`](Self::from_bits).
    #[inline]
    pub const fn to_bits(self) -> u8 {
        self.0
    }

    /// What either stops: `|`, for constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it stops any of the other's.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Stops {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

/// What a builder remembers of the calls so far. It is no part of the value, so any two are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Memo<T>(pub(crate) T);

impl<T> PartialEq for Memo<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Memo<T> {}

/// A closed interval of height. Geometry is planar; height only filters, as for ground and air.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Height {
    pub(crate) low: Fx,
    pub(crate) high: Fx,
}

impl Height {
    /// Every height: the default.
    pub const ANY: Self = Self { low: Fx::MIN, high: Fx::MAX };

    /// From `low` to `high`, with both included.
    ///
    /// # Errors
    /// If `low` is above `high`, or either is out of range.
    pub fn new(low: Fx, high: Fx) -> Result<Self, Error> {
        check_coordinate("height", low)?;
        check_coordinate("height", high)?;
        check_at_most(("height", low), ("its upper end", high))?;
        Ok(Self { low, high })
    }

    /// The low and the high end, or `None` for [`Height::ANY`].
    pub fn ends(self) -> Option<(Fx, Fx)> {
        (self != Self::ANY).then_some((self.low, self.high))
    }

    /// Whether the two share a height.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }
}

impl Default for Height {
    fn default() -> Self {
        Self::ANY
    }
}
