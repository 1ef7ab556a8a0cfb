add_library(seasons MODULE seasons.cpp)
target_link_libraries(seasons PRIVATE orrery::april)

set(scenario ${CMAKE_CURRENT_SOURCE_DIR}/seasons.toml)
add_test(NAME Plugin COMMAND orrery::orrery run ${scenario} --plugin $<TARGET_FILE:seasons> --out first)
set_tests_properties(Plugin PROPERTIES PASS_REGULAR_EXPRESSION "Completed 100 ticks")
