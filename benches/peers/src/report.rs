//! The figures as a table or as JSON.

use serde_json::{Value, json};

use crate::run::{PHASES, Timing};

const SUBJECT: &str = "hitlock";
const PEERS: [&str; 2] = ["parry2d", "box2d"];
const GRID: &str = "f32-grid";
const COLUMNS: [&str; 5] = [PHASES[0], PHASES[1], PHASES[2], PHASES[3], "tick"];

fn figures(timing: &Timing) -> [Option<f64>; 5] {
    let [update, overlap, sweep, nearest] = timing.phases_ms;
    [update, overlap, sweep, nearest, Some(timing.tick_ms())]
}

/// A list of `{"scene", "phase", "engine", "ms"}`.
pub fn json(timings: &[Timing]) -> String {
    let records = timings.iter().flat_map(|timing| {
        COLUMNS.into_iter().zip(figures(timing)).filter_map(|(phase, ms)| {
            let (scene, engine) = (timing.scene.name(), timing.engine);
            Some(json!({ "scene": scene, "phase": phase, "engine": engine, "ms": ms? }))
        })
    });
    format!("{:#}\n", records.collect::<Value>())
}

/// A block of rows for each scene, with hitlock's ratios if it ran.
pub fn table(timings: &[Timing]) -> String {
    let mut text = row("scene", "median ms", COLUMNS.map(|name| Some(name.to_owned())));
    for block in timings.chunk_by(|a, b| a.scene == b.scene) {
        text += "\n";
        for timing in block {
            let cells = figures(timing).map(|ms| Some(format!("{:.4}", ms?)));
            text += &row(timing.scene.name(), timing.engine, cells);
        }
        let (own, peer, grid) =
            (fastest(block, &[SUBJECT]), fastest(block, &PEERS), fastest(block, &[GRID]));
        text += &ratios("faster peer / hitlock", peer, own);
        text += &ratios("hitlock / f32-grid", own, grid);
    }
    text
}

/// The least figure of the named engines, column by column.
fn fastest(block: &[Timing], engines: &[&str]) -> [Option<f64>; 5] {
    std::array::from_fn(|column| {
        let named = block.iter().filter(|timing| engines.contains(&timing.engine));
        named.filter_map(|timing| figures(timing)[column]).reduce(f64::min)
    })
}

fn ratios(label: &str, above: [Option<f64>; 5], below: [Option<f64>; 5]) -> String {
    let cells =
        std::array::from_fn(|column| Some(format!("{:.2}x", above[column]? / below[column]?)));
    if cells.iter().all(Option::is_none) {
        return String::new();
    }
    row("", label, cells)
}

fn row(scene: &str, label: &str, cells: [Option<String>; 5]) -> String {
    let cells = cells.map(|cell| format!("{:>10}", cell.as_deref().unwrap_or("-")));
    format!("{scene:<13}{label:<22}{}\n", cells.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Kind;

    fn timing(engine: &'static str, update: f64, sweep: f64) -> Timing {
        Timing { scene: Kind::LongRays, engine, phases_ms: [Some(update), None, Some(sweep), None] }
    }

    #[test]
    fn ratios_take_the_faster_peer_of_each_column() {
        let timings = [
            timing("parry2d", 2.0, 8.0),
            timing("box2d", 5.0, 3.0),
            timing("f32-grid", 0.5, 2.0),
            timing("hitlock", 1.0, 1.0),
        ];
        let text = table(&timings).split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains("faster peer / hitlock 2.00x - 3.00x - 4.00x"));
        assert!(text.contains("hitlock / f32-grid 2.00x - 0.50x - 0.80x"));
        assert!(!table(&timings[..3]).contains("hitlock"));
    }

    #[test]
    fn json_lists_the_phases_played_and_their_sum() {
        let record = |phase, ms| json!({ "scene": "long-rays", "phase": phase, "engine": "box2d", "ms": ms });
        let parsed: Value = serde_json::from_str(&json(&[timing("box2d", 5.0, 3.0)])).unwrap();
        assert_eq!(
            parsed,
            json!([record("update", 5.0), record("sweep", 3.0), record("tick", 8.0)])
        );
    }
}
