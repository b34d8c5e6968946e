//! Crowds: the scenes and the promises of docs/crowds.md.

mod allocation;
mod armies;
mod field;
mod meetings;
mod orders;
mod promises;
