//! The tables of the world's records. A task's stands with its definition.

use super::table;
use crate::world::{Filter, Query, UnitChange};

table! {
    Filter besides given {
        exclude = "exclude" since V1;
        targets = "targets" since V1;
        faction = "faction" since V1;
        require_tags = "require_tags" since V1;
        exclude_tags = "exclude_tags" since V1;
        include_dead = "include_dead" since V1;
        include_invulnerable = "include_invulnerable" since V1;
        height = "height" since V1;
        any_tags = "any_tags" since V2;
        include_walls = "include_walls" since V3;
    }
}

// In text, the filter's keys stand among the query's, and `min_range` and `from` inside `nearest`.
table! {
    Query besides kind, shift {
        caster = "caster" since V1;
        space = "space" since V1;
        offset = "offset" since V1;
        rotation = "rotation" since V1;
        filter = "filter" since V1;
        target_radius = "target_radius" since V1;
        order = "order" since V1;
        limit = "limit" since V1;
        min_range = "min_range" since V1;
        moving_targets = "moving_targets" since V1;
        skip_separating = "skip_separating" since V1;
        occluded_by = "occluded_by" since V2;
        min_depth = "min_depth" since V2;
        range_from = "from" since V2;
        aim = "aim" since V2;
        through_walls = "through_walls" since V3;
    }
}

// A whole unit is its change from a plain point. In text, a round `shape` is a `radius`.
table! {
    UnitChange {
        body = "shape" since V1;
        position = "position" since V1;
        facing = "facing" since V1;
        velocity = "velocity" since V1;
        faction = "faction" since V1;
        tags = "tags" since V1;
        alive = "alive" since V1;
        invulnerable = "invulnerable" since V1;
        height = "height" since V1;
        user = "user" since V1;
        blocked_by = "blocked_by" since V2;
        mass = "mass" since V2;
        wall = "wall" since V3;
        through_walls = "through_walls" since V3;
        holds = "holds" since V3;
    }
}
