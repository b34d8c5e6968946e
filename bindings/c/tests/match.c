// The match of bindings/match/README.md, in the folder that is the working one.

#define _POSIX_C_SOURCE 199309L // for clock_gettime

#include <inttypes.h>
#include <time.h>

#include "check.h"

#define SOLDIER HL_TAG(0)
enum { SOLDIERS = 1000, SQUADS = 20, SQUAD = SOLDIERS / SQUADS, TICKS = 600, CONTENT = 1 };

/// The game's own state, which it rolls back itself.
typedef struct {
    hl_Fx health[SOLDIERS], score;
    hl_Rng rng;
} State;

static State state;
static hl_TaskDef abilities[5];
static hl_Sim *sim;
static hl_Recorder *recorder;
static hl_Commands *commands;
static uint8_t bytes[1 << 25];

static hl_World *arena(void) {
    hl_World *world = NULL;
    OK(hl_world_create(0, NULL, &world));
    static hl_UnitDef units[SOLDIERS];
    for (uint32_t id = 0; id < SOLDIERS; id++) {
        units[id] = (hl_UnitDef){.id = id, .faction = id % 2, .dead = 1, .mass = hl_fx(1)};
        units[id].shape = hl_circle(hl_fx_ratio(1, 2));
        units[id].tags = SOLDIER;
    }
    OK(hl_world_insert(world, units, SOLDIERS));
    uint8_t cells[32 * 32];
    for (int i = 0; i < 32 * 32; i++) {
        const int x = i % 32, y = i / 32;
        cells[i] = x % 31 == 0 || y % 31 == 0 || (x % 6 == 3 && y % 8 > 3);
    }
    const hl_UnitDef wall = {.id = SOLDIERS, .position = hl_xy(-64, -64)};
    size_t count = 0;
    OK(hl_walls_from_grid(&wall, hl_fx(4), cells, 32, 32, units, SOLDIERS, &count));
    OK(hl_world_insert(world, units, count));
    return world;
}

static hl_Decision decide(hl_Context *context, const hl_Strike *strike, void *user) {
    (void)context, (void)user;
    if (hl_rng_chance(&state.rng, hl_fx_ratio(1, 8))) {
        return HL_DECISION_DODGE;
    }
    const hl_Fx luck = hl_rng_fx(&state.rng, hl_fx_ratio(1, 2), hl_fx_ratio(3, 2));
    const hl_Fx damage = hl_fx_mul(hl_fx((int32_t)strike->task_user), luck);
    hl_Fx *health = &state.health[strike->unit];
    *health = hl_fx_sub(*health, strike->is_burst ? hl_fx_div(damage, hl_fx(3)) : damage);
    return health->bits > 0 ? HL_DECISION_ACCEPT : HL_DECISION_KILL;
}

static void revive(uint64_t id) {
    state.health[id] = hl_fx(100);
    const hl_Fx x = hl_rng_fx(&state.rng, hl_fx(-58), hl_fx(58));
    const hl_Fx y = hl_rng_fx(&state.rng, hl_fx(-58), hl_fx(58));
    OK(hl_commands_set(commands, id, &(hl_UnitChange){.dead = HL_SOME(0)}));
    OK(hl_commands_place(commands, id, hl_vec2(x, y), hl_fx(8)));
}

static hl_Vec2 position_of(uint64_t id) {
    hl_Vec2 position;
    OK(hl_world_position(hl_sim_world(sim), id, &position));
    return position;
}

static void think(uint64_t now, uint64_t id, const hl_Hit *target) {
    const hl_Fx speed = hl_fx_ratio(1, 8);
    if (!target) {
        const hl_Angle heading = hl_rng_fx(&state.rng, hl_fx(0), hl_fx(360));
        const hl_Vec2 way = hl_vec2_mul(hl_angle_direction(heading), hl_fx(2));
        OK(hl_commands_walk_to(commands, id, hl_vec2_add(position_of(id), way), speed, NULL, 0));
        return;
    }
    const int64_t ability = hl_rng_int(&state.rng, 0, 4);
    hl_TaskDef task = abilities[ability];
    HL_SET(task.query.caster, id);
    HL_SET(task.query.aim, position_of(target->id));
    if (ability == 0) {
        HL_SET(task.homing, target->id);
    }
    OK(hl_commands_start(commands, now * SOLDIERS + id, &task));
    OK(ability == 0 ? hl_commands_halt(commands, id)
                    : hl_commands_walk_to(commands, id, task.query.aim.value, speed, NULL, 0));
}

static void tick(void) {
    static hl_SimEvent events[4096];
    const hl_QueryDef look = {.nearest = HL_SOME(hl_fx(6)), .require_tags = SOLDIER};
    hl_Hit hits[SQUAD];
    size_t ends[SQUAD], count = 0;
    uint64_t squad[SQUAD], now = 0;
    OK(hl_sim_tick(sim, &now));
    OK(hl_commands_clear(commands));
    for (uint64_t i = 0; i < SQUAD; i++) {
        squad[i] = now % SQUADS + i * SQUADS;
    }
    OK(hl_world_query_each(hl_sim_world(sim), &look, ends, NULL, squad, SQUAD, hits, SQUAD,
                           &count));
    for (size_t i = 0, start = 0; i < SQUAD; start = ends[i++]) {
        if (state.health[squad[i]].bits > 0) {
            think(now, squad[i], ends[i] > start ? &hits[start] : NULL);
        } else {
            revive(squad[i]);
        }
    }
    OK(hl_sim_run(sim, commands, decide, NULL, NULL, NULL));
    OK(hl_sim_events(sim, events, COUNT(events), &count));
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == HL_EVENT_KIND_HIT || events[i].kind == HL_EVENT_KIND_ARRIVED) {
            state.score = hl_fx_add(state.score, events[i].time);
        }
    }
    OK(hl_take_math_error());
    OK(hl_recorder_end_tick(recorder, &state.rng.bits));
}

/// Plays five ticks on a wrong guess, and takes them back.
static void mispredict(void) {
    const State saved = state;
    hl_Snapshot *snapshot = NULL;
    OK(hl_snapshot_create(sim, &snapshot));
    hl_rng_next_u32(&state.rng);
    for (int i = 0; i < 5; i++) {
        tick();
    }
    OK(hl_sim_restore(sim, snapshot));
    OK(hl_snapshot_destroy(snapshot));
    state = saved;
}

static uint64_t play(void) {
    OK(hl_recorder_destroy(recorder) | hl_sim_destroy(sim));
    hl_World *world = arena();
    const hl_RecorderDef def = {.rollback = 1, .content = CONTENT};
    OK(hl_sim_create(world, &sim));
    OK(hl_world_destroy(world));
    OK(hl_recorder_create(sim, &def, NULL, NULL, 0, &recorder));
    state = (State){.rng = hl_rng(16)};
    for (uint64_t now = 0; now < TICKS; now++) {
        if (now % 100 == 50) {
            mispredict();
        }
        tick();
        OK(hl_recorder_confirm(recorder, now + 1));
    }
    OK(hl_recorder_finish(recorder));
    uint64_t checksum = checksum_of(sim) ^ state.rng.bits;
    for (size_t id = 0; id < SOLDIERS; id++) {
        checksum = checksum * 31 + (uint64_t)state.health[id].bits;
    }
    return checksum * 31 + (uint64_t)state.score.bits;
}

static size_t load(const char *path) {
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    CHECK(feof(file));
    fclose(file);
    return size;
}

static void store(const char *path, size_t size) {
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL && fwrite(bytes, 1, size, file) == size);
    CHECK(fclose(file) == 0);
}

static void store_results(void) {
    hl_Snapshot *snapshot = NULL;
    size_t size = 0;
    OK(hl_recorder_bytes(recorder, bytes, sizeof bytes, &size));
    store("c.hlr", size);
    OK(hl_snapshot_create(sim, &snapshot));
    OK(hl_snapshot_to_bytes(snapshot, CONTENT, bytes, sizeof bytes, &size));
    store("c.hls", size);
    OK(hl_snapshot_destroy(snapshot));
}

static uint64_t resume(void) {
    hl_Snapshot *snapshot = NULL;
    OK(hl_snapshot_from_bytes(bytes, load("rust.hls"), CONTENT, &snapshot));
    OK(hl_sim_destroy(sim));
    OK(hl_sim_from_snapshot(snapshot, &sim));
    OK(hl_snapshot_destroy(snapshot));
    for (int i = 0; i < 10; i++) {
        OK(hl_sim_step(sim, NULL));
    }
    return checksum_of(sim);
}

static int64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(void) {
    const char *const tags[] = {"soldier"}, *const runs = getenv("HITLOCK_MATCH_RUNS");
    hl_Abilities *file = NULL;
    size_t count = 0;
    OK(hl_abilities_parse((const char *)bytes, load("abilities.toml"), tags, 1, &file));
    OK(hl_abilities_tasks(file, abilities, COUNT(abilities), &count));
    OK(hl_abilities_destroy(file));
    OK(hl_commands_create(&commands));

    uint64_t checksum = 0;
    int64_t best = INT64_MAX;
    for (long run = runs ? strtol(runs, NULL, 10) : 1; run > 0; run--) {
        const int64_t start = microseconds();
        checksum = play();
        const int64_t taken = microseconds() - start;
        best = taken < best ? taken : best;
    }
    store_results();
    printf("c %016" PRIx64 " %016" PRIx64 " %" PRId64 "\n", checksum, resume(), best);
    OK(hl_recorder_destroy(recorder) | hl_commands_destroy(commands) | hl_sim_destroy(sim));
    return 0;
}
