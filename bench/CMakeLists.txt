# The plain C++ models that the engine is measured against, built as their authors state.
foreach(model meadow abm)
    add_executable(baseline_${model} baselines/${model}.cpp)
    target_compile_options(baseline_${model} PRIVATE -O2)
endforeach()

find_package(Boost 1.81 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv)
find_library(LIBEV_LIBRARY ev REQUIRED)
add_executable(timers timers.cpp)
target_link_libraries(timers PRIVATE orrery::bigworld Boost::headers PkgConfig::libuv ${LIBEV_LIBRARY} ${CMAKE_DL_LIBS})
add_executable(entities entities.cpp)
target_link_libraries(entities PRIVATE orrery::bigworld)
