# Builds the library with Cargo. Use it by add_subdirectory, or install it and use find_package.
cmake_minimum_required(VERSION 3.21)
project(hitlock VERSION 0.2.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(HITLOCK_BUILT "" CACHE PATH "A folder where Cargo has built hitlock-c, to use in place of a new build")
include(cmake/rust-target.cmake)

set(HITLOCK_SHARED ${CMAKE_SHARED_LIBRARY_PREFIX}hitlock_c${CMAKE_SHARED_LIBRARY_SUFFIX})
set(HITLOCK_STATIC ${CMAKE_STATIC_LIBRARY_PREFIX}hitlock_c${CMAKE_STATIC_LIBRARY_SUFFIX})
# What Rust's standard library needs, for those who link statically.
if(WIN32)
  set(HITLOCK_SHARED hitlock_c.dll)
  set(HITLOCK_IMPORT hitlock_c.dll.lib)
  if(MINGW)
    set(HITLOCK_IMPORT libhitlock_c.dll.a)
  endif()
  set(HITLOCK_SHARED_DIR ${CMAKE_INSTALL_BINDIR})
  set(HITLOCK_SYSTEM ntdll userenv ws2_32 dbghelp)
else()
  set(HITLOCK_SHARED_DIR ${CMAKE_INSTALL_LIBDIR})
  set(HITLOCK_SYSTEM m ${CMAKE_DL_LIBS})
  if(NOT ANDROID)
    list(APPEND HITLOCK_SYSTEM pthread)
  endif()
endif()

set(built ${HITLOCK_BUILT})
if(NOT built)
  cmake_path(SET built NORMALIZE ${PROJECT_BINARY_DIR}/cargo/${HITLOCK_RUST_TARGET}/release)
  find_program(HITLOCK_CARGO cargo HINTS $ENV{HOME}/.cargo/bin REQUIRED)
  set(products ${HITLOCK_SHARED} ${HITLOCK_STATIC} ${HITLOCK_IMPORT})
  list(TRANSFORM products PREPEND ${built}/)
  add_custom_target(hitlock_cargo ALL
    ${HITLOCK_CARGO} rustc --locked --release --lib --target-dir ${PROJECT_BINARY_DIR}/cargo ${hitlock_cross}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} BYPRODUCTS ${products} USES_TERMINAL VERBATIM)
endif()

set(hitlock_include ${PROJECT_SOURCE_DIR}/include)
set(hitlock_shared ${built}/${HITLOCK_SHARED})
set(hitlock_static ${built}/${HITLOCK_STATIC})
set(hitlock_import ${built}/${HITLOCK_IMPORT})
set(hitlock_system ${HITLOCK_SYSTEM})
include(cmake/hitlock-targets.cmake)
if(TARGET hitlock_cargo)
  add_dependencies(hitlock::hitlock hitlock_cargo)
  add_dependencies(hitlock::static hitlock_cargo)
endif()

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hitlock)
configure_package_config_file(cmake/hitlock-config.cmake.in hitlock-config.cmake
  INSTALL_DESTINATION ${config_dir}
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR HITLOCK_SHARED_DIR)
write_basic_package_version_file(hitlock-config-version.cmake COMPATIBILITY SameMinorVersion)

# Relative to the file itself, so that the installed folder can be moved.
file(RELATIVE_PATH pc_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN HITLOCK_SYSTEM " -l" pc_system)
configure_file(cmake/hitlock.pc.in hitlock.pc @ONLY)

install(DIRECTORY include/ TYPE INCLUDE)
install(PROGRAMS ${hitlock_shared} DESTINATION ${HITLOCK_SHARED_DIR})
install(FILES ${hitlock_static} TYPE LIB)
if(WIN32)
  install(FILES ${hitlock_import} TYPE LIB)
endif()
install(FILES cmake/hitlock-targets.cmake ${PROJECT_BINARY_DIR}/hitlock-config.cmake
  ${PROJECT_BINARY_DIR}/hitlock-config-version.cmake DESTINATION ${config_dir})
install(FILES ${PROJECT_BINARY_DIR}/hitlock.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ../../LICENSE-APACHE ../../LICENSE-MIT TYPE DOC)
