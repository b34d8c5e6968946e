//! What hitlock's test programs and fuzz targets share: random cases, references to judge answers
//! by, and a way to run the command.

pub mod big;
pub mod brute;
pub mod cli;
pub mod crowd;
pub mod dice;
pub mod handler;
pub mod heap;
pub mod oracle;
pub mod random;
pub mod seen;
pub mod tasks;
pub mod walls;
