//! Reading a replay.

mod reader;

pub use reader::Reader;
