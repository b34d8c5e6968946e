//! Reading a replay.

mod reader;
mod seek;

pub use reader::Reader;
pub use seek::Bookmark;
