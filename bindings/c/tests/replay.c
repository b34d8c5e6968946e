#include "check.h"

static uint8_t bytes[2][8192];

static void snapshots(void) {
    hl_Sim *sim = lane_sim(0), *twin = NULL;
    hl_Snapshot *saved = NULL, *loaded = NULL;
    size_t size = 0;
    uint64_t number = 0;
    OK(hl_snapshot_create(sim, &saved));
    OK(hl_sim_step(sim, NULL));
    OK(hl_sim_save(sim, saved));
    OK(hl_snapshot_to_bytes(saved, 3, bytes[0], sizeof bytes[0], &size));
    FAILS(CONTENT, "content version", hl_snapshot_from_bytes(bytes[0], size, 4, &loaded));
    FAILS(TRUNCATED, "", hl_snapshot_from_bytes(bytes[0], size - 1, 3, &loaded));
    CHECK(loaded == NULL);
    OK(hl_snapshot_from_bytes(bytes[0], size, 3, &loaded));
    OK(hl_snapshot_tick(loaded, &number));
    CHECK(number == 1);
    OK(hl_sim_step(sim, NULL));
    OK(hl_sim_restore(sim, loaded));
    OK(hl_sim_from_snapshot(loaded, &twin));
    OK(hl_snapshot_checksum(saved, &number));
    CHECK(checksum_of(sim) == number && checksum_of(twin) == number);
    OK(hl_snapshot_destroy(saved) | hl_snapshot_destroy(loaded));
    OK(hl_sim_destroy(sim) | hl_sim_destroy(twin));
}

static hl_Decision kill_then_fail(hl_Context *context, const hl_Strike *strike, void *user) {
    (void)context, (void)user;
    return strike->unit == 2 ? HL_DECISION_KILL : HL_DECISION_FAIL;
}

/// With `blunders`, calls that fail come in between. They must leave no trace.
static size_t record(uint32_t rules, hl_Bool rollback, int blunders) {
    hl_Sim *sim = lane_sim(rules);
    hl_Commands *commands = bolt();
    hl_Recorder *recorder = NULL;
    const hl_RecorderDef def = {.level = HL_LEVEL_CHANGES, .rollback = rollback};
    const hl_QueryDef all = {.shape = hl_circle(hl_fx(30))};
    const uint64_t ids[] = {1, 2}, task = 7;
    const int64_t gold[] = {10, 20};
    const hl_Fx clock = hl_fx(5);
    hl_Hit hits[5];
    size_t count = 0;
    OK(hl_recorder_create(sim, &def, NULL, NULL, 0, &recorder));
    OK(hl_recorder_name_unit(recorder, 1, "hero") | hl_recorder_name_task(recorder, 7, "bolt"));
    OK(hl_recorder_name_tag(recorder, 0, "wall"));
    for (int tick = 0; tick < 2; tick++) {
        OK(hl_recorder_query(recorder, "look", &all, hits, 5, &count));
        OK(hl_recorder_input(recorder, 1, (const uint8_t *)"fire", 4));
        OK(hl_recorder_input(recorder, 1, (const uint8_t *)"jump", 4));
        OK(hl_recorder_report_ints(recorder, "gold", ids, gold, 2));
        OK(hl_recorder_report_fxs(recorder, "clock", NULL, &clock, 1));
        if (blunders) {
            const uint64_t before = checksum_of(sim);
            FAILS(SHORT_BUFFER, "", hl_recorder_query(recorder, NULL, &all, hits, 2, &count));
            FAILS(HANDLER_FAILED, "taken back",
                  hl_sim_step_with(sim, commands, recorder, kill_then_fail, NULL, NULL));
            CHECK(checksum_of(sim) == before);
            hl_Recorder *second = NULL;
            FAILS(USAGE, "has one already", hl_recorder_create(sim, NULL, NULL, NULL, 0, &second));
        }
        OK(hl_sim_step_with(sim, commands, recorder, NULL, NULL, &task));
        OK(hl_recorder_end_tick(recorder, NULL));
    }
    OK(hl_recorder_confirm(recorder, 2));
    FAILS(USAGE, "finished", hl_recorder_bytes(recorder, NULL, 0, &count));
    OK(hl_recorder_finish(recorder));
    OK(hl_recorder_bytes(recorder, bytes[blunders], sizeof bytes[0], &count));
    hl_VerifiedTicks ticks;
    OK(hl_replay_verify(bytes[blunders], count, &ticks));
    CHECK(ticks.last_tick.value == 2 && ticks.checksum.value == checksum_of(sim));
    OK(hl_sim_step(sim, NULL));
    OK(hl_recorder_destroy(recorder) | hl_commands_destroy(commands) | hl_sim_destroy(sim));
    return count;
}

/// Where a word first is in the replay, or else its size.
static size_t place_of(const char *word, size_t size) {
    for (size_t place = 0; place + strlen(word) <= size; place++) {
        if (memcmp(bytes[0] + place, word, strlen(word)) == 0) {
            return place;
        }
    }
    return size;
}

static void failures_leave_no_trace(uint32_t rules, hl_Bool rollback) {
    const size_t size = record(rules, rollback, 0);
    CHECK(record(rules, rollback, 1) == size && memcmp(bytes[0], bytes[1], size) == 0);
    CHECK(place_of("fire", size) < place_of("jump", size) && place_of("jump", size) < size);
    FAILS(TRUNCATED, "", hl_replay_verify(bytes[0], size - 1, NULL));
}

/// Records two ticks, which is as many as may wait.
static hl_Recorder *two_ticks(hl_Sim *sim) {
    const hl_RecorderDef def = {.rollback = 1, .backlog_ticks = HL_SOME(2)};
    hl_Recorder *recorder = NULL;
    OK(hl_recorder_create(sim, &def, NULL, NULL, 0, &recorder));
    for (int tick = 0; tick < 2; tick++) {
        OK(hl_sim_step(sim, NULL));
        OK(hl_recorder_end_tick(recorder, NULL));
    }
    return recorder;
}

static void no_tick_is_lost_in_silence(void) {
    hl_Sim *sim = lane_sim(0);
    hl_Recorder *partly = two_ticks(sim);
    uint64_t waiting = 0, left_out = 0;
    OK(hl_recorder_confirm(partly, 1));
    OK(hl_recorder_unconfirmed_ticks(partly, &waiting));
    OK(hl_recorder_finish_counted(partly, &left_out));
    CHECK(waiting == 1 && left_out == 1);
    hl_Recorder *never = two_ticks(sim);
    FAILS(USAGE, "all its ticks", hl_recorder_finish(never));
    hl_Recorder *behind = two_ticks(sim);
    OK(hl_sim_step(sim, NULL));
    FAILS(USAGE, "more than 2 ticks", hl_recorder_end_tick(behind, NULL));
    OK(hl_recorder_destroy(partly) | hl_recorder_destroy(never) | hl_recorder_destroy(behind));
    OK(hl_sim_step(sim, NULL) | hl_sim_destroy(sim));
}

static void reading_and_comparing(void) {
    const size_t other_size = record(2, 0, 1), size = record(0, 0, 0);
    hl_Difference differences[8];
    size_t count = 0;
    OK(hl_replay_diff(bytes[0], size, bytes[0], size, differences, 8, &count));
    CHECK(count == 0);
    OK(hl_replay_diff(bytes[0], size, bytes[1], other_size, differences, 8, &count));
    CHECK(differences[0].part == HL_PART_HEADER && strcmp(differences[0].right, "2") == 0);

    hl_Replay *replay = NULL;
    hl_Snapshot *start = NULL;
    hl_Sim *sim = NULL;
    hl_Commands *commands = NULL;
    hl_OptReplayTick tick;
    uint8_t input[4];
    uint32_t player = 0;
    OK(hl_replay_create(bytes[0], size, &replay) | hl_commands_create(&commands));
    OK(hl_replay_seek(replay, 2, &start));
    OK(hl_sim_from_snapshot(start, &sim));
    OK(hl_replay_read(replay, &tick));
    OK(hl_replay_input(replay, 1, &player, input, sizeof input, &count));
    CHECK(tick.value.inputs == 2 && player == 1 && memcmp(input, "jump", 4) == 0);
    OK(hl_replay_commands(replay, commands));
    OK(hl_sim_step(sim, commands));
    CHECK(checksum_of(sim) == tick.value.checksum);
    OK(hl_replay_read(replay, &tick));
    CHECK(!tick.is_set);
    OK(hl_replay_destroy(replay) | hl_snapshot_destroy(start));
    OK(hl_commands_destroy(commands) | hl_sim_destroy(sim));
}

static void a_world_records_to_a_file(void) {
    hl_World *world = lane(0);
    hl_Recorder *recorder = NULL;
    const hl_RecorderDef def = {.rollback = 1};
    const hl_QueryDef look = {.nearest = HL_SOME(hl_fx(5))};
    hl_Hit hit;
    size_t count = 0;
    OK(hl_recorder_create_for_world(world, &def, "world.hlr", (const uint8_t *)"map", 3,
                                    &recorder));
    OK(hl_recorder_end_tick(recorder, NULL));
    OK(hl_recorder_rewind(recorder, 0));
    OK(hl_world_remove(world, 1));
    OK(hl_recorder_query(recorder, NULL, &look, &hit, 1, &count));
    OK(hl_recorder_end_tick(recorder, NULL));
    OK(hl_recorder_confirm(recorder, 1));
    OK(hl_recorder_finish(recorder));
    hl_VerifiedTicks ticks;
    OK(hl_replay_verify_file("world.hlr", &ticks));
    CHECK(hit.id == 2 && ticks.last_tick.value == 1 && !ticks.mismatch_tick.is_set);
    FAILS(IO, "nowhere.hlr", hl_replay_verify_file("nowhere.hlr", &ticks));
    OK(hl_recorder_destroy(recorder) | hl_world_destroy(world));
}

void test_replay(void) {
    snapshots();
    for (uint32_t rules = 1; rules <= 2; rules++) {
        failures_leave_no_trace(rules, 0);
        failures_leave_no_trace(rules, 1);
    }
    no_tick_is_lost_in_silence();
    reading_and_comparing();
    a_world_records_to_a_file();
}
