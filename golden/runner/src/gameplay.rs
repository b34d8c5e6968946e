//! The table of the maths for gameplay: powers, steering, interception and random choices.

use hitlock::{Angle, Fx, Pose, Rng, Vec2, fx, intercept};

use crate::tables::{Table, angle, number, shape, shown, vector};

pub(crate) fn table(table: &mut Table) {
    numbers(table);
    angles(table);
    vectors(table);
    draws(table);
}

/// A number of two decimals from `-most` to `most`.
fn typed(rng: &mut Rng, most: i64) -> Fx {
    Fx::from_ratio(rng.int(-100 * most..=100 * most) as i32, 100)
}

/// In even rows a typed number, and in odd rows one of any size up to `bits`.
fn mixed(rng: &mut Rng, row: i32, bits: i64) -> Fx {
    if row % 2 == 0 { typed(rng, 50) } else { number(rng, bits) }
}

fn mixed_vector(rng: &mut Rng, row: i32) -> Vec2 {
    if row % 2 == 0 { Vec2::new(typed(rng, 50), typed(rng, 50)) } else { vector(rng, 61) }
}

fn numbers(table: &mut Table) {
    table.section("bits, their text, to ten places", 300, |_, i| {
        let value = Fx::from_ratio(i / 3 - 5, 10) + Fx::from_bits((i % 3 - 1).into());
        format!("{} {value} {value:.10}", value.to_bits())
    });
    table.section("a, b, a % b, rem_euclid, sign of a, a moved towards 1 by b", 500, |rng, i| {
        let (a, b) = (mixed(rng, i, 63), mixed(rng, i, 63));
        let [rest, wrapped] = [a.checked_rem(b), a.checked_rem_euclid(b)].map(shown);
        format!("{a} {b} {rest} {wrapped} {} {}", a.signum(), a.move_towards(Fx::ONE, b))
    });
    table.section("a, m, n, a * n, a / n, m / n", 500, |rng, i| {
        let (a, [m, n]) = (mixed(rng, i, 63), [(); 2].map(|()| mixed(rng, i, 63).to_int()));
        let results = [a.checked_mul_int(n), a.checked_div_int(n), Fx::checked_from_ratio(m, n)];
        format!("{a} {m} {n} {}", results.map(shown).join(" "))
    });
    table.section("a, n, a to the nth", 1000, |rng, i| {
        // The nearer to 1, the greater the power that fits.
        let (a, most) = match i % 3 {
            0 => (typed(rng, 3), 30),
            1 => (number(rng, 63), 3),
            _ => (Fx::ONE + number(rng, 32 - i64::from(i % 31)), 1 << (i % 31)),
        };
        let n = rng.int(-most..=most) as i32;
        format!("{a} {n} {}", shown(a.checked_powi(n)))
    });
    table.section("a, exp a, b, ln b", 1000, |rng, i| {
        let a = if i % 4 == 1 { rng.fx(fx!(-24)..fx!(23)) } else { mixed(rng, i, 38) % fx!(24) };
        let b = mixed(rng, i, 62).abs();
        format!("{a} {} {b} {}", shown(a.checked_exp()), shown(b.checked_ln()))
    });
}

fn angles(table: &mut Table) {
    table.section("a, asin a, acos a", 600, |rng, i| {
        let a = if i % 3 == 0 { Fx::ONE - number(rng, 32) } else { mixed(rng, i, 40) % Fx::ONE };
        format!("{a} {} {}", Angle::asin(a).degrees(), Angle::acos(a).degrees())
    });
    table.section(
        "angles a and b, k, abs a, a * k, a / k, a turned towards b by k",
        500,
        |rng, i| {
            let (a, b, k) = (angle(rng), angle(rng), mixed(rng, i, 63));
            let results = [Some(a.abs()), Some(a * k), (k != Fx::ZERO).then(|| a / k)];
            format!("{a} {b} {k} {} {}", results.map(shown).join(" "), a.rotate_towards(b, k))
        },
    );
}

fn vectors(table: &mut Table) {
    let title = "a, b, k, distance squared, within k, a moved towards b by k, a clamped to k";
    table.section(title, 800, |rng, i| {
        let (a, b, k) = (mixed_vector(rng, i), mixed_vector(rng, i), mixed(rng, i, 61).abs());
        let (square, is_within) = (shown(a.distance_squared(b).to_fx()), a.is_within(b, k));
        format!("{a} {b} {k} {square} {is_within} {} {}", a.move_towards(b, k), a.clamp_length(k))
    });
    let title = "a, b, k, a reflected by b, a projected on b, a turned towards b by k";
    table.section(title, 800, |rng, i| {
        let (a, b, k) = (mixed_vector(rng, i), mixed_vector(rng, i), typed(rng, 180).abs());
        format!("{a} {b} {k} {} {} {}", a.reflect(b), a.project(b), a.rotate_towards(b, k))
    });
    table.section("from, speed, target, its velocity, time, point, velocity", 800, |rng, i| {
        let [from, target, drift] = [(); 3].map(|()| mixed_vector(rng, i));
        let speed = if i % 5 == 0 { drift.length() } else { 2 * mixed(rng, i, 61).abs() };
        let lead = intercept(from, speed, target, drift);
        let lead = lead.map(|lead| format!("{} {} {}", lead.time(), lead.point(), lead.velocity()));
        format!("{from} {speed} {target} {drift} {}", shown(lead))
    });
}

fn draws(table: &mut Table) {
    table.section("state, 0 to n shuffled", 300, |rng, i| {
        let (state, mut items) = (rng.to_bits(), Vec::from_iter(0..i % 12));
        rng.shuffle(&mut items);
        format!("{state} {items:?}")
    });
    table.section("state, weights, the index chosen", 500, |rng, i| {
        let weights = Vec::from_iter((0..i % 7).map(|_| mixed(rng, i, 63)));
        let state = rng.to_bits();
        format!("{state} {weights:?} {}", shown(rng.weighted(weights.iter().copied())))
    });
    for scale in [Fx::from_bits(8), Fx::ONE, Fx::from_int(1 << 22)] {
        let title = format!("state, shape, facing, a point in it, at sizes near {scale}");
        table.section(&title, 400, |rng, i| {
            let ((name, shape), facing) = (shape(rng, i % 8, scale), angle(rng));
            let placed = shape.place(Pose::new(Vec2::ZERO, facing)).expect("it is in range");
            let state = rng.to_bits();
            format!("{state} {name} {facing} {}", shown(rng.point_in(&placed)))
        });
    }
}
