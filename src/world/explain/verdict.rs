//! Why a unit was hit or missed, and how many units got how far.

use core::fmt;

use crate::accessors::getters;
use crate::id::UnitId;
use crate::math::{Angle, Fx, Vec2};
use crate::narrow::Contact;
use crate::shape::Bounds;
use crate::words::words;

words! {
    /// The stage that rejected a unit, or [`Stage::Hit`]. Earlier stages compare as less.
    #[derive(PartialOrd, Ord)]
    Stage "stage" {
        /// Its bounds do not overlap the query's.
        Broad = 0 "broad",
        /// The filter left it out.
        Filter = 1 "filter",
        /// The exact test failed.
        Narrow = 2 "narrow",
        /// A task touched it, but did not hit it.
        Task = 3 "task",
        /// Others came first and used up the limit.
        Limit = 4 "limit",
        /// It was hit.
        Hit = 5 "hit",
    }
}

words! {
    /// Why a unit was missed.
    Reason "reason" {
        /// It is not among the [`Targets`](crate::Targets).
        Faction = 0 "faction",
        /// It is dead.
        Dead = 1 "dead",
        /// It is invulnerable.
        Invulnerable = 2 "invulnerable",
        /// It lacks a tag that it needs, or has an excluded one.
        Tags = 3 "tags",
        /// Its id is excluded.
        Excluded = 4 "excluded",
        /// It shares no height with the query.
        Height = 5 "height",
        /// The shape has no size.
        EmptyShape = 6 "empty_shape",
        /// It is beyond the radius or the range, or a sweep ends short of it.
        TooFar = 7 "too_far",
        /// It is within the inner radius or the minimum range.
        TooNear = 8 "too_near",
        /// It is at the right distance, but in the wrong direction.
        OutsideArc = 9 "outside_arc",
        /// It is beside the shape or its path.
        OutsideShape = 10 "outside_shape",
        /// The sweep starts on it and does not move into it.
        Separating = 11 "separating",
        /// The limit was used up.
        Limit = 12 "limit",
        /// The task or its group has hit it before, and the interval has not passed.
        Interval = 13 "interval",
        /// The task had made all its hits.
        MaxHits = 14 "max_hits",
        /// The projectile or the sweep was stopped, by this unit or before it.
        Blocked = 15 "blocked",
        /// The projectile can hit only the unit that it homes on.
        NotTarget = 16 "not_target",
        /// The projectile had made a hit in this tick, and waits to jump.
        Chained = 17 "chained",
        /// The game's handler declined the hit.
        Declined = 18 "declined",
        /// A body hides it from the shape's origin. [`Verdict::blocker`] names that body.
        Occluded = 19 "occluded",
        /// The shape overlaps it by less than the query's least depth.
        TooShallow = 20 "too_shallow",
        /// It dodged, as the game's handler decided.
        Dodged = 21 "dodged",
        /// The task's group had hit it before, so it stopped the shot and took no hit.
        Shielded = 22 "shielded",
        /// The game's handler had ended the task.
        Stopped = 23 "stopped",
        /// The task was between two pulses.
        BetweenPulses = 24 "between_pulses",
        /// It is a wall without a faction, which is no target.
        Wall = 25 "wall",
    }
}

impl Reason {
    /// As a part of a sentence.
    pub(crate) const fn words(self) -> &'static str {
        match self {
            Self::TooFar => "too far",
            Self::TooNear => "too near",
            Self::OutsideArc => "outside the arc",
            Self::OutsideShape => "outside the shape",
            Self::Faction => "not among the targets, by its faction",
            Self::Wall => "a wall, which is no target",
            Self::Dead => "dead",
            Self::Invulnerable => "invulnerable",
            Self::Tags => "left out by its tags",
            Self::Excluded => "excluded by its id",
            Self::Height => "at another height",
            Self::EmptyShape => "the shape has no size",
            Self::Separating => "touched at the start, but not moved into",
            Self::Limit => "others came first and used up the limit",
            Self::Interval => "hit before, and not yet due again",
            Self::MaxHits => "the task had made all its hits",
            Self::Blocked => "the projectile was blocked",
            Self::NotTarget => "the projectile is for another unit",
            Self::Chained => "the projectile hit another unit first",
            Self::Declined => "the game declined the hit",
            Self::Occluded => "hidden",
            Self::TooShallow => "not overlapped deeply enough",
            Self::Dodged => "dodged",
            Self::Shielded => "hit by the group before, and used up this shot",
            Self::Stopped => "the game had ended the task",
            Self::BetweenPulses => "the task was between pulses",
        }
    }
}

getters! {
    /// How many units got how far in one query.
    ///
    /// Only [`visited`](Self::visited) depends on the index. It may differ between peers, so never let
    /// it affect a game.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Funnel {
        /// The units in the world.
        scene: usize,
        /// Those, of any faction, whose bounds overlap the query's.
        broad: usize,
        /// Those of them that pass the filter.
        filtered: usize,
        /// The hits, after the limit.
        hit: usize,
        /// The entries that the index really proposed, for tuning.
        visited: usize,
    }
}

impl Funnel {
    /// The exact tests that this calls for: one for each, though the index may spare some.
    pub const fn tested(&self) -> usize {
        self.filtered
    }
}

/// Prints as `1000 → 40 → 12 → 3`: scene, broad, filtered and hit.
impl fmt::Display for Funnel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {} → {} → {}", self.scene, self.broad, self.filtered, self.hit)
    }
}

getters! {
    /// What became of one unit in one query. It prints as a sentence, such as
    /// `missed: 0.43 outside the arc`, whose wording may change.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct Verdict {
        /// The unit.
        unit: UnitId,
        /// The stage that rejected it.
        stage: Stage,
        /// Why it was missed.
        reason: Option<Reason>,
        /// The signed distance between shape and unit, rounded up and without the tolerance: positive
        /// when apart. For a sweep it is the closest approach, on the way that a shot really flew, and
        /// for a nearest query how far the unit is outside the range. `None` for an empty shape.
        gap: Option<Fx>,
        /// The unit's position in the query's frame, where +x is forward.
        local: Vec2,
        /// The distance, as [`Hit::distance`](crate::Hit::distance) gives it.
        distance: Fx,
        /// The direction of the unit's position, counter-clockwise from the query's facing.
        angle: Angle,
        /// The unit's bounds as the broad phase takes them: by the target-radius rule, with the
        /// tolerance, and over its motion if that counts.
        bounds: Bounds,
        /// For a sweep that touches the unit: when and where.
        contact: Option<Contact>,
        /// The nearest body that hides the unit, or the one that stopped the projectile short of it.
        blocker: Option<UnitId>,
    }
}

impl Verdict {
    /// Whether it was hit.
    pub fn is_hit(&self) -> bool {
        self.stage == Stage::Hit
    }

    /// Takes the gap on the part of a sweep that was done, and the wall that ended it, unless the
    /// unit was reached or passed before that.
    pub(crate) fn cut_short(&mut self, gap: Option<Fx>, wall: Option<UnitId>, tolerance: Fx) {
        let was_reached =
            self.is_hit() || self.reason == Some(Reason::Shielded) || gap <= Some(tolerance);
        // A sweep of that part alone rounds otherwise, so a few bits are no sign of closing in.
        if was_reached || gap <= self.gap.map(|whole| whole + Fx::from_bits(16)) {
            return;
        }
        self.gap = gap;
        if matches!(self.reason, Some(Reason::TooFar | Reason::OutsideShape)) {
            (self.reason, self.blocker) = (Some(Reason::TooFar), wall);
        }
    }

    pub(crate) fn reject(&mut self, stage: Stage, reason: Reason) {
        (self.stage, self.reason) = (stage, Some(reason));
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(reason) = self.reason else {
            return match self.contact {
                Some(Contact { time, point, .. }) => {
                    write!(
                        f,
                        "hit: at time {}, at ({}, {})",
                        Brief(time),
                        Brief(point.x),
                        Brief(point.y)
                    )
                }
                None => write!(
                    f,
                    "hit: {} away, {}° off the facing",
                    Brief(self.distance),
                    Brief(self.angle.degrees().abs())
                ),
            };
        };
        let text = reason.words();
        let is_measured = matches!(
            reason,
            Reason::TooFar | Reason::TooNear | Reason::OutsideArc | Reason::OutsideShape
        );
        match (self.gap.filter(|_| is_measured), self.blocker) {
            (Some(gap), Some(wall)) => {
                write!(f, "missed: stopped {} short by unit {wall}", Brief(gap))
            }
            (Some(gap), None) => write!(f, "missed: {} {text}", Brief(gap)),
            (None, Some(blocker)) => write!(f, "missed: {text} by unit {blocker}"),
            (None, None) => write!(f, "missed: {text}"),
        }
    }
}

/// A number for people: two decimals, or as many as it takes for two digits that are not zero.
pub(crate) struct Brief(pub(crate) Fx);

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scaled =
            |decimals: u32| (self.0.wide().abs() * 10_i128.pow(decimals) + (1 << 31)) >> 32;
        let mut decimals = (2..11).find(|&decimals| scaled(decimals) >= 10).unwrap_or(11);
        let mut digits = scaled(decimals);
        while decimals > 0 && digits % 10 == 0 {
            (digits, decimals) = (digits / 10, decimals - 1);
        }
        let (sign, unit) = (if self.0 < Fx::ZERO { "-" } else { "" }, 10_i128.pow(decimals));
        match decimals as usize {
            0 => write!(f, "{sign}{digits}"),
            width => write!(f, "{sign}{}.{:0width$}", digits / unit, digits % unit),
        }
    }
}
