orrery_library(bigworld orrery-bigworld)
orrery_sources(orrery_bigworld)
target_link_libraries(orrery_bigworld PUBLIC orrery::engine)
