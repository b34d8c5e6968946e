//! The maths, against big integers and other independent references.

mod arithmetic;
mod draws;
mod intercept;
mod numbers;
mod powers;
mod steering;
mod text;
mod trig;

use test_support::{big, dice};
