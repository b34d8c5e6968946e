//! The ticks as an SVG bar chart.

use std::fmt::Write;

use crate::clock::{Row, TICK};

const ENGINES: [(&str, &str); 5] = [
    ("hitlock", "#0b6bcb"),
    ("parry2d", "#c9792b"),
    ("rapier2d", "#c9792b"),
    ("box2d", "#8a8f98"),
    ("f32-grid", "#4a9d6b"),
];
const LEFT: f64 = 170.0;
const LONGEST: f64 = 470.0;
const ROW: usize = 15;

/// A bar for each engine in each scene, scaled to the scene's slowest.
pub fn svg(rows: &[Row]) -> String {
    let ticks: Vec<_> = rows.iter().filter(|row| row.phase == TICK).collect();
    let (mut body, mut y) = (String::new(), 40);
    for scene in ticks.chunk_by(|a, b| a.scene == b.scene) {
        let slowest = scene.iter().map(|row| row.mean).fold(0.0, f64::max);
        let _ = writeln!(
            body,
            r#"<text x="12" y="{}" font-weight="bold">{}</text>"#,
            y + 10,
            scene[0].scene
        );
        for row in scene {
            let (engine, ms, line) = (row.engine, row.mean, y + 10);
            let colour = ENGINES
                .iter()
                .find(|(name, _)| *name == engine)
                .map_or("#000", |(_, colour)| colour);
            let width = LONGEST * ms / slowest;
            let _ = writeln!(
                body,
                r#"<text x="{}" y="{line}" text-anchor="end">{engine}</text><rect x="{LEFT}" y="{y}" width="{width:.1}" height="12" fill="{colour}"/><text x="{:.1}" y="{line}">{ms:.2} ms</text>"#,
                LEFT - 6.0,
                LEFT + width + 6.0,
            );
            y += ROW;
        }
        y += ROW * 2 / 3;
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{y}" font-family="sans-serif" font-size="11">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="22" font-size="14">The mean time of a tick. Shorter is faster; each scene has its own scale.</text>
{body}</svg>
"##
    )
}
