//! The colours and signs of a drawing. Each stage has its own glyph and outline, not only a colour.

use serde::Serialize;

use crate::{Stage, Stops};

/// What a [`Line`](super::Line) stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A unit, or the circle that the target-radius rule makes of it.
    Body,
    /// The subject's shape: for a sweep, at both ends.
    Shape,
    /// The shape of another task.
    OtherShape,
    /// The subject's bounds in the broad phase.
    Bounds,
    /// The way of a swept shape, or of a unit that it is swept against.
    Motion,
    /// Where the subject touches a unit.
    Contact,
    /// A clear line of sight.
    Sight,
    /// A line of sight that a wall cuts.
    Hidden,
    /// The wall that cuts one.
    Wall,
    /// Where a unit would have gone, but for walls and crowds.
    Wish,
    /// Where it went.
    Slide,
    /// Where it touched a wall.
    Touch,
    /// Where a knockback or a shot was stopped.
    Bump,
    /// Where a shot bounced.
    Bounce,
    /// The way of a shot after a bounce.
    Rebound,
    /// The shape at points of its turn.
    Spin,
    /// A burst's shape.
    Burst,
    /// A unit as [another world](super::Picture::with_differences) has it.
    Other,
    /// The path of a task, in an [`Exposure`](super::Exposure).
    Flight,
    /// The ground that it covered, in pieces that overlap.
    Covered,
    /// Its shape in a later tick, or a unit at the end of its motion.
    Later,
    /// A unit where it began.
    Earlier,
    /// A unit's jump.
    Teleport,
    /// The middle of a unit or of a shape, where its sign goes.
    Sign,
    /// The way that a unit has been ordered to walk.
    Order,
    /// The end of that way.
    Goal,
    /// A unit that holds its ground.
    Holds,
    /// Where a unit was crushed.
    Crushed,
    /// The edge of the world.
    Edge,
}

#[derive(Serialize)]
pub struct Styles {
    stages: &'static [Style],
    undecided: Style,
    palette: Palette,
}

pub const STYLES: Styles = Styles { stages: &STAGES, undecided: UNDECIDED, palette: PALETTE };

#[derive(Serialize)]
pub struct Palette {
    pub ground: &'static str,
    pub grid: &'static str,
    pub text: &'static str,
    pub soft: &'static str,
    pub shape: &'static str,
    pub rim: &'static str,
}

pub const PALETTE: Palette = Palette {
    ground: "#10141b",
    grid: "#1a202b",
    text: "#e4e9f2",
    soft: "#9aa6ba",
    shape: "#5cb8ff",
    rim: "#4fe0a0",
};

/// How something is drawn, and its entry in a legend. Lengths are in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Style {
    #[serde(skip)]
    pub role: Role,
    /// The word of a unit's stage.
    pub name: &'static str,
    /// Empty if a legend needs none.
    pub label: &'static str,
    pub colour: &'static str,
    /// A path with y down, drawn at the origin of a unit or a trace.
    pub glyph: &'static str,
    /// Its sign in a legend.
    pub icon: &'static str,
    pub dash: &'static [f64],
    pub width: f64,
    /// The opacity of the inside.
    pub fill: f64,
    pub opacity: f64,
}

impl Style {
    /// The pen for its icon in a legend.
    pub const fn of_icon(self) -> Self {
        Self { width: 1.5, fill: self.fill, ..Self::of(self.colour) }
    }

    /// A thin line.
    pub const fn of(colour: &'static str) -> Self {
        Self { width: 1.0, ..stroke(Role::Shape, "", colour, &[]) }
    }
}

const DASH: &str = "M-3 0H3";
const CROSS: &str = "M-3.2-3.2L3.2 3.2M-3.2 3.2L3.2-3.2";
const TRIANGLE: &str = "M0-4.2L4 2.8H-4Z";
const SQUARE: &str = "M-3.2-3.2H3.2V3.2H-3.2Z";
const DIAMOND: &str = "M0-4.5L4.5 0L0 4.5L-4.5 0Z";
const TICK: &str = "M-4 0.3L-1.3 3L4-3.2";

const fn body(
    stage: Stage,
    label: &'static str,
    glyph: &'static str,
    fill: f64,
    line: Style,
) -> Style {
    Style {
        role: Role::Body,
        name: stage.as_str(),
        label,
        glyph,
        icon: glyph,
        width: 1.4,
        fill,
        ..line
    }
}

const fn dashed(colour: &'static str, dash: &'static [f64]) -> Style {
    Style { dash, ..Style::of(colour) }
}

/// In the order of the funnel.
pub const STAGES: [Style; 6] = [
    body(Stage::Broad, "Outside the bounds", DASH, 0.08, dashed("#7d899d", &[1.5, 2.5])),
    body(Stage::Filter, "Filtered out", CROSS, 0.1, dashed("#b99cff", &[5.0, 3.0])),
    body(Stage::Narrow, "Failed the exact test", TRIANGLE, 0.08, Style::of("#ffa657")),
    body(
        Stage::Task,
        "Skipped by the task",
        SQUARE,
        0.18,
        dashed("#ff8fc7", &[8.0, 2.0, 2.0, 2.0]),
    ),
    body(Stage::Limit, "Over the limit", DIAMOND, 0.18, dashed("#f2de6b", &[10.0, 3.0])),
    body(Stage::Hit, "Hit", TICK, 0.35, Style::of("#4fe0a0")),
];

/// For a unit in a picture without a query.
const UNDECIDED: Style =
    Style { name: "none", ..body(Stage::Broad, "", "M-0.5 0H0.5", 0.12, Style::of(PALETTE.text)) };

pub const DOT: &str = "M2.5 0A2.5 2.5 0 0 1-2.5 0A2.5 2.5 0 0 1 2.5 0Z";
const FRAME: &str = "M-6-6H6V6H-6Z";
const CORNERS: &str = "M-6-2V-5H-3M3-5H6V-2M6 2V5H3M-3 5H-6V2";
pub const SHAPE: Style =
    Style { label: "The shape", icon: FRAME, fill: 0.14, ..Style::of(PALETTE.shape) };
pub const BOUNDS: Style =
    Style { label: "Its bounds", icon: CORNERS, ..dashed(PALETTE.soft, &[7.0, 5.0]) };
pub const CONTACT: Style = Style { label: "Contact", icon: DOT, fill: 1.0, ..Style::of("#ffffff") };

/// The place of a stage in [`STAGES`].
pub fn rank(stage: Stage) -> usize {
    STAGES.iter().position(|style| style.name == stage.as_str()).unwrap_or(0)
}

pub fn of_stage(rank: Option<usize>) -> &'static Style {
    rank.map_or(&UNDECIDED, |rank| &STAGES[rank])
}

const fn stroke(
    role: Role,
    label: &'static str,
    colour: &'static str,
    dash: &'static [f64],
) -> Style {
    let icon = if dash.is_empty() { "M-6 0H6" } else { "M-6 0H-3M3 0H6" };
    Style {
        role,
        name: "",
        label,
        colour,
        glyph: "",
        icon,
        dash,
        width: 1.2,
        fill: 0.0,
        opacity: 1.0,
    }
}

const fn area(fill: f64, style: Style) -> Style {
    Style { icon: "M-5-5H5V5H-5Z", fill, ..style }
}

const fn sign(role: Role, label: &'static str, colour: &'static str, glyph: &'static str) -> Style {
    Style { glyph, icon: glyph, ..stroke(role, label, colour, &[]) }
}

const RED: &str = "#ff6b6b";
const CYAN: &str = "#6fe3e8";
const LIME: &str = "#b5e06a";
const GOLD: &str = "#ffc94d";

const TRACES: [Style; 22] = [
    stroke(Role::Sight, "In sight", PALETTE.rim, &[]),
    stroke(Role::Hidden, "Sight is cut", RED, &[5.0, 4.0]),
    area(0.3, stroke(Role::Wall, "The wall that hides it", RED, &[])),
    stroke(Role::Wish, "The way it wanted", CYAN, &[2.0, 4.0]),
    Style { width: 2.2, ..stroke(Role::Slide, "The way it went", CYAN, &[]) },
    sign(Role::Touch, "Touched a wall", CYAN, "M3 0A3 3 0 0 1-3 0A3 3 0 0 1 3 0Z"),
    sign(Role::Bump, "Stopped here", RED, "M-6 0H6M0-6V6M-4-4L4 4M-4 4L4-4"),
    sign(Role::Bounce, "Bounce", GOLD, "M-5-5L0 4L5-5"),
    stroke(Role::Rebound, "After a bounce", GOLD, &[]),
    Style { width: 0.6, ..area(0.05, stroke(Role::Spin, "Its turn", PALETTE.shape, &[])) },
    area(0.12, stroke(Role::Burst, "Burst", GOLD, &[])),
    area(0.0, stroke(Role::Other, "As the other side has it", RED, &[3.0, 3.0])),
    Style { width: 1.6, ..stroke(Role::Flight, "Its path", PALETTE.shape, &[]) },
    Style { width: 0.0, ..area(0.14, stroke(Role::Covered, "", PALETTE.shape, &[])) },
    area(0.0, stroke(Role::Later, "The shape, later", PALETTE.shape, &[4.0, 3.0])),
    area(0.0, stroke(Role::Earlier, "Where it began", CYAN, &[3.0, 3.0])),
    stroke(Role::Teleport, "Teleport", CYAN, &[7.0, 4.0]),
    Style { opacity: 0.55, ..stroke(Role::Order, "Its order", LIME, &[6.0, 4.0]) },
    sign(Role::Goal, "Its goal", LIME, "M0 6V-7L7-4L0-1"),
    Style {
        width: 3.0,
        opacity: 0.7,
        ..area(0.0, stroke(Role::Holds, "Holds its ground", LIME, &[]))
    },
    sign(Role::Crushed, "Crushed", RED, "M-7-5L-2 0L-7 5M7-5L2 0L7 5"),
    Style { width: 2.0, ..stroke(Role::Edge, "The world's bounds", PALETTE.soft, &[]) },
];

const fn wall(label: &'static str, colour: &'static str, fill: f64, dash: &'static [f64]) -> Style {
    Style { width: 0.8, ..area(fill, stroke(Role::Body, label, colour, dash)) }
}

/// By the bits of what they stop. One that units can walk through is dashed.
const WALLS: [Style; 7] = [
    wall("Stops units", "#3f7fd9", 0.35, &[]),
    wall("Stops shots", "#d98a5f", 0.25, &[4.0, 3.0]),
    wall("Stops units and shots", "#7fd4d0", 0.22, &[]),
    wall("Stops sight", "#a79bb8", 0.25, &[1.5, 3.0]),
    wall("Stops units and sight", "#6fa35c", 0.35, &[]),
    wall("Stops shots and sight", "#c2a35a", 0.3, &[4.0, 3.0]),
    wall("Wall", "#8792a5", 0.5, &[]),
];

pub fn of_wall(stops: Stops) -> Option<Style> {
    WALLS.get(usize::from(stops.to_bits()).checked_sub(1)?).copied()
}

/// All that a legend can have, in its order.
pub fn legend() -> impl Iterator<Item = Style> {
    let all = STAGES.into_iter().rev().chain(WALLS.into_iter().rev());
    all.chain([SHAPE, BOUNDS, CONTACT]).chain(TRACES).filter(|entry| !entry.label.is_empty())
}

pub fn of_trace(role: Role) -> &'static Style {
    TRACES.iter().find(|style| style.role == role).unwrap_or(&TRACES[0])
}
