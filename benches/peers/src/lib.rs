//! Times collision engines on the same seeded scenes, and checks that they find the same hits.

pub mod chart;
pub mod check;
pub mod clock;
pub mod engine;
pub mod game;
pub mod heap;
pub mod plan;
pub mod report;
pub mod run;
pub mod scene;
pub mod solo;
pub mod walk;
