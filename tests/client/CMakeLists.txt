orrery_test(ClientTests orrery::client orrery::serve)
target_compile_definitions(ClientTests PRIVATE
    GAME="${CMAKE_CURRENT_SOURCE_DIR}/game"
    PROJECT_DIR="${PROJECT_SOURCE_DIR}"
    ORRERY="$<TARGET_FILE:orrery>"
    FOLLOWERS="$<TARGET_FILE:followers>"
    GREETER="$<TARGET_FILE:greeter>")
add_dependencies(ClientTests orrery followers greeter)
