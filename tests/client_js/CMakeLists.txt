# The JavaScript client's tests run under Node, against the real sessions behind a pipe.
if(ORRERY_ONLY_TESTS)
    return()
endif()

add_executable(piped_arena piped_arena.cpp)
target_include_directories(piped_arena PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(piped_arena PRIVATE GAME="${PROJECT_SOURCE_DIR}/tests/client/game")
target_compile_options(piped_arena PRIVATE $<$<CONFIG:Release>:-O0>)
target_link_libraries(piped_arena PRIVATE orrery::client)
add_dependencies(test_programs piped_arena)

add_test(NAME JavaScriptClient COMMAND node --test ${PROJECT_SOURCE_DIR}/web/client/client.test.js)
set_tests_properties(JavaScriptClient PROPERTIES ENVIRONMENT PIPED_ARENA=$<TARGET_FILE:piped_arena>)
