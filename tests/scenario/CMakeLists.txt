orrery_test(ScenarioTests orrery::scenario test_plugins)
target_compile_definitions(ScenarioTests PRIVATE
    PROJECT_DIR="${PROJECT_SOURCE_DIR}"
    ENGINE_LIBRARY="$<TARGET_FILE:orrery::engine>")
