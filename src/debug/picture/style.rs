//! How the SVG and the page both look. Each stage has its own glyph and outline, not only a colour.

use serde::{Serialize, Serializer};

use crate::Stage;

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
    /// Its shape in a later tick.
    Later,
    /// A unit where it began.
    Earlier,
    /// A unit's jump.
    Teleport,
}

/// As its index in `TRACES`, since only those are sent to the page.
impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        TRACES.iter().position(|style| style.role == *self).serialize(serializer)
    }
}

#[derive(Serialize)]
pub struct Styles {
    stages: &'static [StageStyle],
    traces: &'static [TraceStyle],
    palette: Palette,
}

pub const STYLES: Styles = Styles { stages: &STAGES, traces: &TRACES, palette: PALETTE };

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

#[derive(Serialize)]
pub struct StageStyle {
    pub name: &'static str,
    pub label: &'static str,
    pub colour: &'static str,
    /// A path in pixels, with y down.
    pub glyph: &'static str,
    pub dash: &'static [f64],
    /// The opacity of the body.
    pub fill: f64,
}

/// In the order of the funnel.
pub const STAGES: [StageStyle; 6] = [
    StageStyle {
        name: Stage::Broad.as_str(),
        label: "Outside the bounds",
        colour: "#7d899d",
        glyph: "M-3 0H3",
        dash: &[1.5, 2.5],
        fill: 0.08,
    },
    StageStyle {
        name: Stage::Filter.as_str(),
        label: "Filtered out",
        colour: "#b99cff",
        glyph: "M-3.2-3.2L3.2 3.2M-3.2 3.2L3.2-3.2",
        dash: &[5.0, 3.0],
        fill: 0.1,
    },
    StageStyle {
        name: Stage::Narrow.as_str(),
        label: "Failed the exact test",
        colour: "#ffa657",
        glyph: "M0-4.2L4 2.8H-4Z",
        dash: &[],
        fill: 0.08,
    },
    StageStyle {
        name: Stage::Task.as_str(),
        label: "Skipped by the task",
        colour: "#ff8fc7",
        glyph: "M-3.2-3.2H3.2V3.2H-3.2Z",
        dash: &[8.0, 2.0, 2.0, 2.0],
        fill: 0.18,
    },
    StageStyle {
        name: Stage::Limit.as_str(),
        label: "Over the limit",
        colour: "#f2de6b",
        glyph: "M0-4.5L4.5 0L0 4.5L-4.5 0Z",
        dash: &[10.0, 3.0],
        fill: 0.18,
    },
    StageStyle {
        name: Stage::Hit.as_str(),
        label: "Hit",
        colour: "#4fe0a0",
        glyph: "M-4 0.3L-1.3 3L4-3.2",
        dash: &[],
        fill: 0.35,
    },
];

/// For a unit in a picture without a query.
const UNDECIDED: StageStyle = StageStyle {
    name: "none",
    label: "Unit",
    colour: PALETTE.text,
    glyph: "M-0.5 0H0.5",
    dash: &[],
    fill: 0.12,
};

/// The place of a stage in [`STAGES`].
pub fn rank(stage: Stage) -> usize {
    STAGES.iter().position(|style| style.name == stage.as_str()).unwrap_or(0)
}

pub fn of_stage(rank: Option<usize>) -> &'static StageStyle {
    rank.map_or(&UNDECIDED, |rank| &STAGES[rank])
}

#[derive(Serialize)]
pub struct TraceStyle {
    #[serde(skip)]
    pub role: Role,
    /// Empty if a legend needs none.
    pub label: &'static str,
    pub colour: &'static str,
    /// A path in pixels, drawn at the trace's origin.
    pub glyph: &'static str,
    /// The same, for a legend.
    pub icon: &'static str,
    pub dash: &'static [f64],
    pub width: f64,
    pub fill: f64,
}

const fn stroke(
    role: Role,
    label: &'static str,
    colour: &'static str,
    dash: &'static [f64],
) -> TraceStyle {
    let icon = if dash.is_empty() { "M-6 0H6" } else { "M-6 0H-3M3 0H6" };
    TraceStyle { role, label, colour, glyph: "", icon, dash, width: 1.2, fill: 0.0 }
}

const fn area(fill: f64, style: TraceStyle) -> TraceStyle {
    TraceStyle { icon: "M-5-5H5V5H-5Z", fill, ..style }
}

const fn sign(
    role: Role,
    label: &'static str,
    colour: &'static str,
    glyph: &'static str,
) -> TraceStyle {
    TraceStyle { glyph, icon: glyph, ..stroke(role, label, colour, &[]) }
}

const RED: &str = "#ff6b6b";
const CYAN: &str = "#6fe3e8";
const GOLD: &str = "#ffc94d";

pub const TRACES: [TraceStyle; 17] = [
    stroke(Role::Sight, "In sight", PALETTE.rim, &[]),
    stroke(Role::Hidden, "Sight is cut", RED, &[5.0, 4.0]),
    area(0.3, stroke(Role::Wall, "The wall that hides it", RED, &[])),
    stroke(Role::Wish, "The way it wanted", CYAN, &[2.0, 4.0]),
    TraceStyle { width: 2.2, ..stroke(Role::Slide, "The way it went", CYAN, &[]) },
    sign(Role::Touch, "Touched a wall", CYAN, "M3 0A3 3 0 0 1-3 0A3 3 0 0 1 3 0Z"),
    sign(Role::Bump, "Stopped here", RED, "M-6 0H6M0-6V6M-4-4L4 4M-4 4L4-4"),
    sign(Role::Bounce, "Bounce", GOLD, "M-5-5L0 4L5-5"),
    stroke(Role::Rebound, "After a bounce", GOLD, &[]),
    TraceStyle { width: 0.6, ..area(0.05, stroke(Role::Spin, "Its turn", PALETTE.shape, &[])) },
    area(0.12, stroke(Role::Burst, "Burst", GOLD, &[])),
    area(0.0, stroke(Role::Other, "As the other side has it", RED, &[3.0, 3.0])),
    TraceStyle { width: 1.6, ..stroke(Role::Flight, "Its path", PALETTE.shape, &[]) },
    TraceStyle { width: 0.0, ..area(0.14, stroke(Role::Covered, "", PALETTE.shape, &[])) },
    area(0.0, stroke(Role::Later, "The shape, later", PALETTE.shape, &[4.0, 3.0])),
    area(0.0, stroke(Role::Earlier, "Where it began", CYAN, &[3.0, 3.0])),
    stroke(Role::Teleport, "Teleport", CYAN, &[7.0, 4.0]),
];

pub fn of_trace(role: Role) -> &'static TraceStyle {
    TRACES.iter().find(|style| style.role == role).unwrap_or(&TRACES[0])
}
