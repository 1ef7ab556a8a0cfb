# The example models and the baseline behind one interface, for the benchmarks and for the test that they agree.
find_package(fmt 9 REQUIRED)
add_library(abm_baseline OBJECT ${CMAKE_CURRENT_LIST_DIR}/baselines/abm_scaled.cpp)
target_compile_options(abm_baseline PRIVATE -O2 -Wno-return-type)
add_library(abm_cases STATIC ${CMAKE_CURRENT_LIST_DIR}/abm_cases.cpp)
target_include_directories(abm_cases PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(abm_cases PUBLIC orrery::engine fmt::fmt PRIVATE abm_baseline)
