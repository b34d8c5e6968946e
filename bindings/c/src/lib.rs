//! hitlock as a C library. bindings/js/tools/generate makes the header and most of C# from this source,
//! so its doc comments speak to their readers.
//!
//! # Safety
//! Every exported function has one contract: a pointer that is not null leads to as many values as
//! its count says (one, without a count), and text ends in a zero byte. All else is checked.
//! Handles are numbers, and are never dereferenced.
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)] // the contract above

#[cfg(panic = "abort")]
compile_error!("the C library turns panics into errors, so it must be built with panic = unwind");

#[macro_use]
mod declare;
#[macro_use]
mod export;

pub mod api;
pub mod defs;
pub mod handler;
mod handles;
mod pointers;
pub mod results;
pub mod status;
pub mod values;
pub mod words;
