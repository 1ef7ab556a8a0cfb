find_package(fmt 9 REQUIRED)

orrery_test(ScriptTests orrery::script orrery::scenario orrery::store fmt::fmt)
target_compile_definitions(ScriptTests PRIVATE PROJECT_DIR="${PROJECT_SOURCE_DIR}")
