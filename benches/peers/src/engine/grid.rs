//! The plain grid that a studio would write for `battle`: circles only, on a map of known size,
//! rebuilt every tick by a counting sort, with one layer per faction and each row contiguous.

use std::slice;

use super::Engine;
use super::single::{self, Contact, Vec2, circles_touch, time_of_entry, vec2};
use crate::scene::{Area, Body, Kind, Spread, Unit};

const CELL: f32 = 4.0;

#[derive(Clone, Copy, Default)]
struct Entry {
    position: Vec2,
    radius: f32,
    id: u32,
}

/// The cells, and the units sorted into them.
struct Cells {
    corner: Vec2,
    side: usize,
    /// Where each cell begins in `entries`, by faction, row and column, and then the end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Cells {
    /// The column and row. The outermost cells take whatever lies beyond them.
    fn locate(&self, point: Vec2) -> [usize; 2] {
        let scaled = (point - self.corner) / CELL;
        [scaled.x, scaled.y].map(|along| (along as u32 as usize).min(self.side - 1))
    }

    fn row_start(&self, faction: usize, row: usize) -> usize {
        (faction * self.side + row) * self.side
    }

    /// Visits a faction's entries in the cells from `low` to `high`.
    fn scan(&self, faction: usize, low: Vec2, high: Vec2, mut visit: impl FnMut(&Entry)) {
        let ([left, bottom], [right, top]) = (self.locate(low), self.locate(high));
        for row in bottom..top + 1 {
            let base = self.row_start(faction, row);
            let run = self.starts[base + left] as usize..self.starts[base + right + 1] as usize;
            self.entries[run].iter().for_each(&mut visit);
        }
    }
}

pub struct Grid {
    units: Vec<Entry>,
    factions: Vec<u8>,
    largest_radius: f32,
    cells: Cells,
    cell_of: Vec<u32>,
    hits: Vec<u32>,
}

impl Grid {
    fn sort(&mut self) {
        let cells = &mut self.cells;
        cells.starts.fill(0);
        for ((unit, &faction), cell) in self.units.iter().zip(&self.factions).zip(&mut self.cell_of)
        {
            let [column, row] = cells.locate(unit.position);
            *cell = (cells.row_start(faction.into(), row) + column) as u32;
            cells.starts[*cell as usize] += 1;
        }
        let mut end = 0;
        for start in &mut cells.starts {
            end += *start;
            *start = end;
        }
        // Filling each cell from its end leaves its counter at its start.
        for (unit, &cell) in self.units.iter().zip(&self.cell_of) {
            let start = &mut cells.starts[cell as usize];
            *start -= 1;
            cells.entries[*start as usize] = *unit;
        }
    }

    fn closest_within(&self, query: &single::Nearest, range: f32) -> Option<u32> {
        let reach = range + self.largest_radius;
        let (low, high) = (query.origin - reach, query.origin + reach);
        let (mut least, mut closest) = (range, u32::MAX);
        self.cells.scan(query.enemy, low, high, |entry| {
            let gap = entry.position.distance(query.origin) - entry.radius;
            if gap < least {
                (least, closest) = (gap, entry.id);
            }
        });
        (closest != u32::MAX).then_some(closest)
    }
}

pub struct Radius(f32);

impl From<Area> for Radius {
    fn from(area: Area) -> Self {
        match area {
            Area::Circle { radius } => Self(radius as f32),
            _ => unreachable!("the grid's scenes cast only circles"),
        }
    }
}

fn entry((unit, id): (&Unit, u32)) -> Entry {
    let Body::Circle { radius } = unit.body else {
        unreachable!("the grid's scenes hold only circles");
    };
    Entry { position: vec2(unit.position), radius: radius as f32, id }
}

impl Engine for Grid {
    const NAME: &str = "f32-grid";
    const SPREAD: Spread = Spread::Folded;
    const SCENES: &[Kind] = &[Kind::Battle, Kind::Battle100k];

    type Move = single::Move;
    type Overlap = single::Overlap<Radius>;
    type Sweep = single::Sweep;
    type Nearest = single::Nearest;
    type Contact = Contact;

    fn new(units: &[Unit]) -> Self {
        let entries: Vec<_> = units.iter().zip(0..).map(entry).collect();
        let most = |of: fn(&Entry) -> f32| entries.iter().map(of).fold(0.0, f32::max);
        let reach = most(|entry| entry.position.abs().max_element());
        let side = (2.0 * reach / CELL) as usize + 1;
        let mut grid = Self {
            factions: units.iter().map(|unit| unit.faction).collect(),
            largest_radius: most(|entry| entry.radius),
            cells: Cells {
                corner: Vec2::splat(-reach),
                side,
                starts: vec![0; 2 * side * side + 1],
                entries: entries.clone(),
            },
            cell_of: vec![0; units.len()],
            units: entries,
            hits: Vec::new(),
        };
        grid.sort();
        grid
    }

    fn update(&mut self, moves: &[Self::Move]) {
        for step in moves {
            self.units[step.id as usize].position = step.to;
        }
        self.sort();
    }

    fn move_one(&mut self, step: &Self::Move) {
        self.update(slice::from_ref(step));
    }

    fn overlap(&mut self, query: &Self::Overlap) -> impl Iterator<Item = u32> {
        let Radius(radius) = query.area;
        let reach = radius + self.largest_radius;
        let (low, high) = (query.origin - reach, query.origin + reach);
        self.hits.clear();
        self.cells.scan(query.enemy, low, high, |entry| {
            if circles_touch(entry.position - query.origin, radius + entry.radius) {
                self.hits.push(entry.id);
            }
        });
        self.hits.sort_unstable();
        self.hits.iter().copied()
    }

    fn sweep(&mut self, query: &Self::Sweep) -> Option<Contact> {
        let (origin, motion) = (query.origin, query.motion(Vec2::from_angle));
        let (end, reach) = (origin + motion, query.radius + self.largest_radius);
        let (low, high) = (origin.min(end) - reach, origin.max(end) + reach);
        let (mut time, mut first) = (1.0, None);
        self.cells.scan(query.enemy, low, high, |entry| {
            let radii = query.radius + entry.radius;
            if let Some(at) = time_of_entry(origin - entry.position, motion, radii)
                && at <= time
            {
                (time, first) = (at, Some(*entry));
            }
        });
        let mover = origin + motion * time;
        first.map(|hit| Contact::on_circle(hit.id, time, hit.position, hit.radius, mover))
    }

    fn nearest(&mut self, query: &Self::Nearest) -> Option<u32> {
        // The nine cells around a unit nearly always hold its answer.
        self.closest_within(query, query.range.min(CELL - self.largest_radius))
            .or_else(|| self.closest_within(query, query.range))
    }

    fn time(contact: &Contact) -> f64 {
        contact.time.into()
    }
}
