find_package(Boost 1.81 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)

orrery_library(client orrery-client)
orrery_sources(orrery_client)
target_link_libraries(orrery_client PUBLIC orrery::bigworld PRIVATE Boost::headers OpenSSL::SSL Threads::Threads fmt::fmt)

# Beast takes longer to compile than all the rest, and its time goes into system calls.
set_source_files_properties(network.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
