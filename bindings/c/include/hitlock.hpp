// hitlock.h for C++17: exceptions, handles that free themselves, operators, and lambdas as
// handlers.

#ifndef HITLOCK_HPP
#define HITLOCK_HPP

#include <exception>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "hitlock.h"

namespace hl {

/// A call that failed, with the cause as its `what()`.
class Error : public std::runtime_error {
  public:
    explicit Error(hl_Status code) : std::runtime_error(hl_last_error()), status(code) {}
    hl_Status status;
};

inline void throw_on_error(hl_Status status) {
    if (status != HL_STATUS_OK) {
        throw Error(status);
    }
}

struct Destroy {
    void operator()(hl_World *handle) const { hl_world_destroy(handle); }
    void operator()(hl_Sim *handle) const { hl_sim_destroy(handle); }
    void operator()(hl_Commands *handle) const { hl_commands_destroy(handle); }
    void operator()(hl_Snapshot *handle) const { hl_snapshot_destroy(handle); }
    void operator()(hl_Recorder *handle) const { hl_recorder_destroy(handle); }
    void operator()(hl_Inquest *handle) const { hl_inquest_destroy(handle); }
    void operator()(hl_Replay *handle) const { hl_replay_destroy(handle); }
    void operator()(hl_SyncTest *handle) const { hl_sync_test_destroy(handle); }
    void operator()(hl_Abilities *handle) const { hl_abilities_destroy(handle); }
};

template <class T> using Owned = std::unique_ptr<T, Destroy>;

/// Calls a function whose last argument gets a handle: `create<hl_Sim>(hl_sim_create, world)`.
template <class T, class Function, class... Arguments>
Owned<T> create(Function function, Arguments... arguments) {
    T *handle = nullptr;
    throw_on_error(function(arguments..., &handle));
    return Owned<T>(handle);
}

/// Calls a function that ends in an array, its capacity and a count, with a vector that grows to
/// fit: `fill(events, hl_sim_events, sim)`.
template <class T, class Function, class... Arguments>
void fill(std::vector<T> &results, Function function, Arguments... arguments) {
    size_t count = 0;
    hl_Status status = function(arguments..., results.data(), results.size(), &count);
    if (status == HL_STATUS_SHORT_BUFFER) {
        results.resize(count);
        status = function(arguments..., results.data(), results.size(), &count);
    }
    throw_on_error(status);
    results.resize(count);
}

/// Steps with two handlers `hl_Decision(hl_Context *, const hl_Strike &)`: one of hits, and one of
/// the walls and other blockers that projectiles reach. If either throws, the step is taken back,
/// and the exception goes on from here.
template <class OnHit, class OnBlocker>
void run(hl_Sim *sim, const hl_Commands *commands, OnHit on_hit, OnBlocker on_blocker,
         const uint64_t *explain = nullptr) {
    struct Call {
        OnHit &hit;
        OnBlocker &blocker;
        std::exception_ptr thrown;
    } call{on_hit, on_blocker, nullptr};
    hl_Handler ask = [](hl_Context *context, const hl_Strike *strike, void *user) -> hl_Decision {
        Call &own = *static_cast<Call *>(user);
        try {
            if (strike->is_blocker) {
                return own.blocker(context, *strike);
            }
            return own.hit(context, *strike);
        } catch (...) {
            own.thrown = std::current_exception();
            return HL_DECISION_FAIL;
        }
    };
    const hl_Status status = hl_sim_run(sim, commands, ask, ask, &call, explain);
    if (call.thrown) {
        std::rethrow_exception(call.thrown);
    }
    throw_on_error(status);
}

/// The same with a handler of hits alone. A simulation finds its recorder by itself.
template <class OnHit>
void step(hl_Sim *sim, const hl_Commands *commands, OnHit on_hit, hl_Recorder * = nullptr,
          const uint64_t *explain = nullptr) {
    const auto accept = [](hl_Context *, const hl_Strike &) { return HL_DECISION_ACCEPT; };
    run(sim, commands, on_hit, accept, explain);
}

/// Throws if the maths that gave this result, or any before it, has failed.
template <class T> T checked(T result) {
    throw_on_error(hl_take_math_error());
    return result;
}

/// What the operators take for a number: an hl_Fx, or an integer that fits. A float is neither.
struct Number {
    Number(hl_Fx given) : value(given) {}
    template <class T, class = decltype(int32_t{std::declval<T>()}),
              class = std::enable_if_t<std::is_integral_v<T>>>
    Number(T whole) : value(hl_fx(whole)) {}
    hl_Fx value;
};

} // namespace hl

#define HL_COMPARISON(sign)                                                                        \
    inline bool operator sign(hl::Number a, hl::Number b) { return a.value.bits sign b.value.bits; }
HL_COMPARISON(==)
HL_COMPARISON(!=)
HL_COMPARISON(<)
HL_COMPARISON(<=)
HL_COMPARISON(>)
HL_COMPARISON(>=)
#undef HL_COMPARISON

#define HL_OPERATOR(sign, Result, Left, Right, call)                                               \
    inline Result operator sign(Left a, Right b) { return hl::checked(call); }                     \
    inline Result &operator sign##=(Result &a, Right b) { return a = a sign b; }
HL_OPERATOR(+, hl_Fx, hl::Number, hl::Number, hl_fx_add(a.value, b.value))
HL_OPERATOR(-, hl_Fx, hl::Number, hl::Number, hl_fx_sub(a.value, b.value))
HL_OPERATOR(*, hl_Fx, hl::Number, hl::Number, hl_fx_mul(a.value, b.value))
HL_OPERATOR(/, hl_Fx, hl::Number, hl::Number, hl_fx_div(a.value, b.value))
HL_OPERATOR(%, hl_Fx, hl::Number, hl::Number, hl_fx_rem(a.value, b.value))
HL_OPERATOR(+, hl_Vec2, hl_Vec2, hl_Vec2, hl_vec2_add(a, b))
HL_OPERATOR(-, hl_Vec2, hl_Vec2, hl_Vec2, hl_vec2_sub(a, b))
HL_OPERATOR(*, hl_Vec2, hl_Vec2, hl::Number, hl_vec2_mul(a, b.value))
HL_OPERATOR(/, hl_Vec2, hl_Vec2, hl::Number, hl_vec2_div(a, b.value))
#undef HL_OPERATOR

inline hl_Fx operator-(hl_Fx a) { return 0 - a; }
inline hl_Vec2 operator-(hl_Vec2 a) { return hl_vec2(-a.x, -a.y); }
inline hl_Vec2 operator*(hl::Number a, hl_Vec2 b) { return b * a; }
inline bool operator==(hl_Vec2 a, hl_Vec2 b) { return a.x == b.x && a.y == b.y; }
inline bool operator!=(hl_Vec2 a, hl_Vec2 b) { return !(a == b); }

#endif
