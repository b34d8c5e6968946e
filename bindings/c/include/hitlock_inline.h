// The part of hitlock.h that needs no call into the library. Include that, not this.

#ifndef HITLOCK_INLINE_H
#define HITLOCK_INLINE_H

#include <string.h>

#include "hitlock.h"

/// A task's duration that never runs out.
#define HL_FOREVER UINT64_MAX
/// The tag with this number, 0 to 63.
#define HL_TAG(number) (UINT64_C(1) << (number))
/// As `through_walls`, any wall.
#define HL_ALL_TAGS UINT64_MAX
/// The faction of a wall that is no building, as a world gives it.
#define HL_FACTION_NONE UINT32_MAX
/// Gives an optional field a value: `HL_SET(task.range, hl_fx(13))`.
#define HL_SET(field, given) ((void)((field).value = (given), (field).is_set = 1))
/// The same in an initialiser: `{.range = HL_SOME(hl_fx(13))}`.
#define HL_SOME(given)                                                                             \
    { NULL, 1, (given) }

/// The number that has these bits.
static inline hl_Fx hl_fx_from_bits(int64_t bits) {
    hl_Fx number;
    number.bits = bits;
    return number;
}

/// A whole number. For others, see hl_fx_ratio, hl_fx_parse and hl_fx_from_double.
static inline hl_Fx hl_fx(int32_t whole) { return hl_fx_from_bits(whole * (INT64_C(1) << 32)); }

/// The nearest number to a fraction.
static inline hl_Fx hl_fx_ratio(int32_t numerator, int32_t denominator) {
    return hl_fx_div(hl_fx(numerator), hl_fx(denominator));
}

/// The whole part, towards zero.
static inline int32_t hl_fx_to_int(hl_Fx number) {
    return (int32_t)(number.bits / (INT64_C(1) << 32));
}

/// For drawing. Never let a float back into the game.
static inline double hl_fx_to_double(hl_Fx number) { return (double)number.bits / 4294967296.0; }

static inline hl_Vec2 hl_vec2(hl_Fx x, hl_Fx y) {
    hl_Vec2 vector = {x, y};
    return vector;
}

/// A vector of whole numbers.
static inline hl_Vec2 hl_xy(int32_t x, int32_t y) { return hl_vec2(hl_fx(x), hl_fx(y)); }

/// The heights from `low` to `high`, with both.
static inline hl_Height hl_height(hl_Fx low, hl_Fx high) {
    hl_Height height = {1, low, high};
    return height;
}

#ifdef __cplusplus
#define HL_DEFAULT(Type, function)                                                                 \
    static inline Type function(void) { return Type(); }
#else
#define HL_DEFAULT(Type, function)                                                                 \
    static inline Type function(void) {                                                            \
        Type def;                                                                                  \
        memset(&def, 0, sizeof def);                                                               \
        return def;                                                                                \
    }
#endif
HL_DEFAULT(hl_Shape, hl_point)
HL_DEFAULT(hl_WorldDef, hl_default_world)
HL_DEFAULT(hl_UnitDef, hl_default_unit)
HL_DEFAULT(hl_UnitChange, hl_default_change)
HL_DEFAULT(hl_WalkerDef, hl_default_walker)
HL_DEFAULT(hl_QueryDef, hl_default_query)
HL_DEFAULT(hl_TaskDef, hl_default_task)
HL_DEFAULT(hl_RecorderDef, hl_default_recorder)
#undef HL_DEFAULT

static inline hl_Shape hl_circle(hl_Fx radius) {
    hl_Shape shape = hl_point();
    shape.kind = HL_SHAPE_KIND_CIRCLE;
    shape.radius = radius;
    return shape;
}

/// A slice of a circle, `arc` degrees wide in all and centred on the facing.
static inline hl_Shape hl_sector(hl_Fx radius, hl_Fx arc) {
    hl_Shape shape = hl_circle(radius);
    shape.kind = HL_SHAPE_KIND_SECTOR;
    shape.arc = arc;
    return shape;
}

static inline hl_Shape hl_box(hl_Vec2 half_extents) {
    hl_Shape shape = hl_point();
    shape.kind = HL_SHAPE_KIND_BOX;
    shape.half_extents = half_extents;
    return shape;
}

static inline hl_Shape hl_capsule(hl_Vec2 from, hl_Vec2 to, hl_Fx radius) {
    hl_Shape shape = hl_circle(radius);
    shape.kind = HL_SHAPE_KIND_CAPSULE;
    shape.from = from;
    shape.to = to;
    return shape;
}

/// A convex polygon. One of more than 16 corners is refused when it is used.
static inline hl_Shape hl_polygon(const hl_Vec2 *points, uint32_t count) {
    hl_Shape shape = hl_point();
    shape.kind = HL_SHAPE_KIND_POLYGON;
    shape.points_count = points ? count : 0;
    for (uint32_t i = 0; i < shape.points_count && i < sizeof shape.points / sizeof *points; i++) {
        shape.points[i] = points[i];
    }
    return shape;
}

/// A ray from one point of the world to another. A caster then says only whose enemies it hits: its
/// facing does not turn the ray.
static inline hl_QueryDef hl_ray_between(hl_Vec2 from, hl_Vec2 to) {
    hl_QueryDef ray = hl_default_query();
    ray.space = HL_QUERY_SPACE_WORLD;
    ray.offset = from;
    HL_SET(ray.sweep, hl_vec2_sub(to, from));
    return ray;
}

/// Makes an empty world. `rules` is 0 for the newest, or a version that a shipped game pins. `def`
/// may be null.
static inline hl_Status hl_world_create(uint32_t rules, const hl_WorldDef *def, hl_World **world) {
    return hl_world_create_for_layout(HL_LAYOUT, rules, def, world);
}

/// hl_sim_run with a handler of hits alone. A simulation finds its recorder by itself.
static inline hl_Status hl_sim_step_with(hl_Sim *sim, const hl_Commands *commands,
                                         hl_Recorder *recorder, hl_Handler on_hit, void *user,
                                         const uint64_t *explain) {
    (void)recorder;
    return hl_sim_run(sim, commands, on_hit, NULL, user, explain);
}

// C would cut `hl_fx(0.5)` down to 0. A float has no `|`, so now that does not compile.
#define HL_WHOLE(number) ((number) | 0) // for a fraction, use hl_fx_ratio or hl_fx_parse
#define hl_fx(whole) hl_fx(HL_WHOLE(whole))
#define hl_fx_from_bits(bits) hl_fx_from_bits(HL_WHOLE(bits))
#define hl_fx_ratio(numerator, denominator) hl_fx_ratio(HL_WHOLE(numerator), HL_WHOLE(denominator))
#define hl_xy(x, y) hl_xy(HL_WHOLE(x), HL_WHOLE(y))

#endif
