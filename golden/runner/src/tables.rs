//! Tables of what a replay does not store: the maths that games call, and gaps.
//!
//! A table is frozen like a trace. To cover more, add another.

use std::fmt::Write;

use hitlock::{Angle, Fx, Pose, Rng, Shape, Vec2, fx, narrow};
use twox_hash::XxHash3_64;

/// Rows that are written out for each function. The rest are hashed.
const SHOWN: usize = 40;

/// The text of the table of this name.
pub fn table(name: &str) -> Option<String> {
    let mut table = Table { text: String::new(), rng: Rng::new(1) };
    match name {
        "trig" => trig(&mut table),
        "arithmetic" => arithmetic(&mut table),
        "rng" => rng(&mut table),
        "gaps" => gaps(&mut table),
        "gameplay" => crate::gameplay::table(&mut table),
        _ => return None,
    }
    Some(table.text)
}

pub(crate) struct Table {
    text: String,
    rng: Rng,
}

impl Table {
    pub(crate) fn section(
        &mut self,
        title: &str,
        count: usize,
        mut row: impl FnMut(&mut Rng, i32) -> String,
    ) {
        let rows: Vec<_> = (0..count).map(|i| row(&mut self.rng, i as i32) + "\n").collect();
        let (shown, hash) = (rows[..SHOWN].concat(), XxHash3_64::oneshot(rows.concat().as_bytes()));
        writeln!(self.text, "# {title}\n{shown}# XXH3 of all {count} rows: {hash:016x}\n").unwrap();
    }
}

/// A number of up to `bits` bits and a sign, with every length equally likely.
pub(crate) fn number(rng: &mut Rng, bits: i64) -> Fx {
    Fx::from_bits(rng.next_u64() as i64 >> rng.int(63 - bits..=63))
}

pub(crate) fn vector(rng: &mut Rng, bits: i64) -> Vec2 {
    Vec2::new(number(rng, bits), number(rng, bits))
}

pub(crate) fn angle(rng: &mut Rng) -> Angle {
    Angle::from_degrees(rng.fx(fx!(-180)..fx!(180)))
}

pub(crate) fn shown(value: Option<impl ToString>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}

fn trig(table: &mut Table) {
    let sin_cos = |degrees| {
        let (sin, cos) = Angle::from_degrees(degrees).sin_cos();
        format!("{degrees} {sin} {cos}")
    };
    table.section("degrees, sin, cos", 360, |_, i| sin_cos(Fx::from_int(i * 15 % 360 + i / 24)));
    table.section("degrees, sin, cos", 500, |rng, _| sin_cos(number(rng, 63)));
    table.section("degrees, sin, cos", 3000, |rng, _| sin_cos(angle(rng).degrees()));
    table.section("y, x, atan2", 3000, |rng, i| {
        let Vec2 { x, y } = if i % 2 == 0 { vector(rng, 63) } else { angle(rng).direction() };
        format!("{y} {x} {}", Angle::atan2(y, x).degrees())
    });
    table.section("x, y, degrees, rotated", 1000, |rng, _| {
        let (from, by) = (vector(rng, 56), angle(rng));
        let to = from.rotate(by);
        format!("{} {} {} {} {}", from.x, from.y, by.degrees(), to.x, to.y)
    });
}

fn arithmetic(table: &mut Table) {
    let product = |a: Fx, b: Fx| {
        let [times, over, root] = [a.checked_mul(b), a.checked_div(b), a.checked_sqrt()].map(shown);
        format!("{a} {b} {times} {over} {root}")
    };
    let ends = [Fx::MIN, Fx::MAX, fx!(0.5), -Fx::ULP, Fx::ZERO, fx!(46341), fx!(-3)];
    let title = "a, b, a * b, a / b, sqrt a";
    table.section(title, 49, |_, i| product(ends[i as usize / 7], ends[i as usize % 7]));
    table.section(title, 3000, |rng, _| product(number(rng, 63), number(rng, 63)));
    table.section("a, b, t, lerp, a rounded", 1000, |rng, _| {
        let (a, b, t) = (number(rng, 62), number(rng, 62), rng.fx(Fx::ZERO..Fx::ONE));
        format!("{a} {b} {t} {} {}", a.lerp(b, t), a.round())
    });
    table.section("x, y, length, normalized", 2000, |rng, _| {
        let v = vector(rng, 60);
        let unit = v.normalize().map(|unit| format!("{} {}", unit.x, unit.y));
        format!("{} {} {} {}", v.x, v.y, v.length(), shown(unit))
    });
    table.section("text, its bits", 1000, |rng, _| {
        let text = format!("{}.{}e{}", rng.int(-99..=99), rng.next_u64(), rng.int(-12..=9));
        format!("{text} {}", shown(text.parse().ok().map(Fx::to_bits)))
    });
}

fn rng(table: &mut Table) {
    table.section("seed, next_u32, next_u64, state", 500, |_, i| {
        let seed = (i as u64).wrapping_sub(2);
        let mut rng = Rng::new(seed);
        format!("{seed} {} {} {}", rng.next_u32(), rng.next_u64(), rng.to_bits())
    });
    table.section("state, n, int in -n..=n, fx in -1..3, chance of 0.3", 2000, |rng, i| {
        let (state, n) = (rng.to_bits(), (i64::MAX / 3 * 2) >> (i * 5 % 64));
        let (int, fx) = (rng.int(-n..=n), rng.fx(fx!(-1)..fx!(3)));
        format!("{state} {n} {int} {fx} {}", rng.chance(fx!(0.3)))
    });
}

/// The first five kinds can be bodies.
pub(crate) fn shape(rng: &mut Rng, kind: i32, scale: Fx) -> (&'static str, Shape) {
    let [a, b, c, d] = [(); 4].map(|()| rng.fx(fx!(0.25)..Fx::ONE) * scale);
    let (from, to, arc) = (Vec2::new(-a, b), Vec2::new(c, -d), rng.fx(Fx::ONE..fx!(360)));
    let (name, shape) = match kind {
        0 => ("point", Ok(Shape::point())),
        1 => ("circle", Shape::circle(a)),
        2 => ("box", Shape::rect(Vec2::new(a, b))),
        3 => ("capsule", Shape::capsule(from, to, a)),
        4 => ("polygon", Shape::polygon(&[from, to, Vec2::new(scale, scale)])),
        5 => ("tapered", Shape::tapered_capsule(from, to, a, b)),
        6 => ("sector", Shape::sector(a, arc)),
        _ => ("band", Shape::ring_sector(a + b, arc, b)),
    };
    (name, shape.expect("every size is in range"))
}

fn gaps(table: &mut Table) {
    for scale in [Fx::from_bits(64), Fx::ONE, Fx::from_int(1 << 22)] {
        let title = format!("shape, body, gap, point, normal, at sizes near {scale}");
        table.section(&title, 600, |rng, i| {
            let [(name, shape), (body_name, body)] =
                [i / 5 % 8, i % 5].map(|k| shape(rng, k, scale));
            let [pose, body_pose] = [(); 2].map(|()| {
                Pose::new(Vec2::new(rng.fx(-scale..scale), rng.fx(-scale..scale)), angle(rng))
            });
            let (shape, body) = (shape.place(pose).unwrap(), body.place_body(body_pose).unwrap());
            let found = narrow::separation(&shape, &body).expect("no shape is empty");
            let (point, normal) = (found.point(), found.normal());
            let numbers =
                [found.gap(), point.x, point.y, normal.x, normal.y].map(|n| n.to_string());
            format!("{name} {body_name} {}", numbers.join(" "))
        });
    }
}
