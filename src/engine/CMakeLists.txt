find_package(TBB 2021 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd>=1.4)

orrery_library(engine orrery-engine)
orrery_sources(orrery_engine)
target_link_libraries(orrery_engine PRIVATE TBB::tbb fmt::fmt PkgConfig::xxhash PkgConfig::zstd ${CMAKE_DL_LIBS})
