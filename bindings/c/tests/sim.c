#include "check.h"

static hl_SimEvent events[16];

static size_t read_events(const hl_Sim *sim) {
    size_t count = 0;
    OK(hl_sim_events(sim, events, COUNT(events), &count));
    return count;
}

static void a_bolt_and_its_verdicts(uint32_t rules) {
    hl_Sim *sim = lane_sim(rules);
    hl_Commands *commands = bolt();
    const uint64_t task = 7;
    OK(hl_sim_step_with(sim, commands, NULL, NULL, NULL, &task));
    CHECK(read_events(sim) == 3 && events[0].kind == HL_EVENT_KIND_HIT && events[0].unit == 2);
    CHECK(events[0].task_user == 70 && events[0].unit_user == 102 && events[0].caster.value == 1);
    CHECK(is_near(events[0].time, 0.15) && is_at(events[0].contact.value.point, 3, 0));
    CHECK(events[2].kind == HL_EVENT_KIND_END && events[2].end_reason == HL_END_REASON_BLOCKED);
    CHECK(events[2].blocker.value == 9 && is_at(events[2].position.value, 11, 0));

    hl_Verdict verdicts[5];
    size_t count = 0;
    OK(hl_sim_verdicts(sim, verdicts, 5, &count));
    CHECK(count == 5 && verdicts[3].unit == 4 && verdicts[3].reason == HL_REASON_BLOCKED);
    OK(hl_sim_step(sim, NULL));
    OK(hl_sim_verdicts(sim, NULL, 0, &count));
    OK(hl_commands_destroy(commands));
    OK(hl_sim_destroy(sim));
}

/// Unit 2 dodges, unit 3 dies, the wall breaks, and the bolt is ended on unit 4.
static hl_Decision direct(hl_Context *context, const hl_Strike *strike, void *user) {
    ++*(int *)user;
    hl_QueryDef around = hl_default_query();
    around.shape = hl_circle(hl_fx(1));
    hl_Hit hit;
    size_t count = 0;
    OK(hl_context_position(context, strike->unit, &around.offset));
    OK(hl_context_query(context, &around, &hit, 1, &count));
    CHECK(count == 1 && hit.id == strike->unit && strike->is_blocker == (strike->unit == 9));
    if (strike->is_blocker) {
        hl_UnitDef victim;
        OK(hl_world_unit(hl_context_world(context), 3, &victim));
        CHECK(victim.dead);
        OK(hl_context_kill(context, strike->unit));
        return HL_DECISION_DECLINE;
    }
    if (strike->unit == 4) {
        OK(hl_context_end_task(context, strike->task));
        return HL_DECISION_ACCEPT;
    }
    return strike->unit == 2 ? HL_DECISION_DODGE : HL_DECISION_KILL;
}

static hl_Decision count_blockers(hl_Context *context, const hl_Strike *strike, void *user) {
    (void)context;
    *(int *)user += strike->is_blocker;
    return HL_DECISION_ACCEPT;
}

static int blockers_asked_about(uint32_t rules, hl_Handler on_blocker) {
    hl_Sim *sim = lane_sim(rules);
    hl_Commands *commands = bolt();
    int blockers = 0;
    OK(hl_sim_run(sim, commands, count_blockers, on_blocker, &blockers, NULL));
    CHECK(read_events(sim) == 3 && events[2].end_reason == HL_END_REASON_BLOCKED);
    OK(hl_commands_destroy(commands) | hl_sim_destroy(sim));
    return blockers;
}

static void a_handler_directs_the_bolt(void) {
    hl_Sim *sim = lane_sim(0);
    hl_Commands *commands = bolt();
    int calls = 0;
    OK(hl_sim_run(sim, commands, direct, direct, &calls, NULL));
    CHECK(calls == 4 && read_events(sim) == 3 && events[0].unit == 3 && events[1].unit == 4);
    CHECK(events[2].end_reason == HL_END_REASON_STOPPED);
    OK(hl_commands_destroy(commands));
    OK(hl_sim_destroy(sim));
}

static void every_command(void) {
    hl_Sim *sim = lane_sim(0);
    hl_Commands *commands = NULL;
    OK(hl_commands_create(&commands));
    hl_UnitDef unit = {.id = 5, .shape = hl_circle(hl_fx(1)), .blocked_by = WALL};
    hl_TaskDef orb = {.velocity = HL_SOME(hl_xy(0, 1)), .duration = HL_SOME(HL_FOREVER)};
    orb.query.shape = hl_circle(hl_fx(1));
    orb.query.offset = hl_xy(-20, 0);
    orb.growth = hl_fx(1);
    const uint64_t ids[] = {1, 2, 3, 5};
    hl_Vec2 points[4] = {hl_xy(1, 1), hl_xy(8, 6)};
    OK(hl_commands_spawn(commands, &unit));
    OK(hl_commands_place(commands, 5, hl_xy(13, 20), hl_fx(5)));
    OK(hl_commands_set_velocities(commands, &ids[1], &points[0], 1));
    OK(hl_commands_move_to(commands, &ids[2], &points[1], 1));
    OK(hl_commands_knock_back_to(commands, 1, hl_xy(20, 0)));
    OK(hl_commands_despawn(commands, 44));
    OK(hl_commands_set_allied(commands, 0, 1, 1));
    OK(hl_commands_start(commands, 8, &orb));
    OK(hl_sim_step(sim, commands));

    char text[80];
    size_t count = 0;
    CHECK(read_events(sim) == 2 && events[0].refusal == HL_REFUSAL_UNKNOWN_ID);
    CHECK(events[0].command == 5 && events[0].error == HL_STATUS_UNKNOWN_UNIT);
    CHECK(events[1].kind == HL_EVENT_KIND_BUMP && events[1].unit == 1);
    OK(hl_sim_event_text(sim, 0, text, sizeof text, &count));
    CHECK(strcmp(text, "command 5 was refused: there is no unit 44") == 0);
    OK(hl_world_read_positions(hl_sim_world(sim), ids, points, 4));
    CHECK(is_at(points[0], 10, 0) && is_at(points[1], 5, 1));
    CHECK(is_at(points[2], 8, 6) && is_at(points[3], 14, 20));

    const hl_Vec2 west = hl_xy(-2, 0);
    hl_TaskState state;
    OK(hl_commands_clear(commands));
    OK(hl_commands_steer(commands, 8, &west, NULL));
    OK(hl_sim_step(sim, commands));
    OK(hl_sim_tasks(sim, &state, 1, &count));
    CHECK(state.id == 8 && is_at(state.position.value, -22, 1) && is_near(state.shape.radius, 2));
    OK(hl_commands_stop(commands, 8));
    OK(hl_commands_count(commands, &count));
    OK(hl_sim_step(sim, commands));
    CHECK(count == 2 && read_events(sim) == 1 && events[0].end_reason == HL_END_REASON_STOPPED);
    OK(hl_commands_destroy(commands));
    OK(hl_sim_destroy(sim));
}

static void orders(void) {
    hl_Sim *sim = lane_sim(0);
    hl_Commands *commands = NULL;
    hl_OptWalkOrder order;
    const hl_Vec2 via = hl_xy(0, 2);
    OK(hl_commands_create(&commands));
    OK(hl_commands_walk_to(commands, 1, hl_xy(0, 4), hl_fx(1), &via, 1));
    OK(hl_commands_walk_to(commands, 2, hl_xy(4, 9), hl_fx(1), NULL, 0));
    OK(hl_commands_halt(commands, 2));
    for (int tick = 0; tick < 4; tick++) {
        OK(hl_sim_step(sim, tick == 0 ? commands : NULL));
    }
    CHECK(read_events(sim) == 1 && events[0].kind == HL_EVENT_KIND_ARRIVED && events[0].unit == 1);
    OK(hl_sim_walk_order(sim, 1, &order));
    CHECK(order.is_set && order.value.arrived && is_at(order.value.position, 0, 4));
    OK(hl_sim_walk_order(sim, 2, &order));
    CHECK(!order.is_set);
    OK(hl_commands_destroy(commands) | hl_sim_destroy(sim));
}

static void an_inquest_blames_the_wall(void) {
    hl_Sim *sim = lane_sim(0);
    hl_Commands *commands = bolt();
    hl_Inquest *inquest = NULL;
    hl_OptTaskVerdict verdict;
    OK(hl_inquest_create(7, &inquest));
    OK(hl_inquest_step(inquest, sim, commands, NULL, NULL, NULL));
    OK(hl_inquest_settle(inquest, sim));
    OK(hl_inquest_verdict(inquest, 4, &verdict));
    CHECK(verdict.value.cause == HL_CAUSE_BLOCKED && verdict.value.blocker.value == 9);
    CHECK(read_events(sim) == 3);
    OK(hl_inquest_destroy(inquest) | hl_commands_destroy(commands) | hl_sim_destroy(sim));
}

static int32_t unsaved;

static void add_input(hl_Sim *sim, void *game, const void *input) {
    *(int32_t *)game += *(const int32_t *)input + unsaved;
    unsaved *= 2;
    OK(hl_sim_step(sim, NULL));
}

static void a_sync_test_finds_what_was_not_saved(void) {
    hl_Sim *sim = lane_sim(0);
    hl_SyncTest *test = NULL;
    int32_t sum = 0, input = 1;
    uint64_t tick = 0;
    OK(hl_sync_test_create(3, &test));
    for (; input <= 5; input++) {
        OK(hl_sync_test_step(test, sim, &sum, sizeof sum, &input, sizeof input, add_input));
    }
    OK(hl_sim_tick(sim, &tick));
    CHECK(sum == 15 && tick == 5);
    unsaved = 1;
    FAILS(DESYNC, "the game's state changed",
          hl_sync_test_step(test, sim, &sum, sizeof sum, &input, sizeof input, add_input));
    OK(hl_sync_test_destroy(test) | hl_sim_destroy(sim));
}

void test_sim(void) {
    a_bolt_and_its_verdicts(1);
    a_bolt_and_its_verdicts(0);
    a_handler_directs_the_bolt();
    CHECK(blockers_asked_about(1, count_blockers) == 0 && blockers_asked_about(0, NULL) == 0);
    CHECK(blockers_asked_about(0, count_blockers) == 1);
    every_command();
    an_inquest_blames_the_wall();
    orders();
    a_sync_test_finds_what_was_not_saved();
}
