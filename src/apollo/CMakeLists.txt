find_package(fmt 9 REQUIRED)
find_package(pugixml 1.13 REQUIRED)

orrery_library(bigworld orrery-bigworld)
orrery_sources(orrery_bigworld)
target_link_libraries(orrery_bigworld PUBLIC orrery::engine PRIVATE fmt::fmt pugixml::pugixml)

# A folder is one unity file, so that the calls between its sources are inlined however many other folders there are.
set_target_properties(orrery_bigworld PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources orrery_bigworld SOURCES)
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
