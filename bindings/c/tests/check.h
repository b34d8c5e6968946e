// What the tests share.

#ifndef CHECK_H
#define CHECK_H

#include <hitlock.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(holds) check_at((holds), #holds, __FILE__, __LINE__)
#define OK(call) CHECK((call) == HL_STATUS_OK)
/// The call must fail with this status, and a message that has these words.
#define FAILS(status, words, call)                                                                 \
    CHECK((call) == HL_STATUS_##status && strstr(hl_last_error(), (words)) != NULL)

#define WALL HL_TAG(0)

static inline void check_at(int holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nlast error: %s\n", file, line, what, hl_last_error());
        exit(1);
    }
}

static inline int is_near(hl_Fx value, double expected) {
    const double off = hl_fx_to_double(value) - expected;
    return off > -0.001 && off < 0.001;
}

static inline int is_at(hl_Vec2 point, double x, double y) {
    return is_near(point.x, x) && is_near(point.y, y);
}

static inline uint64_t checksum_of(const hl_Sim *sim) {
    uint64_t checksum = 0;
    OK(hl_sim_checksum(sim, &checksum));
    return checksum;
}

/// On the x axis, all of radius 1: hero 1 at 0, enemies 2 at 4 and 3 at 8, and enemy 4 at 16
/// behind wall 9, whose faces are at 11 and 13.
static inline hl_World *lane(uint32_t rules) {
    const int32_t places[] = {0, 4, 8, 16, 12};
    hl_UnitDef units[5];
    for (uint32_t i = 0; i < COUNT(units); i++) {
        units[i] = hl_default_unit();
        units[i].id = i + 1;
        units[i].user = 100 + i + 1;
        units[i].shape = hl_circle(hl_fx(1));
        units[i].position = hl_xy(places[i], 0);
        units[i].faction = i > 0 && i < 4;
    }
    units[0].blocked_by = WALL;
    units[4].id = 9;
    units[4].shape = hl_box(hl_xy(1, 50));
    units[4].tags = WALL;
    hl_World *world = NULL;
    OK(hl_world_create(rules, NULL, &world));
    OK(hl_world_insert(world, units, COUNT(units)));
    return world;
}

static inline hl_Sim *lane_sim(uint32_t rules) {
    hl_World *world = lane(rules);
    hl_Sim *sim = NULL;
    OK(hl_sim_create(world, &sim));
    OK(hl_world_destroy(world));
    return sim;
}

/// Task 7: the hero's bolt, which flies the whole lane in one tick.
static inline hl_Commands *bolt(void) {
    hl_TaskDef task = hl_default_task();
    task.user = 70;
    task.blocked_by = WALL;
    HL_SET(task.query.caster, 1);
    HL_SET(task.velocity, hl_xy(20, 0));
    HL_SET(task.range, hl_fx(20));
    hl_Commands *commands = NULL;
    OK(hl_commands_create(&commands));
    OK(hl_commands_start(commands, 7, &task));
    return commands;
}

void test_maths(void);
void test_world(void);
void test_sim(void);
void test_replay(void);
void test_misuse(void);

#endif
