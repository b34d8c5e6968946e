#include <math.h>

#include "check.h"

static void numbers(void) {
    hl_Fx tenth = {0};
    char text[32];
    size_t count = 0;
    OK(hl_fx_parse("-0.1", &tenth));
    CHECK(tenth.bits == -429496730 && hl_fx_ratio(-1, 10).bits == tenth.bits);
    CHECK(hl_fx_from_double(-0.1).bits == tenth.bits);
    OK(hl_fx_format(tenth, text, sizeof text, &count));
    CHECK(strcmp(text, "-0.1") == 0 && count == 5);
    FAILS(SHORT_BUFFER, "5 are needed", hl_fx_format(tenth, text, 4, &count));
    FAILS(BAD_TEXT, "", hl_fx_parse("one", &tenth));

    const hl_Fx x = hl_fx_ratio(-5, 2);
    CHECK(is_near(hl_fx_add(x, hl_fx(1)), -1.5) && is_near(hl_fx_sub(x, hl_fx(1)), -3.5));
    CHECK(is_near(hl_fx_mul(x, x), 6.25) && is_near(hl_fx_rem(x, hl_fx(2)), -0.5));
    CHECK(is_near(hl_fx_floor(x), -3) && is_near(hl_fx_ceil(x), -2) && hl_fx_to_int(x) == -2);
    CHECK(is_near(hl_fx_round(x), -3) && is_near(hl_fx_abs(x), 2.5));
    CHECK(is_near(hl_fx_lerp(hl_fx(2), hl_fx(6), hl_fx_ratio(1, 4)), 3));
    CHECK(is_near(hl_fx_move_towards(hl_fx(2), hl_fx(6), hl_fx(1)), 3));
    CHECK(is_near(hl_fx_sqrt(hl_fx(2)), 1.4142) && is_near(hl_fx_powi(x, 3), -15.625));
    CHECK(is_near(hl_fx_exp(hl_fx(1)), 2.7183) && is_near(hl_fx_ln(hl_fx(10)), 2.3026));
}

static void angles_and_vectors(void) {
    const hl_Vec2 a = hl_xy(3, 4), b = hl_xy(-1, 2), up = hl_xy(0, 7);
    const hl_Fx half = hl_fx_ratio(1, 2);
    CHECK(is_near(hl_angle_wrap(hl_fx(270)), -90) && is_near(hl_vec2_angle(up), 90));
    CHECK(is_at(hl_angle_direction(hl_fx(60)), 0.5, 0.866));
    CHECK(is_near(hl_angle_asin(half), 30) && is_near(hl_angle_acos(half), 60));
    CHECK(is_near(hl_angle_mul(hl_fx(100), hl_fx(3)), -60));
    CHECK(is_near(hl_angle_rotate_towards(hl_fx(170), hl_fx(-100), hl_fx(30)), -160));
    CHECK(is_at(hl_vec2_add(a, b), 2, 6) && is_at(hl_vec2_sub(a, b), 4, 2));
    CHECK(is_at(hl_vec2_mul(a, half), 1.5, 2) && is_at(hl_vec2_div(a, half), 6, 8));
    CHECK(is_near(hl_vec2_dot(a, b), 5) && is_near(hl_vec2_cross(a, b), 10));
    CHECK(is_near(hl_vec2_length(a), 5) && is_near(hl_vec2_distance(a, b), 4.4721));
    CHECK(hl_vec2_is_within(a, b, hl_fx(5)) && !hl_vec2_is_within(a, b, hl_fx(4)));
    CHECK(hl_vec2_compare_distances(a, up, b) == -1 && hl_vec2_compare_distances(a, b, b) == 0);
    CHECK(is_at(hl_vec2_normalize(a), 0.6, 0.8) && is_at(hl_vec2_normalize(hl_xy(0, 0)), 0, 0));
    CHECK(is_at(hl_vec2_with_length(a, hl_fx(10)), 6, 8));
    CHECK(is_at(hl_vec2_clamp_length(a, hl_fx(1)), 0.6, 0.8));
    CHECK(is_at(hl_vec2_rotate(a, hl_fx(90)), -4, 3) && is_at(hl_vec2_lerp(a, b, half), 1, 3));
    CHECK(is_at(hl_vec2_rotate_towards(a, up, hl_fx(90)), 0, 5));
    CHECK(is_at(hl_vec2_move_towards(a, hl_xy(3, 9), hl_fx(2)), 3, 6));
    CHECK(is_at(hl_vec2_reflect(a, up), 3, -4) && is_at(hl_vec2_project(a, up), 0, 4));

    hl_Intercept shot;
    hl_Bool found = 0;
    OK(hl_intercept(hl_xy(0, 0), hl_fx(5), hl_xy(8, 0), hl_xy(0, 3), &shot, &found));
    CHECK(found && is_near(shot.time, 2) && is_at(shot.point, 8, 6) && is_at(shot.velocity, 4, 3));
    OK(hl_intercept(hl_xy(0, 0), hl_fx(1), hl_xy(8, 0), hl_xy(3, 0), &shot, &found));
    CHECK(!found);
}

static void generator(void) {
    hl_Rng rng = hl_rng(7), twin = rng;
    const uint64_t low = hl_rng_next_u32(&twin), high = hl_rng_next_u32(&twin);
    CHECK(hl_rng_next_u64(&rng) == (high << 32 | low));

    const hl_Fx weights[] = {hl_fx(0), hl_fx(3), hl_fx(0)};
    size_t index = 0;
    OK(hl_rng_weighted(&rng, weights, 3, &index));
    CHECK(index == 1);

    uint16_t items[] = {0x100, 0x201, 0x302, 0x403, 0x504, 0x605, 0x706, 0x807};
    unsigned seen = 0, moved = 0;
    OK(hl_rng_shuffle(&rng, items, COUNT(items), sizeof *items));
    for (unsigned i = 0; i < COUNT(items); i++) {
        CHECK(items[i] >> 8 == (items[i] & 0xff) + 1);
        seen |= 1U << (items[i] & 0xff);
        moved += (items[i] & 0xffU) != i;
    }
    CHECK(seen == 0xff && moved > 0);

    const hl_Shape storm = hl_circle(hl_fx(3));
    hl_Vec2 point;
    OK(hl_rng_point_in(&rng, &storm, hl_xy(100, 50), hl_fx(0), &point));
    CHECK(hl_vec2_is_within(point, hl_xy(100, 50), hl_fx(3)));

    twin = rng;
    FAILS(BAD_ARGUMENT, "none is above 0", hl_rng_weighted(&rng, weights, 1, &index));
    CHECK(hl_rng_int(&rng, 5, 4) == 0 && rng.bits == twin.bits);
    FAILS(BAD_ARGUMENT, "high", hl_take_math_error());
    CHECK(hl_rng_next_u32(NULL) == 0);
    FAILS(BAD_ARGUMENT, "null", hl_take_math_error());
}

static void faults(void) {
    const hl_Fx most = hl_fx_from_bits(INT64_MAX);
    CHECK(hl_fx_div(hl_fx(1), hl_fx(0)).bits == 0 && is_near(hl_fx_add(hl_fx(1), hl_fx(1)), 2));
    FAILS(ARITHMETIC, "division by zero", hl_take_math_error());
    OK(hl_take_math_error());
    CHECK(hl_vec2_length(hl_vec2(most, most)).bits == 0);
    FAILS(ARITHMETIC, "overflow", hl_take_math_error());
    CHECK(hl_fx_from_double(NAN).bits == 0);
    FAILS(BAD_ARGUMENT, "NaN", hl_take_math_error());
}

void test_maths(void) {
    numbers();
    angles_and_vectors();
    OK(hl_take_math_error());
    generator();
    faults();
}
