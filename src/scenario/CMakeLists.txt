find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

orrery_library(scenario orrery-scenario)
orrery_sources(orrery_scenario)
target_link_libraries(orrery_scenario PUBLIC orrery::april orrery::run PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
orrery_quick_to_build(orrery_scenario)
