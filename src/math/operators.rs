//! The operators of `Fx`, `Vec2` and `Angle`. Each has its assigning form, and a whole number
//! scales as the same `Fx` does.

use core::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use super::round::{div_round, shift_round};
use super::{Angle, Fx, Vec2};

macro_rules! operators {
    ($operator:ident::$method:ident, $assigning:ident::$assign:ident; $(
        $(#[$doc:meta])* |$a:ident: $left:ty, $b:ident: $right:ty| $result:expr;
    )*) => {$(
        $(#[$doc])*
        impl $operator<$right> for $left {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn $method(self, $b: $right) -> Self {
                let $a = self;
                $result
            }
        }

        impl $assigning<$right> for $left {
            #[inline]
            #[track_caller]
            fn $assign(&mut self, $b: $right) {
                *self = (*self).$method($b);
            }
        }
    )*};
}

operators! { Add::add, AddAssign::add_assign;
    |a: Fx, b: Fx| a.checked_add(b).expect("Fx overflow");
    |a: Vec2, b: Vec2| Vec2::new(a.x + b.x, a.y + b.y);
    |a: Angle, b: Angle| Angle::from_degrees(a.degrees() + b.degrees());
}

operators! { Sub::sub, SubAssign::sub_assign;
    |a: Fx, b: Fx| a.checked_sub(b).expect("Fx overflow");
    |a: Vec2, b: Vec2| Vec2::new(a.x - b.x, a.y - b.y);
    |a: Angle, b: Angle| Angle::from_degrees(a.degrees() - b.degrees());
}

operators! { Mul::mul, MulAssign::mul_assign;
    |a: Fx, b: Fx| a.checked_mul(b).expect("Fx overflow");
    |a: Vec2, b: Fx| Vec2::new(a.x * b, a.y * b);
    /// Scales the [degrees](Angle::degrees), so half of 270°, which is kept as -90°, is -45°. Whole turns
    /// are dropped from the rounded product, of 40 + 63 bits, so it never overflows.
    |a: Angle, b: Fx| Angle::from_wide(shift_round(a.degrees().wide() * b.wide(), 32));
    |a: Fx, b: i32| a.mul_int(b);
    |a: Vec2, b: i32| Vec2::new(a.x * b, a.y * b);
    |a: Angle, b: i32| a * Fx::from_int(b);
}

operators! { Div::div, DivAssign::div_assign;
    |a: Fx, b: Fx| a.checked_div(b).expect("Fx overflow or division by zero");
    |a: Vec2, b: Fx| Vec2::new(a.x / b, a.y / b);
    /// Divides the [degrees](Angle::degrees). It panics only on division by zero.
    |a: Angle, b: Fx| {
        assert!(b != Fx::ZERO, "Angle division by zero");
        Angle::from_wide(div_round(a.degrees().wide() << 32, b.wide()))
    };
    |a: Fx, b: i32| a.div_int(b);
    |a: Vec2, b: i32| Vec2::new(a.x / b, a.y / b);
    |a: Angle, b: i32| a / Fx::from_int(b);
}

operators! { Rem::rem, RemAssign::rem_assign;
    |a: Fx, b: Fx| a.checked_rem(b).expect("Fx division by zero");
}

/// The negation, and a whole number from the left.
macro_rules! multiples {
    ($(|$a:ident: $type:ty| $negation:expr;)*) => {$(
        impl Neg for $type {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn neg(self) -> Self {
                let $a = self;
                $negation
            }
        }

        impl Mul<$type> for i32 {
            type Output = $type;

            #[inline]
            #[track_caller]
            fn mul(self, value: $type) -> $type {
                value * self
            }
        }
    )*};
}

multiples! {
    |a: Fx| Fx::ZERO - a;
    |a: Vec2| Vec2::new(-a.x, -a.y);
    |a: Angle| Angle::from_degrees(-a.degrees());
}
