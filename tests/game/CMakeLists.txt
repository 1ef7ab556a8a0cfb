add_library(tally_plugin MODULE tally_plugin.cpp)
target_link_libraries(tally_plugin PRIVATE orrery::bigworld)
target_include_directories(tally_plugin PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(tally_plugin PRIVATE -O0)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
orrery_test(GameTests orrery::serve orrery::client orrery::store orrery::scenario SOURCES ${sources})
target_compile_definitions(GameTests PRIVATE
    PROJECT_DIR="${PROJECT_SOURCE_DIR}" ORRERY="$<TARGET_FILE:orrery>" TALLY_PLUGIN="$<TARGET_FILE:tally_plugin>"
    $<$<BOOL:${ORRERY_SCRIPTS}>:ORRERY_SCRIPTS>)
add_dependencies(GameTests tally_plugin)
if(NOT ORRERY_ONLY_TESTS)
    add_dependencies(GameTests orrery)
endif()
