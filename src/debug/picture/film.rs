//! Many ticks as an animated SVG file, which plays wherever a browser shows a picture.

use std::collections::{BTreeMap, HashMap};

use super::film_svg::FilmSvg;
use super::path::{Figure, Path, Point};
use super::style::{self, PALETTE, Style};
use super::{Rect, around, look_of, union};
use crate::debug::Moment;
use crate::debug::prelude::*;
use crate::{
    Angle, EndReason, Event, Faction, PlacedShape, Pose, Query, Shape, TaskId, Unit, UnitId, Vec2,
    World,
};

/// A blow or a burst is over in an instant, and is shown for so many ticks.
const LINGER_TICKS: f64 = 4.0;
/// It holds so many places of units and tasks, which is about 50 MB.
const MOST_PLACES: usize = 2_000_000;
const FACTIONS: [&str; 6] = ["#4fe0c0", "#ff9d5c", "#b99cff", "#f2de6b", "#ff8fc7", "#5cb8ff"];

/// A match as an animated picture: its walls, its living units in their factions' colours, and
/// its tasks. All outlines and places are the engine's.
#[derive(Clone, Debug, Default)]
pub struct Film {
    /// Each outline and pen once.
    pub(super) sprites: Vec<(Path, Style)>,
    known: HashMap<(Shape, Angle, Kind), usize>,
    pub(super) tracks: Vec<Track>,
    /// The latest track of each.
    units: BTreeMap<UnitId, usize>,
    tasks: BTreeMap<TaskId, usize>,
    pub(super) ticks: f64,
    places: usize,
    pub(super) bounds: Option<Rect>,
}

/// From the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Kind {
    /// By the bits of what it stops.
    Wall(u8),
    Area(Option<Faction>),
    Unit(Faction),
    Shot(Option<Faction>),
}

/// A unit or a task for as long as it looks the same, and does not jump.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub(super) kind: Kind,
    pub(super) sprite: usize,
    /// Times, in ticks from the start of the film, and places.
    pub(super) keys: Vec<(f64, Point)>,
    pub(super) until: f64,
}

impl Film {
    /// With no tick yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next tick. Gives false, and adds nothing, once the film is full: that is after two
    /// million places of units and tasks.
    pub fn add(&mut self, moment: &Moment) -> bool {
        if self.places >= MOST_PLACES {
            return false;
        }
        for (id, unit) in moment.after().world().units().filter(|(_, unit)| unit.is_alive()) {
            self.add_unit(id, &unit, moment.start().position(id).unwrap_or(unit.position()));
        }
        moment.tasks().for_each(|id| _ = self.add_task(moment, id));
        self.ticks += 1.0;
        true
    }

    /// A standalone SVG file that plays it over and over. Where nothing can move, as in print, it
    /// shows the middle of the film.
    pub fn to_svg(&self, title: &str, ticks_per_second: u32) -> String {
        FilmSvg::new(self, title, ticks_per_second).to_string()
    }

    fn add_unit(&mut self, id: UnitId, unit: &Unit, start: Vec2) {
        let is_wall = style::of_wall(unit.wall()).is_some() && unit.faction() == Faction::NONE;
        let kind =
            if is_wall { Kind::Wall(unit.wall().to_bits()) } else { Kind::Unit(unit.faction()) };
        let way = [(0.0, start), (1.0, unit.position())];
        let track =
            self.follow(self.units.get(&id).copied(), (&unit.shape(), unit.facing(), kind), &way);
        self.units.insert(id, track);
        let body = unit.shape().place_body(unit.pose()).ok().map(|body| super::rect(body.bounds()));
        let body = body.unwrap_or(around(unit.position().to_f64(), 0.0));
        self.bounds = Some(self.bounds.map_or(body, |bounds| union(bounds, body)));
    }

    fn add_task(&mut self, moment: &Moment, id: TaskId) -> Option<()> {
        let (task, first_tick) = (moment.task(id)?, moment.first_tick_of(id)?);
        let caster = |world: &World| task.query().caster().and_then(|caster| world.unit(caster));
        let pose_in =
            |world| task.query().stance().pose_from(caster(world).map(|unit| unit.pose()));
        let faction =
            task.query().filter().faction().or(caster(moment.start()).map(|it| it.faction()));
        let own = moment.events().iter().filter(|event| event.task() == Some(id));
        let ended = own.clone().find_map(|event| match *event {
            Event::End { time, position, reason, .. } => Some((time.to_f64(), position, reason)),
            _ => None,
        });
        let (start, flies) = (pose_in(moment.start()), task.velocity().is_some());
        let pose = moment.after().task_shape(id).map(|shape| shape.pose());
        let pose =
            pose.unwrap_or_else(|| if flies { start } else { pose_in(moment.after().world()) });
        let end = ended.and_then(|(time, position, _)| Some((time, position?)));
        let bounces = own.filter(|it| matches!(it, Event::Bounce(_))).filter_map(Event::contact);
        let way: Vec<_> = [(0.0, start.position())]
            .into_iter()
            .chain(bounces.map(|it| (it.time().to_f64(), it.point())))
            .chain([end.unwrap_or((1.0, pose.position()))])
            .collect();
        let kind = if flies { Kind::Shot(faction) } else { Kind::Area(faction) };
        let shape = task.shape_at(moment.tick() - first_tick);
        let track = self.follow(self.tasks.get(&id).copied(), (&shape, pose.facing(), kind), &way);
        self.tasks.insert(id, track);
        let (_, position, reason) = ended?;
        self.tracks[track].until += if flies { 0.0 } else { LINGER_TICKS };
        let goes_off = matches!(
            reason,
            EndReason::MaxHits | EndReason::Blocked | EndReason::Range | EndReason::Arrived
        );
        let burst = task.burst().and_then(Query::shape).filter(|_| goes_off)?;
        let at = (way[way.len() - 1].0, position.unwrap_or(pose.position()));
        let track = self.follow(None, (burst, pose.facing(), Kind::Area(faction)), &[at]);
        self.tracks[track].until += 2.0 * LINGER_TICKS;
        Some(())
    }

    /// Adds a way in this tick to the last track, or to a new one if it does not fit. Gives that track.
    fn follow(
        &mut self,
        last: Option<usize>,
        look: (&Shape, Angle, Kind),
        way: &[(f64, Vec2)],
    ) -> usize {
        let (sprite, now) = (self.sprite(look), self.ticks);
        let mut way = way.iter().map(|&(time, at)| (now + time, at.to_f64())).peekable();
        let goes_on = |&last: &usize| {
            let track = &self.tracks[last];
            track.sprite == sprite && track.keys.last() == way.peek()
        };
        let place = last.filter(goes_on).unwrap_or_else(|| {
            self.tracks.push(Track {
                kind: look.2,
                sprite,
                keys: Vec::from_iter(way.peek().copied()),
                until: now,
            });
            self.tracks.len() - 1
        });
        let track = &mut self.tracks[place];
        self.places += way.len();
        track.keys.extend(way.skip(1));
        track.until = track.keys[track.keys.len() - 1].0;
        place
    }

    fn sprite(&mut self, (shape, facing, kind): (&Shape, Angle, Kind)) -> usize {
        let (known, facing) = look_of(shape.clone(), facing);
        *self.known.entry((known, facing, kind)).or_insert_with(|| {
            let outline =
                Figure::from(PlacedShape::new(shape, Pose::new(Vec2::ZERO, facing)).outline());
            self.sprites.push((outline.path(), kind.pen()));
            self.sprites.len() - 1
        })
    }
}

impl Kind {
    fn pen(self) -> Style {
        let of = |faction: Option<Faction>, width, fill| {
            let colour = faction
                .map_or(PALETTE.shape, |it| FACTIONS[usize::from(it.get()) % FACTIONS.len()]);
            Style { width, fill, ..Style::of(colour) }
        };
        match self {
            Self::Wall(bits) => {
                crate::Stops::from_bits(bits).and_then(style::of_wall).unwrap_or(of(None, 1.0, 0.0))
            }
            Self::Area(faction) => Style { opacity: 0.7, ..of(faction, 0.8, 0.3) },
            Self::Unit(faction) => of(Some(faction), 1.2, 0.6),
            Self::Shot(faction) => Style { colour: PALETTE.text, ..of(faction, 1.5, 1.0) },
        }
    }
}
