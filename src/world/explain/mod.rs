//! Why a query hit or missed each unit.

mod explanation;
mod verdict;

pub use explanation::Explanation;
pub(crate) use verdict::Brief;
pub use verdict::{Funnel, Reason, Stage, Verdict};
