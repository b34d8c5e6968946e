//! A picture as a standalone SVG file.

use std::fmt::{self, Display, Formatter, Write};

use super::markup::{LABEL, Text, glyph, text};
use super::path::{Figure, Point, add};
use super::style::{self, BOUNDS, CONTACT, DOT, PALETTE, SHAPE, STAGES, Style, TRACES};
use super::{DrawnShape, DrawnUnit, Picture, Rect, Trace, around};
use crate::Stage;
use crate::debug::prelude::*;

const WIDTH: f64 = 900.0;
/// The map is as high as its subject needs, between the heading and the legend.
const MAP_HEIGHTS: [f64; 2] = [170.0, 520.0];
const HEADING_HEIGHT: f64 = 56.0;
const LEGEND_ROW: f64 = 22.0;
const MARGIN: f64 = 16.0;
const MOST_LABELS: usize = 40;
/// About what a character of a label takes, in pixels.
const LETTER: f64 = 6.8;

/// Prints the SVG.
pub struct Svg<'a> {
    picture: &'a Picture,
    /// The file, and what of it is shown.
    heading: [&'a str; 2],
    centre: Point,
    /// Pixels for one unit.
    scale: f64,
    map_height: f64,
    /// The units on the map, those that got furthest last.
    seen: Vec<&'a DrawnUnit>,
}

impl<'a> Svg<'a> {
    pub fn new(picture: &'a Picture, heading: [&'a str; 2]) -> Self {
        let ([left, bottom, right, top], [least, most]) = (picture.focus, MAP_HEIGHTS);
        let scale = (WIDTH / (right - left)).min(most / (top - bottom));
        let map_height = (scale * (top - bottom)).max(least).round();
        let centre = [left.midpoint(right), bottom.midpoint(top)];
        let mut svg = Self { picture, heading, centre, scale, map_height, seen: Vec::new() };
        svg.seen = picture.units.iter().filter(|mark| svg.sees(mark)).collect();
        svg.seen.sort_by_key(|mark| mark.stage);
        svg
    }

    fn pixel(&self, [x, y]: Point) -> Point {
        [
            WIDTH / 2.0 + (x - self.centre[0]) * self.scale,
            self.map_height / 2.0 - (y - self.centre[1]) * self.scale,
        ]
    }

    fn reach(&self, mark: &DrawnUnit) -> f64 {
        self.picture.bodies[mark.body].reach.max(mark.circle.unwrap_or(0.0))
    }

    fn sees(&self, mark: &DrawnUnit) -> bool {
        self.shows(mark.bounds.unwrap_or(around(mark.at, self.reach(mark))))
    }

    fn shows(&self, [left, bottom, right, top]: Rect) -> bool {
        let ([left, top], [right, bottom]) = (self.pixel([left, top]), self.pixel([right, bottom]));
        right >= 0.0 && left <= WIDTH && bottom >= 0.0 && top <= self.map_height
    }

    /// The least length of 1, 2 or 5 times a power of ten that covers 40 pixels.
    fn grid_step(&self) -> f64 {
        let power = (40.0 / self.scale).log10().floor();
        let steps =
            [1, 2, 5, 10].into_iter().filter_map(|digit| format!("{digit}e{power}").parse().ok());
        steps.filter(|step| step * self.scale >= 39.99).fold(f64::MAX, f64::min)
    }

    /// A path in the world's units. Strokes are scaled here, as not every renderer knows
    /// `vector-effect`.
    fn shape(
        &self,
        f: &mut Formatter<'_>,
        path: impl Display,
        at: Point,
        pen: Style,
    ) -> fmt::Result {
        let ([x, y], scale) = (self.pixel(at), self.scale as f32);
        let place = format_args!("translate({x:.2} {y:.2}) scale({scale} -{scale})");
        writeln!(f, r#"<path d="{path}" transform="{place}" {}/>"#, pen.attributes(self.scale))
    }

    fn line(&self, f: &mut Formatter<'_>, at: Point, by: Point, pen: Style) -> fmt::Result {
        self.shape(f, format!("M0 0L{} {}", by[0], by[1]), at, pen)
    }

    fn bounds(&self, f: &mut Formatter<'_>, rect: Rect, pen: Style) -> fmt::Result {
        let [left, bottom, right, top] = rect;
        let path = format!("M0 0H{}V{}H0Z", (right - left) as f32, (top - bottom) as f32);
        self.shape(f, &path, [left, bottom], pen)
    }

    fn grid(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let gap = self.grid_step() * self.scale;
        let [x, y] = self.pixel([0.0; 2]).map(|origin| origin.rem_euclid(gap));
        let mut path = String::new();
        for along in (0..=(WIDTH / gap) as u32).map(|line| f64::from(line) * gap) {
            write!(path, "M{:.1} 0V{WIDTH}M0 {:.1}H{WIDTH}", x + along, y + along)?;
        }
        glyph(f, &path, [0.0; 2], Style::of(PALETTE.grid))
    }

    fn cast(&self, f: &mut Formatter<'_>, cast: &DrawnShape, opacity: f64) -> fmt::Result {
        let pen = Style { opacity, ..Style::of(PALETTE.shape) };
        if let Some(bounds) = cast.bounds {
            self.bounds(f, bounds, BOUNDS)?;
        }
        if let (Some(motion), Some(swept)) = (cast.motion, &cast.swept) {
            self.shape(f, swept, cast.at, Style { width: 0.0, fill: 0.12, ..pen })?;
            self.shape(f, &cast.path, add(cast.at, motion), Style { dash: &[4.0, 3.0], ..pen })?;
            self.line(f, cast.at, motion, pen)?;
        }
        self.shape(f, &cast.path, cast.at, Style { width: 1.6, fill: 0.14, ..pen })?;
        glyph(f, DOT, self.pixel(cast.at), Style { fill: 1.0, ..pen })
    }

    fn unit(&self, f: &mut Formatter<'_>, mark: &DrawnUnit) -> fmt::Result {
        let (style, path) = (style::of_stage(mark.stage), &self.picture.bodies[mark.body].path);
        let (pen, title) =
            (Style::of(style.colour), format!("{}: {}", name_of(mark), note_on(mark)));
        writeln!(f, r#"<g data-unit="{}" data-stage="{}">"#, mark.id, style.name)?;
        writeln!(f, "<title>{}</title>", Text(&title, usize::MAX))?;
        if let Some(bounds) = mark.bounds {
            self.bounds(f, bounds, Style { opacity: 0.25, ..pen })?;
        }
        if let Some(motion) = mark.motion {
            self.line(f, mark.at, motion, Style { opacity: 0.5, ..pen })?;
            self.shape(f, path, add(mark.at, motion), Style { opacity: 0.3, ..pen })?;
        }
        self.shape(f, path, mark.at, *style)?;
        if let Some(radius) = mark.circle {
            let circle = Figure::ring(radius, 0.0).path();
            self.shape(f, &circle, mark.at, Style { dash: &[1.0, 3.0], ..pen })?;
        }
        glyph(f, style.glyph, self.pixel(mark.at), Style { width: 1.7, ..pen })?;
        if let Some(point) = mark.contact {
            glyph(f, DOT, self.pixel(point), CONTACT)?;
        }
        writeln!(f, "</g>")
    }

    fn trace(&self, f: &mut Formatter<'_>, trace: &Trace) -> fmt::Result {
        let pen = *style::of_trace(trace.role);
        match pen.glyph {
            "" => self.shape(f, &trace.path, trace.at, pen),
            sign => glyph(f, sign, self.pixel(trace.at), Style { width: 1.7, ..pen }),
        }
    }

    /// Names the units that got furthest. A label goes below its unit, or else above, or is left out.
    fn labels(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let matters = |mark: &&&DrawnUnit| self.seen.len() <= MOST_LABELS || mark.name.is_some();
        let (mut taken, mut bystanders) = (Vec::<Rect>::new(), Vec::new());
        for mark in self.seen.iter().rev().filter(matters).take(MOST_LABELS) {
            let is_candidate = mark.stage > Some(style::rank(Stage::Broad));
            let reason = mark.reason.filter(|_| is_candidate).unwrap_or("").replace('_', " ");
            let (name, note) = (name_of(mark), mark.note.clone().unwrap_or(reason));
            // The tiles of a wall need one label between them.
            let body = &self.picture.bodies[mark.body];
            let [x, y] = self.pixel(mark.at);
            let is_beside = |(other, at): &(String, Point)| {
                *other == name && (at[0] - x).hypot(at[1] - y) < 2.0 * body.reach * self.scale
            };
            if mark.stage < Some(style::rank(Stage::Narrow)) {
                let is_repeat = bystanders.iter().any(is_beside);
                bystanders.push((name.clone(), [x, y]));
                if is_repeat {
                    continue;
                }
            }
            let half = name.chars().count().min(28).max(note.len()) as f64 * LETTER / 2.0;
            let height = if note.is_empty() { 14.0 } else { 27.0 };
            let clear = (body.depth.max(mark.circle.unwrap_or(0.0)) * self.scale).max(6.0) + 3.0;
            let x = x.clamp(half + 4.0, WIDTH - half - 4.0);
            let is_free = |own: &Rect| {
                let is_apart = |it: &Rect| {
                    it[2] < own[0] || own[2] < it[0] || it[3] < own[1] || own[3] < it[1]
                };
                own[1] > 0.0 && own[3] < self.map_height && taken.iter().all(is_apart)
            };
            let places = [y + clear, y - clear - height, y + 9.0];
            let boxes = places.map(|top| [x - half, top, x + half, top + height]);
            let Some(place) = boxes.into_iter().find(is_free) else { continue };
            taken.push(place);
            text(f, Text(&name, 28), [x, place[1] + 11.0], PALETTE.text, LABEL)?;
            if !note.is_empty() {
                text(f, note, [x, place[1] + 24.0], style::of_stage(mark.stage).colour, LABEL)?;
            }
        }
        Ok(())
    }

    fn scale_bar(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let step = self.grid_step();
        let (length, y) = (step * self.scale, self.map_height - 10.0);
        let x = WIDTH - MARGIN - length;
        glyph(f, &format!("M0-5V0H{length:.2}V-5"), [x, y], Style::of(PALETTE.soft))?;
        let words = format_args!("{step} unit{}", if step == 1.0 { "" } else { "s" });
        text(f, words, [x + length / 2.0, y - 7.0], PALETTE.soft, LABEL)
    }

    fn heading(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [file, subject] = self.heading;
        let bold = r#" font-size="16" font-weight="bold""#;
        text(f, Text(subject, 26), [MARGIN, 25.0], PALETTE.text, bold)?;
        text(f, Text(file, 42), [MARGIN, 43.0], PALETTE.soft, "")?;
        let (steps, most) = (&self.picture.funnel, self.picture.units.len().max(1) as f64);
        let mut right = WIDTH - MARGIN;
        for step in steps.iter().rev() {
            let letters = step.label.len() as f64 + 1.5 * step.count.to_string().len() as f64;
            let width = LETTER * letters.max(8.0);
            let count = format_args!("<tspan{bold}>{}</tspan> {}", step.count, step.label);
            text(f, count, [right - width, 27.0], PALETTE.text, "")?;
            let colour = if step.stage + 1 == STAGES.len() { PALETTE.rim } else { PALETTE.shape };
            for (part, colour) in [(1.0, PALETTE.ground), (step.count as f64 / most, colour)] {
                let bar = format!("M0 0H{:.1}", (part * width).ceil());
                glyph(f, &bar, [right - width, 38.0], Style { width: 5.0, ..Style::of(colour) })?;
            }
            right -= width + 18.0;
        }
        Ok(())
    }

    /// What the map has, each with its place below that.
    fn legend(&self) -> Vec<(Style, Point)> {
        let Picture { cast, traces, .. } = self.picture;
        let stages = STAGES.iter().enumerate().rev();
        let stages = stages.filter(|(rank, _)| self.seen.iter().any(|it| it.stage == Some(*rank)));
        let rest = [
            cast.as_ref().map(|_| SHAPE),
            cast.as_ref().and_then(|it| it.bounds).map(|_| BOUNDS),
            self.seen.iter().find_map(|mark| mark.contact).map(|_| CONTACT),
        ];
        let is_shown = |trace: &&Trace| {
            let points = trace.path.flattened(trace.at).concat();
            points.into_iter().chain([trace.at]).any(|point| self.shows(around(point, 0.0)))
        };
        let shown: Vec<_> = traces.iter().filter(is_shown).collect();
        let used = TRACES.iter().filter(|it| shown.iter().any(|own| own.role == it.role));
        let traces = used.map(|it| Style {
            label: it.label,
            icon: "",
            glyph: it.icon,
            ..Style::of(it.colour)
        });
        let entries = stages.map(|(_, it)| *it).chain(rest.into_iter().flatten()).chain(traces);
        let mut next = [MARGIN, LEGEND_ROW - 4.0];
        let place = |entry: Style| {
            let width = 34.0 + 0.94 * LETTER * entry.label.len() as f64;
            let at = if next[0] + width > WIDTH { [MARGIN, next[1] + LEGEND_ROW] } else { next };
            next = add(at, [width, 0.0]);
            (entry, at)
        };
        entries.filter(|entry| !entry.label.is_empty()).map(place).collect()
    }

    fn map(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let size = format_args!(r#"width="{WIDTH}" height="{}""#, self.map_height);
        writeln!(
            f,
            r#"<svg y="{HEADING_HEIGHT}" {size}><rect {size} fill="{}"/>"#,
            PALETTE.ground
        )?;
        self.grid(f)?;
        self.picture.others.iter().try_for_each(|cast| self.cast(f, cast, 0.45))?;
        self.picture.cast.iter().try_for_each(|cast| self.cast(f, cast, 1.0))?;
        self.seen.iter().try_for_each(|mark| self.unit(f, mark))?;
        self.picture.traces.iter().try_for_each(|trace| self.trace(f, trace))?;
        self.labels(f)?;
        self.scale_bar(f)?;
        if let rest @ 1.. = self.picture.units.len() - self.seen.len() {
            let at = [MARGIN, self.map_height - 10.0];
            text(f, format_args!("{rest} outside the picture"), at, PALETTE.soft, "")?;
        }
        writeln!(f, "</svg>")
    }
}

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ([file, subject], legend) = (self.heading, self.legend());
        let foot = HEADING_HEIGHT + self.map_height;
        let height = foot + legend.last().map_or(0.0, |(_, [_, y])| y + LEGEND_ROW - 4.0);
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" "#)?;
        write!(f, r#"width="{WIDTH}" height="{height}" stroke-linejoin="round" "#)?;
        writeln!(f, r#"font-family="system-ui, sans-serif" font-size="12">"#)?;
        writeln!(f, "<title>{}: {}</title>", Text(file, usize::MAX), Text(subject, usize::MAX))?;
        writeln!(f, r#"<rect width="{WIDTH}" height="{height}" fill="{}"/>"#, PALETTE.grid)?;
        self.heading(f)?;
        self.map(f)?;
        for (entry, at) in legend {
            let at = add(at, [8.0, foot]);
            glyph(f, entry.icon, at, entry)?;
            glyph(f, entry.glyph, at, Style { width: 1.7, ..Style::of(entry.colour) })?;
            text(f, entry.label, add(at, [14.0, 4.0]), PALETTE.soft, "")?;
        }
        writeln!(f, "</svg>")
    }
}

fn name_of(mark: &DrawnUnit) -> String {
    mark.name.clone().unwrap_or_else(|| format!("#{}", mark.id))
}

fn note_on(mark: &DrawnUnit) -> String {
    let label = style::of_stage(mark.stage).label;
    mark.reason.map_or_else(|| label.into(), |reason| format!("{label} ({reason})"))
}
