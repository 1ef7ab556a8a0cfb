cmake_minimum_required(VERSION 3.25)
project(orrery VERSION 0.1.0 DESCRIPTION "An engine for living worlds" LANGUAGES CXX)

option(ORRERY_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_BENCHMARKS "Build the benchmarks" OFF)

include(cmake/targets.cmake)

add_subdirectory(src/engine)
add_subdirectory(src/space)
add_subdirectory(src/april)
add_subdirectory(src/apollo)
add_subdirectory(src/run)
add_subdirectory(src/scenario)
add_subdirectory(src/cli)

include(cmake/package.cmake)

if(ORRERY_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples/april)
    add_subdirectory(examples/bigworld)
    add_subdirectory(examples/models)
endif()
if(ORRERY_BENCHMARKS)
    add_subdirectory(bench)
endif()
