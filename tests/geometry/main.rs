//! The maths and the narrow phase, against independent references.

mod big;
mod dice;
mod exact;
mod normals;
mod numbers;
mod oracle;
mod pairs;
mod parry;
mod rims;
mod shapes;
mod symmetry;
mod text;
mod trig;
