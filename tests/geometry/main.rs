//! The maths and the narrow phase, against independent references.

mod big;
mod exact;
mod normals;
mod numbers;
mod pairs;
mod parry;
mod rims;
mod shapes;
mod symmetry;
mod text;
mod trig;

use test_support::{dice, oracle};
