find_package(fmt 9 REQUIRED)
find_package(hwy 1.0 REQUIRED)

orrery_library(april april-core)
orrery_sources(orrery_april)
target_link_libraries(orrery_april PUBLIC orrery::engine PRIVATE fmt::fmt hwy::hwy)
