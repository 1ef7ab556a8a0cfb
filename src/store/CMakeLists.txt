find_package(fmt 9 REQUIRED)
find_package(SQLite3 3.37 REQUIRED)

orrery_library(store orrery-store)
orrery_sources(orrery_store)
target_link_libraries(orrery_store PUBLIC orrery::bigworld PRIVATE fmt::fmt SQLite::SQLite3)
orrery_quick_to_build(orrery_store)
