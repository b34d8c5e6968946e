//! The figures of one or more runs, as Markdown tables or as JSON.
//!
//! A figure is the median of the runs' figures. A ratio is taken within each run.

use serde_json::{Value, json};

use crate::clock::{Row, TICK, median};
use crate::solo::{BASELINE, MEASURES, WORK};
use crate::walk::Walls;

const SUBJECT: &str = "hitlock";
const PEERS: [&str; 3] = ["parry2d", "rapier2d", "box2d"];

/// Runs that have the same rows, in the same order. There is at least one.
pub struct Runs(pub Vec<Vec<Row>>);

impl Runs {
    /// Each row, with the medians of its figures.
    pub fn rows(&self) -> Vec<Row> {
        let merged = |(place, row): (usize, &Row)| {
            let of = |figure: &dyn Fn(&Row) -> f64| {
                median(&mut self.0.iter().map(|run| figure(&run[place])).collect::<Vec<_>>())
            };
            let notes = row.notes.iter().enumerate();
            Row {
                mean: of(&|row| row.mean),
                median: of(&|row| row.median),
                p99: of(&|row| row.p99),
                worst: of(&|row| row.worst),
                notes: notes.map(|(at, note)| (note.0, of(&|row| row.notes[at].1))).collect(),
                ..*row
            }
        };
        self.0[0].iter().enumerate().map(merged).collect()
    }

    /// A list of `{"scene", "phase", "engine", "ms"}`, in which `ms` is the median tick's. The other
    /// figures and the notes are further keys.
    pub fn json(&self) -> String {
        let record = |row: Row| {
            let mut record = json!({
                "scene": row.scene, "phase": row.phase, "engine": row.engine, "ms": row.median,
                "mean_ms": row.mean, "p99_ms": row.p99, "worst_ms": row.worst,
            });
            for (name, value) in row.notes {
                record[name.to_lowercase().replace(' ', "_")] = value.into();
            }
            record
        };
        format!("{:#}\n", self.rows().into_iter().map(record).collect::<Value>())
    }

    /// The tables that have rows, each under a line that says what it holds.
    pub fn markdown(&self) -> String {
        let rows = self.rows();
        let mut tables = Vec::new();
        for block in rows.chunk_by(|a, b| section(a) == section(b)) {
            let Some(name) = section(&block[0]) else {
                tables.push((
                    "hitlock against itself: the median of each side".into(),
                    self.own(block),
                ));
                continue;
            };
            let (ticks, phases): (Vec<_>, Vec<_>) = block.iter().partition(|row| row.phase == TICK);
            tables.push((format!("{name}: whole ticks"), self.ticks(&ticks)));
            if phases.iter().any(|row| row.phase != phases[0].phase) {
                tables.push((format!("{name}: the mean of each phase"), self.phases(&phases)));
            }
        }
        let filled = tables.into_iter().filter(|(_, lines)| lines.len() > 1);
        let text = |(title, lines): (String, Vec<_>)| {
            format!(
                "{title}, in ms.

{}",
                table(&lines)
            )
        };
        filled.map(text).collect::<Vec<_>>().join(
            "
",
        )
    }

    fn ticks(&self, ticks: &[&Row]) -> Vec<Vec<String>> {
        let line = |row: &&Row| {
            let ratio = self.ratio(|run| {
                let mean = |engine| Some(find(run, row.scene, TICK, engine)?.mean);
                Some(mean(row.engine)? / mean(SUBJECT).filter(|_| row.engine != SUBJECT)?)
            });
            let figures = [row.mean, row.median, row.p99, row.worst].map(figure);
            [&[code(row.scene), row.engine.into()], &figures[..], &[ratio, notes(row)]].concat()
        };
        let head =
            ["Scene", "Engine", "Mean", "Median", "99%", "Worst", "Mean / hitlock's", "Notes"];
        [head.map(String::from).into()].into_iter().chain(ticks.iter().map(line)).collect()
    }

    fn phases(&self, phases: &[&Row]) -> Vec<Vec<String>> {
        let engines = distinct(phases.iter().map(|row| row.engine));
        let line = |(scene, phase)| {
            let means = engines.iter().map(|engine| {
                let row = find(phases.iter().copied(), scene, phase, engine);
                row.map(|row| figure(row.mean)).unwrap_or_default()
            });
            let ratio = self.ratio(|run| {
                let mean = |engine| Some(find(run, scene, phase, engine)?.mean);
                Some(PEERS.into_iter().filter_map(mean).reduce(f64::min)? / mean(SUBJECT)?)
            });
            [code(scene), phase.into()].into_iter().chain(means).chain([ratio]).collect()
        };
        let head = [&["Scene", "Phase"], &engines[..], &["Faster peer / hitlock"]].concat();
        let lines = distinct(phases.iter().map(|row| (row.scene, row.phase))).into_iter().map(line);
        [head.into_iter().map(String::from).collect()].into_iter().chain(lines).collect()
    }

    fn own(&self, rows: &[Row]) -> Vec<Vec<String>> {
        let lines = MEASURES.iter().filter_map(|measure| {
            let sides = |rows| {
                let side = |phase| find(rows, measure.name, phase, SUBJECT);
                side(WORK).zip(side(BASELINE))
            };
            let (work, baseline) = sides(rows)?;
            let ratio = self.ratio(|run| sides(run).map(|(a, b)| a.median / b.median));
            let [first, second] = [work.median, baseline.median].map(figure);
            Some(vec![code(measure.name), measure.about.into(), first, second, ratio, notes(work)])
        });
        let head = ["Measure", "Work / baseline", "Work", "Baseline", "Ratio", "Notes"];
        [head.map(String::from).into()].into_iter().chain(lines).collect()
    }

    /// The median of the runs' ratios, and their range.
    fn ratio<'a>(&'a self, of: impl Fn(&'a [Row]) -> Option<f64>) -> String {
        let Some(mut ratios) = self.0.iter().map(|run| of(run)).collect::<Option<Vec<_>>>() else {
            return String::new();
        };
        let middle = median(&mut ratios);
        match ratios[..] {
            [least, .., most] => format!("{middle:.2} ({least:.2}–{most:.2})"),
            _ => format!("{middle:.2}"),
        }
    }
}

/// The scenes that share their tables with a row's, unless it is one of hitlock's own measures.
fn section(row: &Row) -> Option<&'static str> {
    match row.scene {
        "match" => Some("The match"),
        scene if Walls::ALL.map(Walls::scene).contains(&scene) => Some("Walking"),
        scene if MEASURES.iter().any(|measure| measure.name == scene) => None,
        _ => Some("Plain queries"),
    }
}

fn find<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    scene: &str,
    phase: &str,
    engine: &str,
) -> Option<&'a Row> {
    rows.into_iter().find(|row| (row.scene, row.phase, row.engine) == (scene, phase, engine))
}

/// In the order of first appearance.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

fn code(name: &str) -> String {
    format!("`{name}`")
}

/// At least three significant digits.
fn figure(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    format!("{value:.*}", decimals as usize)
}

fn notes(row: &Row) -> String {
    let notes: Vec<_> =
        row.notes.iter().map(|(name, value)| format!("{name} {}", figure(*value))).collect();
    notes.join(", ")
}

/// The first line is the head. Columns line up, so that a terminal shows the table well too.
fn table(lines: &[Vec<String>]) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<_> = (0..lines[0].len()).filter_map(width).collect();
    let rule: Vec<_> = widths.iter().map(|&width| "-".repeat(width)).collect();
    let text = |line: &Vec<String>| {
        let cells: Vec<_> =
            line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    [&lines[0], &rule].into_iter().chain(&lines[1..]).map(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(phase: &'static str, engine: &'static str, mean: f64) -> Row {
        Row {
            scene: "battle",
            phase,
            engine,
            mean,
            median: 1.5,
            p99: 7.0,
            worst: 9.0,
            notes: vec![],
        }
    }

    #[test]
    fn ratios_take_the_faster_peer_of_each_run() {
        let run = |own, parry, box2d| {
            let engines = [("hitlock", own), ("parry2d", parry), ("box2d", box2d), ("loop", 1.0)];
            let sweeps = engines.map(|(engine, mean)| row("sweep", engine, mean));
            [&[row("update", "hitlock", 1.0)], &sweeps[..]].concat()
        };
        let text =
            Runs(vec![run(1.0, 2.0, 5.0), run(2.0, 9.0, 6.0), run(4.0, 16.0, 20.0)]).markdown();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            text.ends_with("| `battle` | sweep | 2.00 | 9.00 | 6.00 | 1.00 | 3.00 (2.00–4.00) |"),
            "{text}"
        );
    }

    #[test]
    fn json_gives_the_median_as_ms() {
        let tick = Row { notes: vec![("peak MiB", 3.0)], ..row(TICK, "box2d", 2.0) };
        let expected = json!([{
            "scene": "battle", "phase": "tick", "engine": "box2d",
            "ms": 1.5, "mean_ms": 2.0, "p99_ms": 7.0, "worst_ms": 9.0, "peak_mib": 3.0,
        }]);
        assert_eq!(
            serde_json::from_str::<Value>(&Runs(vec![vec![tick]]).json()).unwrap(),
            expected
        );
    }
}
