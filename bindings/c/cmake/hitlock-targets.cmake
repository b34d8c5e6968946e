# Declares hitlock::hitlock, which is shared, and hitlock::static, from the paths in hitlock_*.
if(TARGET hitlock::hitlock)
  return()
endif()

add_library(hitlock::hitlock SHARED IMPORTED GLOBAL)
set_target_properties(hitlock::hitlock PROPERTIES
  IMPORTED_LOCATION "${hitlock_shared}"
  INTERFACE_INCLUDE_DIRECTORIES "${hitlock_include}")
if(WIN32)
  set_target_properties(hitlock::hitlock PROPERTIES IMPORTED_IMPLIB "${hitlock_import}")
endif()

add_library(hitlock::static STATIC IMPORTED GLOBAL)
set_target_properties(hitlock::static PROPERTIES
  IMPORTED_LOCATION "${hitlock_static}"
  INTERFACE_INCLUDE_DIRECTORIES "${hitlock_include}"
  INTERFACE_LINK_LIBRARIES "${hitlock_system}")
