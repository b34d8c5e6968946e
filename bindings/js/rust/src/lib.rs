//! The WebAssembly half of the JavaScript package.
//!
//! Arguments and results cross as [bytes](tape), so a call costs one crossing however much it
//! carries. The tables in `input`, `output` and `calls` read and write those bytes, and also
//! write their own [TypeScript](typescript), which the example `types` prints.
#![forbid(unsafe_code)]

mod calls;
mod exports;
mod fault;
mod handler;
mod input;
mod output;
mod tape;
pub mod typescript;
