//! The other objects that calls take.

use hitlock::replay::{self, Level};
use hitlock::{
    Angle, Fx, GameFields, GameValue, Query, Rules, Shape, TaskId, Unit, UnitChange, UnitId, Vec2,
};

use super::{Bytes, In, TagNames, Value, readers, records};
use crate::fault::{BAD_ARGUMENT, Fault, Result, SHORT_BUFFER};

records! {
    /// What a world is made with.
    Settings {
        /// Pins a version of the rules, for a game that has shipped. By default the newest.
        rules: Option<Rules>,
        /// Up to 64 names. The first is bit 0, and so on.
        tags: Option<TagNames>,
        /// The largest gap that is a hit. By default 2^-20.
        tolerance: Option<Fx>,
        /// A hint for the index. It changes no result.
        cell_size: Option<Fx>,
        /// The map's least and greatest corner. No motion takes a unit's position out of it.
        bounds: Option<[Vec2; 2]>,
    }
    /// A position and a facing.
    Pose {
        position: Option<Vec2>,
        facing: Option<Angle>,
    }
    /// A shape at a pose.
    Placed [pose: Pose] {
        shape: Shape,
    }
    /// How two shapes move against each other.
    PairSweep {
        /// The shape's, in the world's axes.
        motion: Vec2,
        body_motion: Option<Vec2>,
        skip_separating: Option<bool>,
    }
    /// A body to move among walls, which need not be in the world. It has the keys of a unit.
    Walker [keys: UnitChange] {
        /// The unit that it stands for, which does not block it.
        ignoring: Option<UnitId>,
    }
    /// One query, asked once for each entry of the lists that are given.
    Batch {
        query: Query,
        casters: Option<Vec<UnitId>>,
        offsets: Option<Vectors>,
        rotations: Option<Vec<Angle>>,
        aims: Option<Vectors>,
    }
    /// What to work out besides the ids of the hits.
    Details {
        distances: Option<bool>,
        edge_distances: Option<bool>,
        /// For sweeps: times, points and normals.
        contacts: Option<bool>,
        /// For sweeps: the wall that ended each.
        blockers: Option<bool>,
    }
    /// How a snapshot's bytes are read.
    LoadOptions {
        /// The game's own version, which must be the one that it was saved with. By default 0.
        content: Option<u64>,
        /// The names of the tags, which the bytes lack, for a `Sim` that is made of it.
        tags: Option<TagNames>,
    }
    /// What a recorder stores.
    RecordOptions {
        /// By default `"keyframes"`.
        level: Option<Level>,
        /// The state is stored at each multiple of this tick. By default 100.
        keyframe_ticks: Option<u64>,
        /// The game's own version of its units and abilities.
        content: Option<u64>,
        /// Holds each tick back until it is confirmed, so that it can be played again.
        rollback: Option<bool>,
        /// With rollback, the most ticks that may wait to be confirmed. By default 600.
        backlog_ticks: Option<u64>,
        labels: Option<Labels>,
        /// What the game needs to begin this match again, such as its map and seed.
        game_header: Option<Bytes>,
    }
    /// Names for tools to show.
    Labels {
        units: Option<ById<String>>,
        tasks: Option<ById<String>>,
    }
    /// The game's own state at the end of a tick, so that a desync in it is found too.
    GameState {
        checksum: Option<u64>,
        /// Named values of the whole game.
        game: Option<Fields>,
        /// Named values of each unit.
        units: Option<ById<Fields>>,
    }
}

/// `[x0, y0, x1, y1, ...]`.
pub struct Vectors(pub Vec<Vec2>);

/// A game's named values.
pub struct Fields(Vec<(String, GameValue)>);

readers! {
    Vectors as "Vectors" = |value| match Vec::<Fx>::read(value)?.as_chunks() {
        (pairs, []) => Ok(Self(pairs.iter().map(|&[x, y]| Vec2::new(x, y)).collect())),
        _ => Err(Fault::new(SHORT_BUFFER, "the last x has no y")),
    };
    Fields as "Readonly<Record<string, number | bigint | boolean | string | Vector>>" = |value| {
        let entry = |(key, value)| {
            let key = String::from_utf8_lossy(key).into_owned();
            game_value(value).map_err(|fault| fault.within(&key)).map(|value| (key, value))
        };
        value.entries()?.map(entry).collect::<Result<_>>().map(Self)
    };
}

/// Refuses a list that is given and has another length.
pub fn one_each<T>(name: &str, list: Option<&[T]>, count: usize) -> Result<()> {
    let Some(length) = list.map(<[T]>::len).filter(|&length| length != count) else {
        return Ok(());
    };
    let code = if length < count { SHORT_BUFFER } else { BAD_ARGUMENT };
    Err(Fault::new(code, format_args!("there are {length}, and {count} are needed")).within(name))
}

/// An object whose keys are ids.
pub struct ById<T>(Vec<(u64, T)>);

impl<T: In> In for ById<T> {
    fn ts() -> String {
        format!("Readonly<Record<number, {}>>", T::ts())
    }

    fn read(value: Value<'_>) -> Result<Self> {
        let entry = |(key, value)| {
            let key = String::from_utf8_lossy(key);
            let id = key.parse().map_err(|_| Fault::argument("this key is no id").within(&key))?;
            Ok((id, T::read_as(&key, value)?))
        };
        value.entries()?.map(entry).collect::<Result<_>>().map(Self)
    }
}

/// JavaScript has one kind of number, so a whole one is an integer, and any other an `Fx`.
fn game_value(value: Value<'_>) -> Result<GameValue> {
    Ok(match (value.text(), value.flag(), value.bigint(), value.number()) {
        (Some(text), ..) => text.into(),
        (_, Some(flag), ..) => flag.into(),
        (_, _, Some(whole), _) => GameValue::Int(whole),
        (.., Some(number)) if number.fract() == 0.0 => i64::read(value)?.into(),
        (.., Some(_)) => Fx::read(value)?.into(),
        _ => Vec2::read(value)?.into(),
    })
}

impl GameState {
    pub fn fields(self) -> GameFields {
        let mut all = GameFields::new();
        for (name, value) in self.game.into_iter().flat_map(|fields| fields.0) {
            all.game().set(&name, value);
        }
        for (id, fields) in self.units.into_iter().flat_map(|units| units.0) {
            for (name, value) in fields.0 {
                all.unit(UnitId::new(id)).set(&name, value);
            }
        }
        all
    }
}

impl Labels {
    pub fn build(self) -> replay::Labels {
        let [units, tasks] = [self.units, self.tasks].map(|it| it.into_iter().flat_map(|it| it.0));
        let labels =
            units.fold(replay::Labels::new(), |all, (id, name)| all.with_unit(id.into(), name));
        tasks.fold(labels, |all, (id, name)| all.with_task(TaskId::new(id), name))
    }
}

impl RecordOptions {
    pub fn build(self, tag_names: &[String]) -> replay::Options {
        let tags = (0..).zip(tag_names).filter(|(_, name)| !name.is_empty());
        let labels = self.labels.map(Labels::build).unwrap_or_default();
        let options = replay::Options::new()
            .with_level(self.level.unwrap_or_default())
            .with_content(self.content.unwrap_or_default())
            .with_rollback(self.rollback.unwrap_or_default())
            .with_labels(tags.fold(labels, |labels, (bit, name)| labels.with_tag(bit, name)))
            .with_game_header(self.game_header.map(|bytes| bytes.0).unwrap_or_default());
        let options =
            self.backlog_ticks.into_iter().fold(options, replay::Options::with_backlog_ticks);
        self.keyframe_ticks.into_iter().fold(options, replay::Options::with_keyframe_ticks)
    }
}

impl Settings {
    pub fn build(&self) -> hitlock::Settings {
        use hitlock::Settings as Own;
        let settings = self.rules.into_iter().fold(Own::new(), Own::with_rules);
        let settings = self.tolerance.into_iter().fold(settings, Own::with_tolerance);
        let settings = self.cell_size.into_iter().fold(settings, Own::with_cell_size);
        self.bounds.into_iter().fold(settings, |it, [min, max]| it.with_bounds(min, max))
    }
}

impl Pose {
    pub fn build(&self) -> hitlock::Pose {
        hitlock::Pose::new(self.position.unwrap_or_default(), self.facing.unwrap_or_default())
    }
}

impl Walker {
    pub fn build(self) -> Result<hitlock::Walker> {
        let unit = self.keys.applied_to(Unit::point());
        let walker = hitlock::Walker::new(unit.shape(), unit.blocked_by())?.at(unit.position());
        let walker = walker
            .with_facing(unit.facing())
            .with_height(unit.height())
            .with_through_walls(unit.through_walls());
        Ok(self.ignoring.into_iter().fold(walker, hitlock::Walker::ignoring))
    }
}

impl Batch {
    pub fn queries(self) -> Result<impl Iterator<Item = Query>> {
        let Self { query, casters, offsets, rotations, aims } = self;
        let (offsets, aims) = (offsets.map(|it| it.0), aims.map(|it| it.0));
        let count = (casters.as_ref().map(Vec::len).or(offsets.as_ref().map(Vec::len)))
            .or(rotations.as_ref().map(Vec::len).or(aims.as_ref().map(Vec::len)))
            .ok_or_else(|| Fault::argument("give `casters`, `offsets`, `rotations` or `aims`"))?;
        one_each("offsets", offsets.as_deref(), count)?;
        one_each("rotations", rotations.as_deref(), count)?;
        one_each("aims", aims.as_deref(), count)?;
        // In the world's space, an offset would be added to the query's own.
        let is_placed =
            offsets.is_some() && query.clone().with_offset(Vec2::ZERO).offset() != Vec2::ZERO;
        let query = if is_placed { query.at(Vec2::ZERO) } else { query };
        Ok((0..count).map(move |index| {
            let query = casters.iter().fold(query.clone(), |it, all| it.cast_by(all[index]));
            let query = offsets.iter().fold(query, |it, all| it.with_offset(all[index]));
            let query = rotations.iter().fold(query, |it, all| it.with_rotation(all[index]));
            aims.iter().fold(query, |it, all| it.aimed_at(all[index]))
        }))
    }
}
