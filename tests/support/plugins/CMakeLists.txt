# The plugins that tests load: the one from the docs, that one built for another version, and one that refuses.

add_library(test_plugins INTERFACE)

function(orrery_test_plugin name source)
    add_library(${name} MODULE ${source})
    target_link_libraries(${name} PRIVATE orrery::april)
    target_compile_options(${name} PRIVATE -O0)
    string(TOUPPER ${name} macro)
    target_compile_definitions(test_plugins INTERFACE ${macro}="$<TARGET_FILE:${name}>")
    add_dependencies(test_plugins ${name})
endfunction()

orrery_test_plugin(seasons_plugin ../../installed/plugin/seasons.cpp)
orrery_test_plugin(refusing_plugin refusing.cpp)
orrery_test_plugin(outdated_plugin refusing.cpp)

set(PROJECT_VERSION 0.0.1)
configure_file(${PROJECT_SOURCE_DIR}/cmake/version.h.in outdated/orrery/engine/version.h)
target_include_directories(outdated_plugin BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/outdated)
