#include "check.h"

static const char *const tags[] = {"wall", "air"};

static hl_QueryDef blast(int32_t radius) {
    hl_QueryDef query = hl_default_query();
    query.shape = hl_circle(hl_fx(radius));
    HL_SET(query.caster, 1);
    return query;
}

static void queries(const hl_World *world) {
    hl_Hit hits[8];
    size_t count = 0;
    hl_QueryDef all[3] = {blast(20), hl_default_query(), hl_default_query()};
    all[0].occluded_by = WALL;
    all[0].edge_distances = 1;
    OK(hl_world_query(world, &all[0], hits, 8, &count));
    CHECK(count == 2 && hits[1].id == 3 && is_near(hits[1].edge_distance.value, 7));

    all[1].caster = all[2].caster = all[0].caster;
    HL_SET(all[1].sweep, hl_xy(20, 0));
    all[1].exclude[all[1].exclude_count++] = 2;
    HL_SET(all[2].nearest, hl_fx(30));
    size_t ends[3];
    OK(hl_world_query_batch(world, all, ends, 3, hits, 8, &count));
    CHECK(count == 5 && ends[0] == 2 && ends[1] == 4 && ends[2] == 5 && hits[4].id == 2);
    CHECK(hits[2].id == 3 && !hits[2].edge_distance.is_set && hits[2].contact.is_set);
    CHECK(is_near(hits[2].contact.value.time, 0.35) && is_at(hits[2].contact.value.normal, -1, 0));
    FAILS(SHORT_BUFFER, "5 are needed", hl_world_query_batch(world, all, ends, 3, hits, 3, &count));

    hl_Verdict verdicts[5];
    OK(hl_world_explain(world, &all[0], 4, verdicts));
    CHECK(verdicts[0].reason == HL_REASON_OCCLUDED && verdicts[0].blocker.value == 9);
    CHECK(strcmp(verdicts[0].text, "missed: hidden by unit 9") == 0);
    OK(hl_world_explain_all(world, &all[0], verdicts, 5, &count));
    CHECK(count == 5 && verdicts[1].stage == HL_STAGE_HIT && verdicts[1].reason == HL_REASON_NONE);

    hl_Bool is_clear = 0;
    OK(hl_world_is_clear(world, hl_xy(0, 0), hl_xy(10, 0), WALL, NULL, &is_clear));
    CHECK(is_clear);
    OK(hl_world_is_clear(world, hl_xy(0, 0), hl_xy(16, 0), WALL, NULL, &is_clear));
    CHECK(!is_clear);
}

static void slides(const hl_World *world) {
    hl_WalkerDef walker = hl_default_walker();
    walker.shape = hl_circle(hl_fx(1));
    walker.blocked_by = WALL;
    hl_Vec2 end;
    hl_Meeting meetings[4];
    size_t count = 0;
    OK(hl_world_slide(world, &walker, hl_xy(20, 10), 0, &end, meetings, 4, &count));
    CHECK(is_at(end, 10, 10) && count == 1 && meetings[0].unit == 9);
    OK(hl_world_slide(world, &walker, hl_xy(20, 10), 1, &end, NULL, 0, NULL));
    CHECK(is_at(end, 10, 5));

    const uint64_t ids[] = {1, 2};
    hl_Vec2 moves[] = {hl_xy(20, 10), hl_xy(20, 10)};
    OK(hl_world_slide_units(world, ids, moves, moves, 2));
    CHECK(is_at(moves[0], 10, 10) && is_at(moves[1], 24, 10));

    hl_Bool found = 0;
    walker.position = hl_xy(13, 0);
    OK(hl_world_find_room(world, &walker, hl_fx(5), &end, &found));
    CHECK(found && is_at(end, 14, 0));
    OK(hl_world_find_room(world, &walker, hl_fx_ratio(1, 2), &end, &found));
    CHECK(!found);
}

static void changes(hl_World *world) {
    const uint64_t ids[] = {2, 3};
    hl_Vec2 positions[] = {hl_xy(5, 5), hl_xy(6, 5)};
    OK(hl_world_set_positions(world, ids, positions, 2));
    hl_Overlap pairs[2];
    size_t count = 0;
    OK(hl_world_overlapping_pairs(world, 0, 0, pairs, 2, &count));
    CHECK(count == 1 && pairs[0].first == 2 && pairs[0].second == 3 && is_near(pairs[0].gap, -1));

    const hl_Vec2 corners[] = {hl_xy(0, 0), hl_xy(2, 0), hl_xy(0, 2)};
    hl_UnitChange change = hl_default_change();
    HL_SET(change.shape, hl_polygon(corners, 3));
    HL_SET(change.position, hl_xy(-3, 1));
    HL_SET(change.height, hl_height(hl_fx(1), hl_fx(2)));
    OK(hl_world_update(world, 3, &change));
    OK(hl_world_read_positions(world, ids, positions, 2));
    CHECK(is_at(positions[0], 5, 5) && is_at(positions[1], -3, 1));
    hl_UnitDef units[5];
    OK(hl_world_unit(world, 3, units));
    CHECK(units[0].shape.points_count == 3 && is_near(units[0].height.high, 2));

    hl_Bool holds = 0;
    OK(hl_world_set_allied(world, 0, 1, 1));
    OK(hl_world_are_allied(world, 1, 0, &holds));
    CHECK(holds);
    OK(hl_world_remove(world, 2));
    OK(hl_world_contains(world, 2, &holds));
    OK(hl_world_units(world, units, 5, &count));
    CHECK(!holds && count == 4 && units[1].id == 3 && units[3].tags == WALL);
}

static void grids_and_texts(void) {
    const uint8_t cells[] = {1, 1, 0, 0, 0, 1};
    const char unit[] = "position = [10, 20]\ntags = \"air\"";
    hl_UnitDef model, walls[2];
    size_t count = 0;
    OK(hl_parse_unit(unit, strlen(unit), tags, 2, &model));
    model.id = 50;
    OK(hl_walls_from_grid(&model, hl_fx(2), cells, 3, 2, walls, 2, &count));
    CHECK(count == 2 && walls[1].id == 51 && walls[1].tags == HL_TAG(1));
    CHECK(is_at(walls[0].position, 12, 21) && is_at(walls[0].shape.half_extents, 2, 1));

    const char look[] = "{\"nearest\": {\"range\": 7}, \"targets\": \"allies\"}";
    hl_QueryDef query;
    OK(hl_parse_query(look, strlen(look), tags, 2, &query));
    CHECK(is_near(query.nearest.value, 7) && query.targets == HL_TARGETS_ALLIES);
    CHECK(query.space == HL_QUERY_SPACE_DEFAULT);

    const char file[] = "[[task]]\nname = \"jab\"\nshape = { kind = \"point\" }\ndelay = 3";
    hl_Abilities *abilities = NULL;
    hl_TaskDef task;
    char name[8];
    OK(hl_abilities_parse(file, strlen(file), NULL, 0, &abilities));
    OK(hl_abilities_find(abilities, "jab", &task));
    OK(hl_abilities_name(abilities, 0, name, sizeof name, &count));
    CHECK(task.delay == 3 && strcmp(name, "jab") == 0);
    FAILS(UNKNOWN_TASK, "hook", hl_abilities_find(abilities, "hook", &task));
    OK(hl_abilities_destroy(abilities));
    OK(hl_task_check(&task));
    task.bounces = 1;
    FAILS(INVALID, "bounces", hl_task_check(&task));

    const char slip[] = "shape = { kind = \"point\" }\nrnage = 3";
    FAILS(BAD_TEXT, "did you mean `range`", hl_parse_task(slip, strlen(slip), tags, 2, &task));
}

static void a_ray_is_not_turned_by_its_caster(void) {
    hl_World *world = lane(0);
    const hl_UnitChange turn = {.facing = HL_SOME(hl_fx(90))};
    hl_QueryDef ray = hl_ray_between(hl_xy(6, 0), hl_xy(8, 0));
    HL_SET(ray.caster, 1);
    hl_Hit hit;
    size_t count = 0;
    OK(hl_world_update(world, 1, &turn));
    OK(hl_world_query(world, &ray, &hit, 1, &count));
    CHECK(count == 1 && hit.id == 3 && is_at(hit.contact.value.point, 7, 0));
    OK(hl_world_destroy(world));
}

static void walls_and_buildings(void) {
    hl_World *world = lane(0);
    const hl_UnitDef walls[] = {
        {.id = 20, .position = hl_xy(2, 0), .wall = HL_STOPS_UNITS},
        {.id = 21, .position = hl_xy(6, 0), .wall = HL_STOPS_ALL},
        {.id = 22, .position = hl_xy(4, 2), .wall = HL_STOPS_ALL, .building = 1},
    };
    OK(hl_world_insert(world, walls, COUNT(walls)));
    hl_QueryDef ray = hl_ray_between(hl_xy(2, 0), hl_xy(20, 0));
    hl_OptHit blocker;
    hl_Hit hits[4];
    size_t count = 0, ends[2];
    OK(hl_world_sweep(world, &ray, &blocker, hits, 4, &count));
    CHECK(count == 1 && hits[0].id == 2 && blocker.value.id == 21);
    ray.through_walls = HL_ALL_TAGS;
    OK(hl_world_sweep(world, &ray, &blocker, hits, 4, &count));
    CHECK(count == 4 && !blocker.is_set);

    const hl_QueryDef look = {.nearest = HL_SOME(hl_fx(5))};
    const uint64_t casters[] = {2, 1};
    OK(hl_world_query_each(world, &look, ends, NULL, casters, 2, hits, 4, &count));
    CHECK(ends[0] == 1 && hits[0].id == 22 && ends[1] == 2 && hits[1].id == 2);
    const hl_QueryDef shot = {.sweep = HL_SOME(hl_xy(3, 0))};
    hl_OptHit blockers[2];
    OK(hl_world_query_each(world, &shot, ends, blockers, casters, 2, hits, 4, &count));
    CHECK(blockers[0].is_set && blockers[0].value.id == 21 && !blockers[1].is_set);
    const hl_Vec2 bow_tie[] = {hl_xy(0, 0), hl_xy(2, 2), hl_xy(2, 0), hl_xy(0, 2)};
    hl_UnitDef wall = {.id = 30};
    FAILS(CROSSED_OUTLINE, "point 3", hl_walls_from_outline(&wall, bow_tie, 4, &wall, 1, &count));
    OK(hl_world_unit(world, 21, &wall));
    CHECK(wall.faction == HL_FACTION_NONE);
    OK(hl_world_destroy(world));
}

void test_world(void) {
    hl_World *world = lane(0);
    queries(world);
    slides(world);
    changes(world);
    OK(hl_world_destroy(world));
    grids_and_texts();
    walls_and_buildings();
    a_ray_is_not_turned_by_its_caster();
}
