#include "check.h"

static void handles(void) {
    hl_World *world = lane(0), *unmade = NULL;
    hl_Sim *sim = lane_sim(0), *gone = lane_sim(0);
    size_t count = 0;
    OK(hl_sim_destroy(gone) | hl_sim_destroy(NULL));
    hl_Sim *later = lane_sim(0);
    FAILS(BAD_HANDLE, "sim: the handle is null", hl_sim_step(NULL, NULL));
    FAILS(BAD_HANDLE, "destroyed", hl_sim_step(gone, NULL));
    FAILS(BAD_HANDLE, "destroyed", hl_sim_destroy(gone));
    FAILS(BAD_HANDLE, "destroyed", hl_world_count(hl_sim_world(gone), &count));
    FAILS(BAD_HANDLE, "another kind", hl_sim_step((hl_Sim *)world, NULL));
    FAILS(BAD_ARGUMENT, "give that commands", hl_world_remove((hl_World *)hl_sim_world(sim), 1));
    FAILS(UNKNOWN_RULES, "version 99", hl_world_create(99, NULL, &unmade));
    FAILS(NEWER, "another version", hl_world_create_for_layout(HL_LAYOUT ^ 1, 0, NULL, &unmade));
    FAILS(BAD_ARGUMENT, "world: it is null", hl_world_create(0, NULL, NULL));
    OK(hl_sim_destroy(later) | hl_sim_destroy(sim) | hl_world_destroy(world));
}

static void values(void) {
    hl_World *world = lane(0);
    uint64_t before = 0, after = 0;
    OK(hl_world_checksum(world, &before));
    hl_UnitDef units[] = {{.id = 20}, {.id = 21, .faction = 64}};
    FAILS(TOO_MANY, "unit 21: faction", hl_world_insert(world, units, 2));
    units[1] = units[0];
    FAILS(DUPLICATE_UNIT, "20", hl_world_insert(world, units, 2));
    FAILS(BAD_ARGUMENT, "units: it is null", hl_world_insert(world, NULL, 1));
    FAILS(BAD_ARGUMENT, "larger than memory", hl_world_insert(world, units, SIZE_MAX));
    units[0].shape.radius = hl_fx(1);
    FAILS(BAD_ARGUMENT, "give it a kind", hl_world_insert(world, units, 1));
    units[0].shape = hl_circle(hl_fx(-1));
    FAILS(NEGATIVE, "radius -1", hl_world_insert(world, units, 1));
    units[0] = (hl_UnitDef){.id = 20, .faction = 1, .wall = HL_STOPS_ALL};
    FAILS(BAD_ARGUMENT, "`building`", hl_world_insert(world, units, 1));
    const uint64_t ids[] = {1, 2};
    const hl_Vec2 positions[] = {hl_xy(1, 1), hl_xy(1 << 25, 0)};
    FAILS(OUT_OF_RANGE, "position", hl_world_set_positions(world, ids, positions, 2));
    OK(hl_world_checksum(world, &after));
    CHECK(after == before);

    hl_Hit hit = {.id = 77};
    size_t count = 0;
    hl_QueryDef query = {.shape = hl_circle(hl_fx(30))};
    FAILS(SHORT_BUFFER, "holds 1", hl_world_query(world, &query, &hit, 1, &count));
    CHECK(count == 5 && hit.id == 77);
    FAILS(BAD_ARGUMENT, "count", hl_world_query(world, &query, &hit, 1, NULL));
    query.targets = 99;
    FAILS(BAD_ARGUMENT, "targets: 99", hl_world_query(world, &query, &hit, 1, &count));
    query.exclude_count = 33;
    FAILS(TOO_MANY, "exclude", hl_world_query(world, &query, &hit, 1, &count));
    OK(hl_world_destroy(world));
}

/// As a compiler that only warns would build it.
static void a_plain_number_for_an_optional_field(void) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wint-conversion"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
    const hl_TaskDef task = {.query = {.caster = 256}};
#pragma GCC diagnostic pop
    FAILS(BAD_ARGUMENT, "caster: it is optional, so give it by HL_SOME", hl_task_check(&task));
}

/// Whatever bits a definition holds, the answer is an ordinary status.
static void definitions_with_stray_bytes(void) {
    hl_Sim *sim = lane_sim(0);
    hl_Commands *commands = NULL;
    OK(hl_commands_create(&commands));
    for (size_t place = 0; place < sizeof(hl_TaskDef); place += 4) {
        hl_TaskDef task = {.velocity = HL_SOME(hl_xy(3, 0)), .range = HL_SOME(hl_fx(5))};
        task.query.shape = hl_capsule(hl_xy(0, 0), hl_xy(1, 0), hl_fx(1));
        memset((char *)&task + place, place % 8 ? 0x80 : 0xff, 4);
        CHECK(hl_commands_start(commands, place, &task) != HL_STATUS_PANIC);
    }
    OK(hl_sim_step(sim, commands));
    OK(hl_commands_destroy(commands) | hl_sim_destroy(sim));
}

typedef struct {
    hl_Sim *sim, *other;
    hl_Commands *commands;
    hl_Context *kept;
    hl_Decision answer;
} Caller;

static hl_Decision call_back(hl_Context *context, const hl_Strike *strike, void *user) {
    Caller *caller = user;
    size_t count = 0;
    (void)strike;
    caller->kept = context;
    FAILS(BUSY, "a handler uses its context", hl_sim_step(caller->sim, NULL));
    FAILS(BUSY, "sim", hl_world_count(hl_sim_world(caller->sim), &count));
    FAILS(BUSY, "sim", hl_sim_destroy(caller->sim));
    FAILS(BUSY, "commands", hl_commands_clear(caller->commands));
    OK(hl_sim_step(caller->other, caller->commands));
    OK(hl_world_count(hl_context_world(context), &count));
    return caller->answer;
}

static void calls_back(uint32_t rules) {
    Caller caller = {lane_sim(rules), lane_sim(rules), bolt(), NULL, 1234};
    hl_Sim *undisturbed = lane_sim(rules);
    FAILS(HANDLER_FAILED, "1234 is no decision",
          hl_sim_run(caller.sim, caller.commands, call_back, NULL, &caller, NULL));
    caller.answer = HL_DECISION_ACCEPT;
    OK(hl_sim_run(caller.sim, caller.commands, call_back, NULL, &caller, NULL));
    OK(hl_sim_step(undisturbed, caller.commands));
    CHECK(checksum_of(caller.sim) == checksum_of(undisturbed));
    FAILS(BAD_HANDLE, "until that returns", hl_context_kill(caller.kept, 2));
    OK(hl_sim_destroy(caller.sim) | hl_sim_destroy(caller.other) | hl_sim_destroy(undisturbed));
    OK(hl_commands_destroy(caller.commands));
}

void test_misuse(void) {
    handles();
    values();
    a_plain_number_for_an_optional_field();
    definitions_with_stray_bytes();
    calls_back(1);
    calls_back(2);
}
