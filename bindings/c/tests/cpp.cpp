// The headers as C++, with the static library.

#include <string>
#include <thread>

// Unreal has macros of these names.
#define check(...) static_assert(false)
#define verify(...) static_assert(false)
#define ensure(...) static_assert(false)
#include <hitlock.hpp>

#include "check.h"

template <class Call> static hl_Status status_of(Call call) {
    try {
        call();
    } catch (const hl::Error &error) {
        return error.status;
    }
    return HL_STATUS_OK;
}

static void exceptions() {
    const hl::Owned<hl_World> world(lane(2));
    const hl::Owned<hl_Commands> commands(bolt());
    const auto sim = hl::create<hl_Sim>(hl_sim_create, world.get());
    const uint64_t before = checksum_of(sim.get());
    std::string caught;
    try {
        hl::step(sim.get(), commands.get(), [](hl_Context *, const hl_Strike &strike) {
            return strike.unit == 2 ? HL_DECISION_KILL : throw std::logic_error("the game's bug");
        });
    } catch (const std::logic_error &error) {
        caught = error.what();
    }
    CHECK(caught == "the game's bug" && checksum_of(sim.get()) == before);

    hl_Fx damage = hl_fx(0);
    hl::step(sim.get(), commands.get(), [&](hl_Context *, const hl_Strike &) {
        damage += hl_fx(5) / 2;
        return HL_DECISION_ACCEPT;
    });
    std::vector<hl_SimEvent> events;
    hl::fill(events, hl_sim_events, sim.get());
    CHECK(events.size() == 3 && damage == hl_fx(5));
    CHECK(hl_xy(1, 2) * damage - hl_xy(1, 1) == hl_xy(4, 9) && -damage < damage);
    CHECK(status_of([] { hl_fx(1 << 20) * hl_fx(1 << 20); }) == HL_STATUS_ARITHMETIC);
    CHECK(status_of([] { hl::create<hl_Sim>(hl_sim_create, nullptr); }) == HL_STATUS_BAD_HANDLE);
}

static void a_wall_has_its_own_handler_and_every_step_is_recorded() {
    const hl::Owned<hl_Sim> sim(lane_sim(0));
    const hl::Owned<hl_Commands> commands(bolt());
    const auto recorder = hl::create<hl_Recorder>(hl_recorder_create, sim.get(), nullptr, nullptr,
                                                  nullptr, size_t{0});
    std::string asked;
    const auto note = [&](const char *kind) {
        return [&asked, kind](hl_Context *, const hl_Strike &strike) {
            asked += kind + std::to_string(strike.unit);
            return HL_DECISION_DECLINE;
        };
    };
    hl::step(sim.get(), commands.get(), note(" hit "));
    hl::run(sim.get(), commands.get(), note(" hit "), note(" wall "));
    CHECK(asked == " hit 2 hit 3 hit 2 hit 3 wall 9 hit 4");

    std::vector<uint8_t> replay;
    hl_VerifiedTicks ticks;
    OK(hl_recorder_finish(recorder.get()));
    hl::fill(replay, hl_recorder_bytes, recorder.get());
    OK(hl_replay_verify(replay.data(), replay.size(), &ticks));
    CHECK(ticks.last_tick.value == 2);
}

static void operators() {
    hl_Fx number = 7 - hl_fx(2) * 2;
    hl_Vec2 vector = -(number * hl_xy(1, 2));
    number *= 5, number /= 2, number %= 2, number -= 1;
    vector += hl_xy(1, 1), vector /= number, vector *= 2;
    CHECK(number == hl_fx_ratio(1, 2) && number > 0 && 1 >= number && vector == hl_xy(-8, -20));
    static_assert(!std::is_convertible_v<double, hl::Number>);
    static_assert(!std::is_convertible_v<int64_t, hl::Number>);
}

static void threads_read_one_world() {
    const hl::Owned<hl_World> world(lane(2));
    const auto read = [&](int32_t radius, size_t expected) {
        hl_QueryDef query = hl_default_query();
        query.shape = hl_circle(hl_fx(radius));
        std::vector<hl_Hit> hits;
        for (int i = 0; i < 2000; i++) {
            hl::fill(hits, hl_world_query, world.get(), &query);
            CHECK(hits.size() == expected);
        }
    };
    std::thread other(read, 4, size_t{2});
    read(30, 5);
    other.join();
}

int main() {
    exceptions();
    a_wall_has_its_own_handler_and_every_step_is_recorded();
    operators();
    threads_read_one_world();
    puts("ok: C++");
}
