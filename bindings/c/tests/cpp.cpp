// The headers as C++17, with the static library.

#include <hitlock.hpp>
#include <string>
#include <thread>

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
    hl::step(sim.get(), commands.get(), [&](hl_Context *, const hl_Strike &strike) {
        damage += strike.is_blocker ? hl_fx(0) : hl_fx(5) / hl_fx(2);
        return HL_DECISION_ACCEPT;
    });
    std::vector<hl_SimEvent> events;
    hl::fill(events, hl_sim_events, sim.get());
    CHECK(events.size() == 3 && damage == hl_fx(5));
    CHECK(hl_xy(1, 2) * damage - hl_xy(1, 1) == hl_xy(4, 9) && -damage < damage);
    CHECK(status_of([] { hl_fx(1 << 20) * hl_fx(1 << 20); }) == HL_STATUS_ARITHMETIC);
    CHECK(status_of([] { hl::create<hl_Sim>(hl_sim_create, nullptr); }) == HL_STATUS_BAD_HANDLE);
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
    threads_read_one_world();
    puts("ok: C++");
}
