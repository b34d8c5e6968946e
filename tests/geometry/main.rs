//! The maths and the narrow phase, against independent references.

mod dice;
mod exact;
mod oracle;
mod pairs;
