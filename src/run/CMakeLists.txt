find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(PNG 1.6 REQUIRED)

orrery_library(run orrery-run)
orrery_sources(orrery_run)
target_link_libraries(orrery_run
    PUBLIC orrery::engine
    PRIVATE fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PNG::PNG)
orrery_quick_to_build(orrery_run)
