# `orrery new` writes this scenario, so the program carries it.
set(starter_file ${PROJECT_SOURCE_DIR}/scenarios/starter.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${starter_file})
file(READ ${starter_file} starter)
file(CONFIGURE OUTPUT starter.inc CONTENT "R\"toml(@starter@)toml\"\n" @ONLY)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
add_executable(orrery main.cpp check_game.cpp)
orrery_quick_to_build(orrery)
target_include_directories(orrery PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(orrery PRIVATE orrery::app orrery::scenario orrery::bigworld fmt::fmt nlohmann_json::nlohmann_json)
if(ORRERY_SERVER)
    target_sources(orrery PRIVATE game_commands.cpp)
    target_compile_definitions(orrery PRIVATE ORRERY_SERVER)
    target_link_libraries(orrery PRIVATE orrery::serve)
    orrery_embed(orrery game_files.inc ${PROJECT_SOURCE_DIR}/examples/game
        .gitignore *.toml scripts/*.xml scripts/*/*.def scripts/*/*.py page/*)
endif()
if(ORRERY_SCRIPTS)
    target_compile_definitions(orrery PRIVATE ORRERY_SCRIPTS)
    target_link_libraries(orrery PRIVATE orrery::script)
endif()
set_target_properties(orrery PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS orrery EXPORT orrery)
