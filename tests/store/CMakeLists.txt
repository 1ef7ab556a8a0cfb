add_library(smithy_plugin MODULE ${PROJECT_SOURCE_DIR}/examples/bigworld/smithy/smithy.cpp)
target_link_libraries(smithy_plugin PRIVATE orrery::bigworld)
target_compile_options(smithy_plugin PRIVATE $<$<CONFIG:Release>:-O0>)

# With them, the tests of a game server that need a database or a living world.
orrery_test(StoreTests orrery::store orrery::scenario)
add_dependencies(StoreTests smithy_plugin)
target_compile_definitions(StoreTests PRIVATE
    PROJECT_DIR="${PROJECT_SOURCE_DIR}"
    SMITHY_PLUGIN="$<TARGET_FILE:smithy_plugin>"
    ENGINE_LIBRARY="$<TARGET_FILE:orrery::engine>")
