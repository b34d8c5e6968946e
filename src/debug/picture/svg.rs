//! A picture as a standalone SVG file.

use std::fmt::{self, Display, Formatter, Write};

use super::drawing::{Drawing, Ink, Item};
use super::markup::{LABEL, Text, glyph, text};
use super::path::{Point, add};
use super::style::{self, PALETTE, STAGES, Style};
use super::{DrawnUnit, Picture, Rect, around};
use crate::Stage;
use crate::debug::prelude::*;

/// The map is as wide and as high as its subject needs, between the heading and the legend.
const WIDTHS: [f64; 2] = [560.0, 900.0];
const MAP_HEIGHTS: [f64; 2] = [170.0, 520.0];
const HEADING_ROW: f64 = 56.0;
/// In a narrower picture the funnel has a row of its own.
const ONE_ROW_WIDTH: f64 = 860.0;
const LEGEND_ROW: f64 = 22.0;
const MARGIN: f64 = 16.0;
const MOST_LABELS: usize = 40;
/// About what a character of a label takes, in pixels.
const LETTER: f64 = 6.8;

/// Prints the SVG.
pub struct Svg<'a> {
    picture: &'a Picture,
    drawing: Drawing,
    /// The file, and what of it is shown.
    heading: [&'a str; 2],
    centre: Point,
    /// Pixels for one unit.
    scale: f64,
    width: f64,
    map_height: f64,
    /// The units on the map, those that got furthest last.
    seen: Vec<&'a DrawnUnit>,
}

impl<'a> Svg<'a> {
    pub fn new(picture: &'a Picture, heading: [&'a str; 2]) -> Self {
        let ([left, bottom, right, top], [least, most]) = (picture.focus, MAP_HEIGHTS);
        let scale = (WIDTHS[1] / (right - left)).min(most / (top - bottom));
        let width = (scale * (right - left)).max(WIDTHS[0]).round();
        let map_height = (scale * (top - bottom)).max(least).round();
        let centre = [left.midpoint(right), bottom.midpoint(top)];
        let (drawing, seen) = (picture.drawing(None), Vec::new());
        let mut svg = Self { picture, drawing, heading, centre, scale, width, map_height, seen };
        svg.seen = picture.units.iter().filter(|mark| svg.sees(mark)).collect();
        svg.seen.sort_by_key(|mark| (mark.note.is_some(), mark.stage));
        svg
    }

    fn pixel(&self, [x, y]: Point) -> Point {
        [
            self.width / 2.0 + (x - self.centre[0]) * self.scale,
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
        right >= 0.0 && left <= self.width && bottom >= 0.0 && top <= self.map_height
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

    fn grid(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let gap = self.grid_step() * self.scale;
        let [x, y] = self.pixel([0.0; 2]).map(|origin| origin.rem_euclid(gap));
        let (mut path, side) = (String::new(), self.width.max(self.map_height));
        for along in (0..=(side / gap) as u32).map(|line| f64::from(line) * gap) {
            write!(path, "M{:.1} 0V{side}M0 {:.1}H{side}", x + along, y + along)?;
        }
        glyph(f, &path, [0.0; 2], Style::of(PALETTE.grid))
    }

    fn item(&self, f: &mut Formatter<'_>, &Item(sprite, at, _, place): &Item) -> fmt::Result {
        let mark = place.map(|place| &self.picture.units[place]);
        if let Some(mark) = mark {
            let (stage, title) = (style::of_stage(mark.stage).name, title_of(mark));
            writeln!(f, r#"<g data-unit="{}" data-stage="{stage}">"#, mark.id)?;
            writeln!(f, "<title>{}</title>", Text(&title, usize::MAX))?;
        }
        for stroke in &self.drawing.sprites[sprite].strokes {
            let (pen, at) = (self.drawing.pens[stroke.pen], add(at, stroke.offset));
            match &stroke.ink {
                Ink::Path(path) => self.shape(f, path, at, pen)?,
                Ink::Glyph(sign) => glyph(f, sign, self.pixel(at), pen)?,
            }
        }
        mark.map_or(Ok(()), |_| writeln!(f, "</g>"))
    }

    /// Whether any of an item may be on the map.
    fn has(&self, &Item(sprite, at, _, place): &Item) -> bool {
        let strokes = self.drawing.sprites[sprite].strokes.iter();
        let points = strokes.flat_map(|stroke| match &stroke.ink {
            Ink::Path(path) => path.flattened(add(at, stroke.offset)).concat(),
            Ink::Glyph(_) => vec![add(at, stroke.offset)],
        });
        match place {
            Some(place) => self.sees(&self.picture.units[place]),
            None => points
                .map(|at| around(at, 0.0))
                .reduce(super::union)
                .is_some_and(|all| self.shows(all)),
        }
    }

    /// Names the units that got furthest. A label goes below its unit, or else above, or is left out.
    fn labels(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let matters = |mark: &&&DrawnUnit| {
            let is_few = self.seen.len() <= MOST_LABELS && !mark.is_scenery;
            is_few || mark.name.is_some() || mark.note.is_some()
        };
        let (mut taken, mut bystanders) = (Vec::<Rect>::new(), Vec::new());
        for mark in self.seen.iter().rev().filter(matters).take(MOST_LABELS) {
            let is_candidate = mark.stage > Some(style::rank(Stage::Broad));
            let reason = mark
                .reason
                .filter(|_| is_candidate && !mark.is_scenery)
                .unwrap_or("")
                .replace('_', " ");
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
            let x = x.clamp(half + 4.0, self.width - half - 4.0);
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
        let x = self.width - MARGIN - length;
        glyph(f, &format!("M0-5V0H{length:.2}V-5"), [x, y], Style::of(PALETTE.soft))?;
        let words = format_args!("{step} unit{}", if step == 1.0 { "" } else { "s" });
        text(f, words, [x + length / 2.0, y - 7.0], PALETTE.soft, LABEL)
    }

    fn heading_height(&self) -> f64 {
        let has_two_rows = self.width < ONE_ROW_WIDTH && !self.picture.funnel.is_empty();
        if has_two_rows { HEADING_ROW + 36.0 } else { HEADING_ROW }
    }

    fn heading(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [file, subject] = self.heading;
        let bold = r#" font-size="16" font-weight="bold""#;
        text(f, Text(subject, 26), [MARGIN, 25.0], PALETTE.text, bold)?;
        text(f, Text(file, 42), [MARGIN, 43.0], PALETTE.soft, "")?;
        let (steps, most) = (&self.picture.funnel, self.picture.units.len().max(1) as f64);
        let (mut right, y) = (self.width - MARGIN, self.heading_height() - 29.0);
        for step in steps.iter().rev() {
            let letters = step.label.len() as f64 + 1.5 * step.count.to_string().len() as f64;
            let width = LETTER * letters.max(8.0);
            let count = format_args!("<tspan{bold}>{}</tspan> {}", step.count, step.label);
            text(f, count, [right - width, y], PALETTE.text, "")?;
            let colour = if step.stage + 1 == STAGES.len() { PALETTE.rim } else { PALETTE.shape };
            for (part, colour) in [(1.0, PALETTE.ground), (step.count as f64 / most, colour)] {
                let bar = format!("M0 0H{:.1}", (part * width).ceil());
                glyph(
                    f,
                    &bar,
                    [right - width, y + 11.0],
                    Style { width: 5.0, ..Style::of(colour) },
                )?;
            }
            right -= width + 12.0;
        }
        Ok(())
    }

    /// What the map has, each with its place below that.
    fn legend(&self) -> Vec<(Style, Point)> {
        let mut next = [MARGIN, LEGEND_ROW - 4.0];
        let place = |entry: Style| {
            let width = 38.0 + 0.94 * LETTER * entry.label.len() as f64;
            let at =
                if next[0] + width > self.width { [MARGIN, next[1] + LEGEND_ROW] } else { next };
            next = add(at, [width, 0.0]);
            (entry, at)
        };
        self.drawing.legend(|item| self.has(item)).into_iter().map(place).collect()
    }

    fn map(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let size = format_args!(r#"width="{}" height="{}""#, self.width, self.map_height);
        writeln!(
            f,
            r#"<svg y="{}" {size}><rect {size} fill="{}"/>"#,
            self.heading_height(),
            PALETTE.ground
        )?;
        self.grid(f)?;
        self.drawing
            .items
            .iter()
            .filter(|item| self.has(item))
            .try_for_each(|item| self.item(f, item))?;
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
        let (width, foot) = (self.width, self.heading_height() + self.map_height);
        let height = foot + legend.last().map_or(0.0, |(_, [_, y])| y + LEGEND_ROW - 4.0);
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" "#)?;
        write!(f, r#"width="{width}" height="{height}" stroke-linejoin="round" "#)?;
        writeln!(f, r#"font-family="system-ui, sans-serif" font-size="12">"#)?;
        writeln!(f, "<title>{}: {}</title>", Text(file, usize::MAX), Text(subject, usize::MAX))?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, PALETTE.grid)?;
        self.heading(f)?;
        self.map(f)?;
        for (entry, at) in legend {
            let at = add(at, [8.0, foot]);
            glyph(f, entry.icon, at, entry.of_icon())?;
            text(f, entry.label, add(at, [14.0, 4.0]), PALETTE.soft, "")?;
        }
        writeln!(f, "</svg>")
    }
}

fn name_of(mark: &DrawnUnit) -> String {
    mark.name.clone().unwrap_or_else(|| format!("#{}", mark.id))
}

fn title_of(mark: &DrawnUnit) -> String {
    let wall = style::of_wall(mark.wall).filter(|_| mark.is_scenery);
    let label = wall.unwrap_or(*style::of_stage(mark.stage)).label;
    match (name_of(mark), mark.reason.filter(|_| wall.is_none())) {
        (name, Some(reason)) => format!("{name}: {label} ({reason})"),
        (name, None) if label.is_empty() => name,
        (name, None) => format!("{name}: {label}"),
    }
}
