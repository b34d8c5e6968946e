//! How the SVG and the page both look. Each stage has its own glyph and outline, not only a colour.

use hitlock::Stage;
use serde::Serialize;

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
pub const UNDECIDED: StageStyle = StageStyle {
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
