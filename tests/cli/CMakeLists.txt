orrery_test(CliTests test_plugins)
target_compile_definitions(CliTests PRIVATE PROJECT_DIR="${PROJECT_SOURCE_DIR}" ORRERY="$<TARGET_FILE:orrery>")
add_dependencies(CliTests orrery)
