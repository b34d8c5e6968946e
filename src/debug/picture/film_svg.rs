//! A film as SVG. Each track is one element, with SMIL animations of its place and its presence.

use std::fmt::{self, Display, Formatter};

use super::film::{Film, Track};
use super::markup::Text;
use super::path::Point;
use super::style::PALETTE;
use super::{Rect, padded};
use crate::debug::prelude::*;

const MOST_SIZE: [f64; 2] = [900.0, 600.0];
/// A track may be so many pixels off, which saves most of its points.
const SLOP_PIXELS: f64 = 1.2;

type Key = (f64, Point);

/// Prints the SVG.
pub struct FilmSvg<'a> {
    film: &'a Film,
    title: &'a str,
    frame: Rect,
    /// Pixels for one unit.
    scale: f64,
    seconds: f64,
}

impl<'a> FilmSvg<'a> {
    pub fn new(film: &'a Film, title: &'a str, ticks_per_second: u32) -> Self {
        let frame @ [left, bottom, right, top] = padded(film.bounds.unwrap_or_default(), 0.01);
        let scale = (MOST_SIZE[0] / (right - left)).min(MOST_SIZE[1] / (top - bottom));
        let seconds = film.ticks.max(1.0) / f64::from(ticks_per_second.max(1));
        Self { film, title, frame, scale, seconds }
    }

    fn pixel(&self, [x, y]: Point) -> Point {
        [(x - self.frame[0]) * self.scale, (self.frame[3] - y) * self.scale]
    }

    /// The part of the film that has passed.
    fn part(&self, ticks: f64) -> String {
        let text = format!("{:.4}", (ticks / self.film.ticks).min(1.0));
        let digits = text.trim_end_matches('0').trim_end_matches('.');
        digits.strip_prefix('0').filter(|rest| !rest.is_empty()).unwrap_or(digits).into()
    }

    fn animate(&self, f: &mut Formatter<'_>, element: &str, keys: &[(f64, String)]) -> fmt::Result {
        let (times, values): (Vec<_>, Vec<_>) =
            keys.iter().map(|(ticks, value)| (self.part(*ticks), &value[..])).unzip();
        let (times, values, seconds) = (times.join(";"), values.join(";"), self.seconds as f32);
        write!(
            f,
            r#"<{element} values="{values}" keyTimes="{times}" dur="{seconds}" repeatCount="indefinite"/>"#
        )
    }

    fn track(&self, f: &mut Formatter<'_>, track: &Track) -> fmt::Result {
        let points: Vec<_> = track.keys.iter().map(|&(time, at)| (time, self.pixel(at))).collect();
        let (first, last, end) = (points[0], points[points.len() - 1], self.film.ticks);
        let middle = (end / 2.0).floor();
        let still = points.iter().find(|key| key.0 >= middle).unwrap_or(&last).1;
        let is_still = points.iter().all(|key| key.1 == first.1);
        let hidden = if (first.0..=track.until).contains(&middle) { "" } else { r#" opacity="0""# };
        // What never moves has its exact place, so that flush walls are drawn flush.
        let place =
            if is_still { format!("{:.2} {:.2}", still[0], still[1]) } else { spell(still) };
        write!(f, r##"<use href="#c{}" transform="translate({place})"{hidden}>"##, track.sprite)?;
        if !is_still {
            let ends = [
                (first.0 > 0.0).then_some((0.0, first.1)),
                (last.0 < end).then_some((end, last.1)),
            ];
            let keys = ends[0].into_iter().chain(simplified(&points)).chain(ends[1]);
            let keys: Vec<_> = keys.map(|(time, at)| (time, spell(at))).collect();
            self.animate(f, r#"animateTransform attributeName="transform""#, &keys)?;
        }
        let changes = [
            (first.0 > 0.0, 0.0, "0"),
            (true, first.0, "1"),
            (track.until < end, track.until, "0"),
        ];
        let keys: Vec<_> = changes.iter().filter(|it| it.0).map(|it| (it.1, it.2.into())).collect();
        if keys.len() > 1 {
            self.animate(f, r#"animate attributeName="opacity" calcMode="discrete""#, &keys)?;
        }
        writeln!(f, "</use>")
    }
}

impl Display for FilmSvg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [width, height] = self.pixel([self.frame[2], self.frame[1]]).map(f64::ceil);
        let size = format_args!(r#"width="{width}" height="{height}""#);
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {size} "#
        )?;
        writeln!(f, r#"stroke-linejoin="round" stroke-linecap="round">"#)?;
        writeln!(f, "<title>{}</title>\n<defs>", Text(self.title, usize::MAX))?;
        for (number, (path, pen)) in self.film.sprites.iter().enumerate() {
            let (path, pen) = (path.in_pixels(self.scale), pen.attributes(1.0));
            writeln!(f, r#"<path id="c{number}" d="{path}" {pen}/>"#)?;
        }
        writeln!(f, r#"</defs><rect {size} fill="{}"/>"#, PALETTE.ground)?;
        let mut tracks: Vec<_> = self.film.tracks.iter().collect();
        tracks.sort_by_key(|track| track.kind);
        tracks.into_iter().try_for_each(|track| self.track(f, track))?;
        writeln!(f, "</svg>")
    }
}

fn spell([x, y]: Point) -> String {
    format!("{x:.0} {y:.0}")
}

/// The keys between which even motion keeps near the whole track, by Douglas and Peucker's method.
fn simplified(track: &[Key]) -> Vec<Key> {
    let (mut kept, mut ends) = (vec![0], vec![track.len() - 1]);
    while let Some(&end) = ends.last() {
        let start = kept[kept.len() - 1];
        let ((from_time, from), (to_time, to)) = (track[start], track[end]);
        let error = |place: usize| {
            let (time, at) = track[place];
            let part = (time - from_time) / (to_time - from_time).max(f64::MIN_POSITIVE);
            let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * part - at[axis]);
            x.hypot(y)
        };
        let worst = (start + 1..end).max_by(|&a, &b| error(a).total_cmp(&error(b)));
        match worst.filter(|&place| error(place) > SLOP_PIXELS) {
            Some(place) => ends.push(place),
            None => kept.extend(ends.pop()),
        }
    }
    kept.into_iter().map(|place| track[place]).collect()
}
