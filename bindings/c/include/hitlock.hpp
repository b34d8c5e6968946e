// hitlock.h for C++17: exceptions, handles that free themselves, operators, and lambdas as
// handlers.

#ifndef HITLOCK_HPP
#define HITLOCK_HPP

#include <exception>
#include <memory>
#include <stdexcept>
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

inline void check(hl_Status status) {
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
    void operator()(hl_Abilities *handle) const { hl_abilities_destroy(handle); }
};

template <class T> using Owned = std::unique_ptr<T, Destroy>;

/// Calls a function whose last argument gets a handle: `create<hl_Sim>(hl_sim_create, world)`.
template <class T, class Function, class... Arguments>
Owned<T> create(Function function, Arguments... arguments) {
    T *handle = nullptr;
    check(function(arguments..., &handle));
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
    check(status);
    results.resize(count);
}

/// Steps with a handler `hl_Decision(hl_Context *, const hl_Strike &)`. If that throws, the step is
/// taken back, and the exception goes on from here.
template <class Handler>
void step(hl_Sim *sim, const hl_Commands *commands, Handler handler,
          hl_Recorder *recorder = nullptr, const uint64_t *explain = nullptr) {
    using Call = std::pair<Handler &, std::exception_ptr>;
    Call call(handler, nullptr);
    hl_Handler ask = [](hl_Context *context, const hl_Strike *strike, void *user) -> hl_Decision {
        Call &own = *static_cast<Call *>(user);
        try {
            return own.first(context, *strike);
        } catch (...) {
            own.second = std::current_exception();
            return HL_DECISION_FAIL;
        }
    };
    const hl_Status status = hl_sim_step_with(sim, commands, recorder, ask, &call, explain);
    if (call.second) {
        std::rethrow_exception(call.second);
    }
    check(status);
}

/// Throws if the maths that gave this result, or any before it, has failed.
template <class T> T checked(T result) {
    check(hl_take_math_error());
    return result;
}

} // namespace hl

inline hl_Fx operator+(hl_Fx a, hl_Fx b) { return hl::checked(hl_fx_add(a, b)); }
inline hl_Fx operator-(hl_Fx a, hl_Fx b) { return hl::checked(hl_fx_sub(a, b)); }
inline hl_Fx operator*(hl_Fx a, hl_Fx b) { return hl::checked(hl_fx_mul(a, b)); }
inline hl_Fx operator/(hl_Fx a, hl_Fx b) { return hl::checked(hl_fx_div(a, b)); }
inline hl_Fx operator-(hl_Fx a) { return hl_fx(0) - a; }
inline hl_Fx &operator+=(hl_Fx &a, hl_Fx b) { return a = a + b; }
inline hl_Fx &operator-=(hl_Fx &a, hl_Fx b) { return a = a - b; }
inline bool operator==(hl_Fx a, hl_Fx b) { return a.bits == b.bits; }
inline bool operator!=(hl_Fx a, hl_Fx b) { return a.bits != b.bits; }
inline bool operator<(hl_Fx a, hl_Fx b) { return a.bits < b.bits; }
inline bool operator<=(hl_Fx a, hl_Fx b) { return a.bits <= b.bits; }
inline bool operator>(hl_Fx a, hl_Fx b) { return a.bits > b.bits; }
inline bool operator>=(hl_Fx a, hl_Fx b) { return a.bits >= b.bits; }
inline hl_Vec2 operator+(hl_Vec2 a, hl_Vec2 b) { return hl::checked(hl_vec2_add(a, b)); }
inline hl_Vec2 operator-(hl_Vec2 a, hl_Vec2 b) { return hl::checked(hl_vec2_sub(a, b)); }
inline hl_Vec2 operator*(hl_Vec2 a, hl_Fx b) { return hl::checked(hl_vec2_mul(a, b)); }
inline hl_Vec2 operator/(hl_Vec2 a, hl_Fx b) { return hl::checked(hl_vec2_div(a, b)); }
inline bool operator==(hl_Vec2 a, hl_Vec2 b) { return a.x == b.x && a.y == b.y; }
inline bool operator!=(hl_Vec2 a, hl_Vec2 b) { return !(a == b); }

#endif
