//! Angles, in degrees.

use core::fmt;
use core::hint::select_unpredictable as select;

use super::{Fx, Vec2, trig};

const EIGHTH: i64 = 45 << 32;
const QUARTER: i64 = 2 * EIGHTH;
const HALF: i64 = 4 * EIGHTH;
const TURN: i64 = 8 * EIGHTH;

/// A direction or a turn: degrees, counter-clockwise from +x, kept above -180 and up to 180.
///
/// Sine, cosine and arctangent are within one ULP of the truth, exact at multiples of 90 degrees,
/// and exactly symmetric under mirrors and quarter turns.
///
/// ```
/// use hitlock::{Angle, fx};
///
/// assert_eq!(Angle::from_degrees(fx!(30)).sin_cos().0, fx!(0.5));
/// assert_eq!(Angle::atan2(fx!(-1), fx!(1)).degrees(), fx!(-45));
/// assert_eq!(Angle::from_degrees(fx!(270)).degrees(), fx!(-90));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Angle(Fx);

impl Angle {
    /// Along +x.
    pub const ZERO: Self = Self(Fx::ZERO);

    /// The angle of any number of degrees. Whole turns are dropped, exactly.
    #[inline]
    pub const fn from_degrees(degrees: Fx) -> Self {
        let bits = degrees.to_bits();
        if bits > -HALF && bits <= HALF {
            return Self(degrees);
        }
        let bits = bits.rem_euclid(TURN);
        Self(Fx::from_bits(if bits > HALF { bits - TURN } else { bits }))
    }

    /// The degrees: above -180 and up to 180.
    #[inline]
    pub const fn degrees(self) -> Fx {
        self.0
    }

    /// The sine and the cosine.
    pub fn sin_cos(self) -> (Fx, Fx) {
        let Vec2 { x, y } = self.direction();
        (y, x)
    }

    /// The unit vector (cosine, sine).
    pub fn direction(self) -> Vec2 {
        let bits = self.0.to_bits();
        let behind = bits.abs() > QUARTER;
        let acute = bits.abs().min(HALF - bits.abs());
        let (sin, cos) = trig::sin_cos(acute.min(QUARTER - acute));
        // On the diagonal, both are the cosine.
        let (x, y) = (select(acute <= EIGHTH, cos, sin), select(acute < EIGHTH, sin, cos));
        Vec2::from_bits(select(behind, -x, x), select(bits < 0, -y, y))
    }

    /// The direction of the vector (x, y). Zero for (0, 0).
    pub fn atan2(y: Fx, x: Fx) -> Self {
        let (across, along) = (y.to_bits().unsigned_abs(), x.to_bits().unsigned_abs());
        let acute = if across <= along {
            trig::atan(across, along)
        } else {
            QUARTER - trig::atan(along, across)
        };
        let upper = if x < Fx::ZERO { HALF - acute } else { acute };
        Self::from_degrees(Fx::from_bits(if y < Fx::ZERO { -upper } else { upper }))
    }

    /// The angle from -90 to 90 degrees that has this sine, within one ULP. A sine beyond ±1, as
    /// rounding can leave, counts as ±1.
    pub fn asin(sine: Fx) -> Self {
        let sine = sine.clamp(-Fx::ONE, Fx::ONE);
        // Both in units of 2^-62, so that the root's rounding does not show.
        let cosine = (((1 << 64) - sine.wide_square()) << 60).isqrt();
        Self::atan2(Fx::from_wide(sine.wide() << 30), Fx::from_wide(cosine))
    }

    /// The angle from 0 to 180 degrees that has this cosine, within one ULP. A cosine beyond ±1, as
    /// the dot product of two rounded unit vectors can be, counts as ±1.
    pub fn acos(cosine: Fx) -> Self {
        Self(Fx::from_bits(QUARTER)) - Self::asin(cosine)
    }

    /// [`asin`](Self::asin), or `None` beyond ±1.
    pub fn checked_asin(sine: Fx) -> Option<Self> {
        (-Fx::ONE..=Fx::ONE).contains(&sine).then(|| Self::asin(sine))
    }

    /// [`acos`](Self::acos), or `None` beyond ±1.
    pub fn checked_acos(cosine: Fx) -> Option<Self> {
        (-Fx::ONE..=Fx::ONE).contains(&cosine).then(|| Self::acos(cosine))
    }

    /// The size of the turn, from 0 to 180 degrees. `(a - b).abs()` is the angle between two.
    #[must_use]
    #[inline]
    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub(super) fn from_wide(degrees: i128) -> Self {
        Self::from_degrees(Fx::from_wide(degrees % i128::from(TURN)))
    }
}

/// Prints the degrees and a degree sign.
impl fmt::Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)?;
        f.write_str("°")
    }
}

impl fmt::Debug for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
