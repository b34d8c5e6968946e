//! Walls, room and crowds: each promise of docs/walls.md, on seeded cases.

mod allocation;
mod corners;
mod crowds;
mod grid;
mod maps;
mod pairs;
mod room;
mod sliding;
mod symmetry;
mod walls_win;
