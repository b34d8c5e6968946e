//! The narrow phase, against independent references.

mod exact;
mod normals;
mod pairs;
mod parry;
mod rims;
mod shapes;
mod symmetry;

use test_support::{big, dice, oracle};
