# shellcheck shell=bash
# Runs and times the steps of .ci/quick and .ci/run. Sourced.

records=$(mktemp -d)
lanes=()
# Each lane is a process group, so that it can be ended with all that it started.
trap 'for lane in "${lanes[@]}"; do kill -- "-$lane" 2>/dev/null || true; done; rm -rf "$records"' EXIT

# step COMMAND...: a failure is noted for `finish`, and the next step runs all the same.
step() {
    local TIMEFORMAT='%0R %0U %0S' verdict=ok wall user system
    local times=$records/$BASHPID.time
    printf '\n== %s (at %d s)\n' "$*" "$SECONDS"
    { time "$@" 2>&3 3>&- || verdict=FAILED; } 3>&2 2>"$times"
    read -r wall user system < <(tail -n 1 "$times")
    printf '%-6s %5d s %5d s  %s\n' $verdict "$wall" $((user + system)) "$*" | tee -a "$records/steps"
}

# beside COMMAND...: a step in the background. Its output is kept for `finish`.
beside() {
    set -m
    step "$@" >"$records/${#lanes[@]}.log" 2>&1 </dev/null &
    lanes+=($!)
    set +m
}

# Waits for the background, prints each step's time, and fails if a step did.
finish() {
    local lane
    for lane in "${!lanes[@]}"; do
        wait "${lanes[lane]}"
        cat "$records/$lane.log"
    done
    lanes=()
    printf '\n%-6s %7s %7s  %s\n' "" clock CPU step
    cat "$records/steps"
    printf '%-6s %5d s\n' "in all" "$SECONDS"
    ! grep -q ^FAILED "$records/steps"
}
