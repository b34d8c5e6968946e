//! Making a task again, with some of its options left out.

use hitlock::{Filter, Query, Shape, Space, Task};

/// Copies one option from the second value to the first.
type Copier<T> = fn(T, &T) -> T;

/// Copies an option that may be unset.
macro_rules! if_set {
    ($getter:ident, $setter:ident) => {
        |new, old| old.$getter().into_iter().fold(new, |new, value| new.$setter(value))
    };
}

const OF_GUIDANCE: usize = 4;

/// Those of guidance come first. Ones that a task of one tick does not use are missing.
const OF_TASK: [Copier<Task>; 12] = [
    if_set!(turn_rate, with_turn_rate),
    |new, old| new.with_target_only(old.is_target_only()),
    if_set!(homing, with_homing),
    |new, old| {
        old.chain().into_iter().fold(new, |new, (jumps, range)| new.with_chain(jumps, range))
    },
    if_set!(interval_ticks, with_interval_ticks),
    if_set!(max_hits, with_max_hits),
    if_set!(range, with_range),
    if_set!(velocity, with_velocity),
    if_set!(duration_ticks, with_duration_ticks),
    |new, old| new.with_blocked_by(old.blocked_by()),
    |new, old| new.with_aura(old.is_aura()),
    |new, old| if new.is_swept() == old.is_swept() { new } else { new.with_swept(old.is_swept()) },
];

const OF_QUERY: [Copier<Query>; 4] = [
    if_set!(limit, with_limit),
    if_set!(caster, cast_by),
    |new, old| new.with_order(old.order()),
    |new, old| new.with_target_radius(old.target_radius()),
];

const OF_FILTER: [Copier<Filter>; 8] = [
    if_set!(targets, with_targets),
    if_set!(faction, with_faction),
    |new, old| new.with_required_tags(old.required_tags()),
    |new, old| new.with_excluded_tags(old.excluded_tags()),
    |new, old| new.with_excluded_units(old.excluded_units().iter().copied()),
    |new, old| new.with_include_dead(old.includes_dead()),
    |new, old| new.with_include_invulnerable(old.includes_invulnerable()),
    |new, old| new.with_height(old.height()),
];

/// How many options [`without`] can leave out.
pub const OPTIONS: usize = OF_TASK.len() + OF_QUERY.len() + OF_FILTER.len();

pub fn with_query(task: &Task, query: Query) -> Task {
    copy(&OF_TASK, None, Task::new(query), task)
}

pub fn unguided(task: &Task, query: Query) -> Task {
    copy(&OF_TASK[OF_GUIDANCE..], None, Task::new(query), task)
}

pub fn without(task: &Task, option: usize) -> Task {
    let (old, of_query) = (task.query(), option.checked_sub(OF_TASK.len()));
    let of_filter = option.checked_sub(OF_TASK.len() + OF_QUERY.len());
    let query = Query::overlap(old.shape().cloned().unwrap_or(Shape::point()))
        .with_offset(old.offset())
        .with_rotation(old.rotation())
        .with_filter(copy(&OF_FILTER, of_filter, Filter::new(), old.filter()));
    let query = if old.space() == Space::World { query.with_space(Space::World) } else { query };
    copy(&OF_TASK, Some(option), Task::new(copy(&OF_QUERY, of_query, query, old)), task)
}

fn copy<T>(copiers: &[Copier<T>], left_out: Option<usize>, new: T, old: &T) -> T {
    let kept = copiers.iter().enumerate().filter(|&(place, _)| Some(place) != left_out);
    kept.fold(new, |new, (_, copier)| copier(new, old))
}
