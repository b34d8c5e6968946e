// Runs the tests of the C API. They write files in the working folder.

#include "check.h"

int main(void) {
    test_maths();
    test_world();
    test_sim();
    test_replay();
    test_misuse();
    puts("ok: the C API");
    return 0;
}
