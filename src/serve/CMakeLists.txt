find_package(Boost 1.81 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium>=1.0.18)

orrery_library(serve orrery-serve)
orrery_sources(orrery_serve)
target_link_libraries(orrery_serve
    PUBLIC orrery::run orrery::bigworld
    PRIVATE orrery::store Boost::headers OpenSSL::SSL PkgConfig::sodium Threads::Threads fmt::fmt nlohmann_json::nlohmann_json)
orrery_quick_to_build(orrery_serve)

set_target_properties(orrery_serve PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(group IN ITEMS game http viewer)
    file(GLOB sources ${group}/*.cpp)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()

# Beast takes longer to compile than all the rest, so nothing else may cause it to be compiled again.
set_source_files_properties(http/server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(viewer/scan.cpp viewer/families.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

orrery_embed(orrery_serve viewer_files.inc ${PROJECT_SOURCE_DIR}/web/dist/viewer)
orrery_embed(orrery_serve client_files.inc ${PROJECT_SOURCE_DIR}/web/dist/client)
