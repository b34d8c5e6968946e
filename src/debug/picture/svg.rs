//! A picture as a standalone SVG file.

use std::fmt::{self, Display, Formatter, Write};

use super::markup::{BOUNDS, CENTRED, CONTACT, DOT, Pen, Text, glyph, text};
use super::path::{Figure, Point, add};
use super::style::{self, PALETTE, STAGES, TRACES};
use super::{Cast, Mark, Picture, Rect, Trace, around};
use crate::debug::prelude::*;

const WIDTH: f64 = 1100.0;
const HEIGHT: f64 = 700.0;
/// The map is at the left; the funnel and the legend take the rest.
const MAP_WIDTH: f64 = 840.0;
const PANEL: f64 = MAP_WIDTH + 24.0;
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
}

impl<'a> Svg<'a> {
    pub fn new(picture: &'a Picture, heading: [&'a str; 2]) -> Self {
        let [left, bottom, right, top] = picture.focus;
        let scale = (MAP_WIDTH / (right - left)).min(HEIGHT / (top - bottom));
        Self { picture, heading, centre: [left.midpoint(right), bottom.midpoint(top)], scale }
    }

    fn pixel(&self, [x, y]: Point) -> Point {
        [
            MAP_WIDTH / 2.0 + (x - self.centre[0]) * self.scale,
            HEIGHT / 2.0 - (y - self.centre[1]) * self.scale,
        ]
    }

    fn reach(&self, mark: &Mark) -> f64 {
        self.picture.bodies[mark.body].reach.max(mark.circle.unwrap_or(0.0))
    }

    fn sees(&self, mark: &Mark) -> bool {
        let [left, bottom, right, top] = mark.bounds.unwrap_or(around(mark.at, self.reach(mark)));
        let ([left, top], [right, bottom]) = (self.pixel([left, top]), self.pixel([right, bottom]));
        right >= 0.0 && left <= MAP_WIDTH && bottom >= 0.0 && top <= HEIGHT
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
        pen: Pen<'_>,
    ) -> fmt::Result {
        let ([x, y], scale) = (self.pixel(at), self.scale as f32);
        let place = format_args!("translate({x:.2} {y:.2}) scale({scale} -{scale})");
        writeln!(f, r#"<path d="{path}" transform="{place}" {}/>"#, pen.attributes(self.scale))
    }

    fn line(&self, f: &mut Formatter<'_>, at: Point, by: Point, pen: Pen<'_>) -> fmt::Result {
        self.shape(f, format!("M0 0L{} {}", by[0], by[1]), at, pen)
    }

    fn bounds(&self, f: &mut Formatter<'_>, rect: Rect, pen: Pen<'_>) -> fmt::Result {
        let [left, bottom, right, top] = rect;
        let path = format!("M0 0H{}V{}H0Z", (right - left) as f32, (top - bottom) as f32);
        self.shape(f, &path, [left, bottom], pen)
    }

    fn grid(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let gap = self.grid_step() * self.scale;
        let [x, y] = self.pixel([0.0; 2]).map(|origin| origin.rem_euclid(gap));
        let mut path = String::new();
        for along in (0..=(MAP_WIDTH / gap) as u32).map(|line| f64::from(line) * gap) {
            write!(path, "M{:.1} 0V{HEIGHT}M0 {:.1}H{MAP_WIDTH}", x + along, y + along)?;
        }
        glyph(f, &path, [0.0; 2], Pen::of(PALETTE.grid))
    }

    fn cast(&self, f: &mut Formatter<'_>, cast: &Cast, opacity: f64) -> fmt::Result {
        let pen = Pen { opacity, ..Pen::of(PALETTE.shape) };
        if let Some(bounds) = cast.bounds {
            self.bounds(f, bounds, BOUNDS)?;
        }
        if let (Some(motion), Some(swept)) = (cast.motion, &cast.swept) {
            self.shape(f, swept, cast.at, Pen { width: 0.0, fill: 0.12, ..pen })?;
            self.shape(f, &cast.path, add(cast.at, motion), Pen { dash: &[4.0, 3.0], ..pen })?;
            self.line(f, cast.at, motion, pen)?;
        }
        self.shape(f, &cast.path, cast.at, Pen { width: 1.6, fill: 0.14, ..pen })?;
        glyph(f, DOT, self.pixel(cast.at), Pen { fill: 1.0, ..pen })
    }

    fn unit(&self, f: &mut Formatter<'_>, mark: &Mark) -> fmt::Result {
        let (style, path) = (style::of_stage(mark.stage), &self.picture.bodies[mark.body].path);
        let (pen, title) = (Pen::of(style.colour), format!("{}: {}", name_of(mark), note_on(mark)));
        writeln!(f, r#"<g data-unit="{}" data-stage="{}">"#, mark.id, style.name)?;
        writeln!(f, "<title>{}</title>", Text(&title, usize::MAX))?;
        if let Some(bounds) = mark.bounds {
            self.bounds(f, bounds, Pen { opacity: 0.25, ..pen })?;
        }
        if let Some(motion) = mark.motion {
            self.line(f, mark.at, motion, Pen { opacity: 0.5, ..pen })?;
            self.shape(f, path, add(mark.at, motion), Pen { opacity: 0.3, ..pen })?;
        }
        self.shape(f, path, mark.at, Pen::body(style))?;
        if let Some(radius) = mark.circle {
            let circle = Figure::ring(radius, 0.0).path();
            self.shape(f, &circle, mark.at, Pen { dash: &[1.0, 3.0], ..pen })?;
        }
        glyph(f, style.glyph, self.pixel(mark.at), Pen { width: 1.7, ..pen })?;
        if let Some(point) = mark.contact {
            glyph(f, DOT, self.pixel(point), CONTACT)?;
        }
        writeln!(f, "</g>")
    }

    fn trace(&self, f: &mut Formatter<'_>, trace: &Trace) -> fmt::Result {
        let own = style::of_trace(trace.role);
        let pen = Pen { width: own.width, dash: own.dash, fill: own.fill, ..Pen::of(own.colour) };
        match own.glyph {
            "" => self.shape(f, &trace.path, trace.at, pen),
            sign => glyph(f, sign, self.pixel(trace.at), Pen { width: 1.7, ..pen }),
        }
    }

    /// Names the units that got furthest, and leaves out a label that would cover another.
    fn labels(&self, f: &mut Formatter<'_>, seen: &[&Mark]) -> fmt::Result {
        let matters = |mark: &&&Mark| seen.len() <= MOST_LABELS || mark.name.is_some();
        let mut taken: Vec<[f64; 3]> = Vec::new();
        for mark in seen.iter().rev().filter(matters).take(MOST_LABELS) {
            let (name, note) = (name_of(mark), mark.reason.unwrap_or("").replace('_', " "));
            let half = name.chars().count().min(28).max(note.len()) as f64 * LETTER / 2.0;
            let below = (self.reach(mark) * self.scale).max(6.0) + 15.0;
            let [x, y] = add(self.pixel(mark.at), [0.0, below]);
            if taken.iter().all(|it| (it[0] - x).abs() > it[2] + half || (it[1] - y).abs() > 26.0) {
                taken.push([x, y, half]);
                text(f, Text(&name, 28), [x, y], PALETTE.text, CENTRED)?;
                text(f, note, [x, y + 13.0], style::of_stage(mark.stage).colour, CENTRED)?;
            }
        }
        Ok(())
    }

    fn scale_bar(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let step = self.grid_step();
        let bar = format!("M0-5V0H{:.2}V-5", step * self.scale);
        glyph(f, &bar, [PANEL, HEIGHT - 24.0], Pen::of(PALETTE.soft))?;
        let length = format_args!("{step} unit{}", if step == 1.0 { "" } else { "s" });
        text(f, length, [PANEL + step * self.scale + 10.0, HEIGHT - 23.0], PALETTE.soft, "")
    }

    fn funnel(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let most = self.picture.units.len().max(1) as f64;
        for (row, step) in (0..).zip(&self.picture.funnel) {
            let y = 108.0 + 42.0 * f64::from(row);
            let count =
                format_args!(r#"<tspan font-size="17" font-weight="bold">{}</tspan>"#, step.count);
            text(f, format_args!("{count} {}", step.label), [PANEL, y], PALETTE.text, "")?;
            let colour = if step.stage + 1 == STAGES.len() { PALETTE.rim } else { PALETTE.shape };
            for (part, colour) in [(1.0, PALETTE.grid), (step.count as f64 / most, colour)] {
                let bar = format!("M0 0H{:.1}", (part * (WIDTH - PANEL - 24.0)).ceil());
                glyph(f, &bar, [PANEL, y + 11.0], Pen { width: 6.0, ..Pen::of(colour) })?;
            }
        }
        Ok(())
    }

    fn legend(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const RING: &str = "M10 0A10 10 0 0 1-10 0A10 10 0 0 1 10 0Z";
        const SQUARE: &str = "M-10-9H10V9H-10Z";
        let stages = STAGES.iter().rev().map(|it| (it.label, RING, Pen::body(it), it.glyph));
        let rest = [
            ("The shape, as tested", SQUARE, Pen { fill: 0.14, ..Pen::of(PALETTE.shape) }, ""),
            ("Broad-phase bounds", SQUARE, BOUNDS, ""),
            ("Point of contact", DOT, CONTACT, ""),
        ];
        let used =
            TRACES.iter().filter(|it| self.picture.traces.iter().any(|own| own.role == it.role));
        let traces = used.map(|it| (it.label, "", Pen::of(it.colour), it.icon));
        let rows: Vec<_> = stages.chain(rest).chain(traces).collect();
        let pitch = (310.0 / rows.len() as f64).min(31.0);
        for (row, (label, outline, pen, sign)) in (0..).zip(rows) {
            let at = [PANEL + 10.0, 330.0 + pitch * f64::from(row)];
            glyph(f, outline, at, pen)?;
            glyph(f, sign, at, Pen { width: 1.7, ..Pen::of(pen.colour) })?;
            text(f, label, add(at, [22.0, 4.0]), PALETTE.soft, "")?;
        }
        Ok(())
    }

    fn map(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, r#"<svg width="{MAP_WIDTH}" height="{HEIGHT}">"#)?;
        self.grid(f)?;
        self.picture.others.iter().try_for_each(|cast| self.cast(f, cast, 0.45))?;
        self.picture.cast.iter().try_for_each(|cast| self.cast(f, cast, 1.0))?;
        let mut seen: Vec<&Mark> =
            self.picture.units.iter().filter(|mark| self.sees(mark)).collect();
        seen.sort_by_key(|mark| mark.stage);
        seen.iter().try_for_each(|mark| self.unit(f, mark))?;
        self.picture.traces.iter().try_for_each(|trace| self.trace(f, trace))?;
        self.labels(f, &seen)?;
        writeln!(f, "</svg>")?;
        match self.picture.units.len() - seen.len() {
            0 => Ok(()),
            rest => text(
                f,
                format_args!("{rest} outside the picture"),
                [PANEL, HEIGHT - 50.0],
                PALETTE.soft,
                "",
            ),
        }
    }
}

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [file, subject] = self.heading;
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" "#)?;
        write!(f, r#"width="{WIDTH}" height="{HEIGHT}" stroke-linejoin="round" "#)?;
        writeln!(f, r#"font-family="system-ui, sans-serif" font-size="12">"#)?;
        writeln!(f, "<title>{}: {}</title>", Text(file, usize::MAX), Text(subject, usize::MAX))?;
        writeln!(f, r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="{}"/>"#, PALETTE.ground)?;
        self.map(f)?;
        glyph(
            f,
            &format!("M0 0V{HEIGHT}"),
            [MAP_WIDTH, 0.0],
            Pen { opacity: 0.3, ..Pen::of(PALETTE.soft) },
        )?;
        text(
            f,
            Text(subject, 24),
            [PANEL, 40.0],
            PALETTE.text,
            r#" font-size="15" font-weight="bold""#,
        )?;
        text(f, Text(file, 32), [PANEL, 61.0], PALETTE.soft, "")?;
        self.funnel(f)?;
        self.legend(f)?;
        self.scale_bar(f)?;
        writeln!(f, "</svg>")
    }
}

fn name_of(mark: &Mark) -> String {
    mark.name.clone().unwrap_or_else(|| format!("#{}", mark.id))
}

fn note_on(mark: &Mark) -> String {
    let label = style::of_stage(mark.stage).label;
    mark.reason.map_or_else(|| label.into(), |reason| format!("{label} ({reason})"))
}
