find_package(nlohmann_json 3.11 REQUIRED)

add_executable(fuzz)
orrery_sources(fuzz)
target_include_directories(fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/examples)
target_compile_definitions(fuzz PRIVATE PROJECT_DIR="${PROJECT_SOURCE_DIR}" GAME="${PROJECT_SOURCE_DIR}/tests/client/game")
target_link_libraries(fuzz PRIVATE orrery::scenario orrery::client orrery::serve nlohmann_json::nlohmann_json)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz PROPERTIES ENABLE_EXPORTS ON)

# Optimising Beast takes minutes, and no target runs through it.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES fuzzer)
    foreach(target IN ITEMS fuzz orrery_client orrery_serve orrery_store)
        target_compile_options(${target} PRIVATE -O0)
    endforeach()
endif()
