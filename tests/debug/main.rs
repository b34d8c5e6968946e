//! The debugger's library: timelines, edited ticks, pictures and small scenes.
#![cfg(feature = "debug")]

mod abilities;
mod funnels;
mod growth;
mod inquests;
mod looks;
mod melee;
mod repro;
mod what_ifs;
