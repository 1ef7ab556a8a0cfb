find_package(Boost 1.81 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

orrery_library(serve orrery-serve)
orrery_sources(orrery_serve)
target_link_libraries(orrery_serve
    PUBLIC orrery::run
    PRIVATE Boost::headers OpenSSL::SSL Threads::Threads fmt::fmt nlohmann_json::nlohmann_json)
orrery_quick_to_build(orrery_serve)

# Beast takes longer to compile than all the rest, so nothing else may cause it to be compiled again.
set_source_files_properties(http/server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(viewer/scan.cpp viewer/families.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

orrery_embed(orrery_serve viewer_files.inc ${PROJECT_SOURCE_DIR}/web/dist/viewer)
