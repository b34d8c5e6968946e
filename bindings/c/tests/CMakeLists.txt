# A project of its own, which finds the installed library as a game does.
cmake_minimum_required(VERSION 3.21)
project(hitlock_tests C CXX)
find_package(hitlock 0.2 REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
# So that warnings in the headers count.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

add_executable(match match.c)
add_executable(api main.c maths.c world.c sim.c replay.c misuse.c)
add_executable(cpp cpp.cpp)
target_link_libraries(match hitlock::hitlock)
target_link_libraries(api hitlock::hitlock)
target_link_libraries(cpp hitlock::static)
target_compile_options(cpp PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(cpp PRIVATE -fsanitize=address,undefined)
