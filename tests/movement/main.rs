//! Walls and room: each promise of docs/walls.md, on seeded cases.

mod allocation;
mod corners;
mod grid;
mod in_walls;
mod maps;
mod moving_walls;
mod old_crowds;
mod outlines;
mod pairs;
mod room;
mod round_numbers;
mod sliding;
mod symmetry;
mod walls_win;
