find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)

orrery_library(app orrery-app)
orrery_sources(orrery_app)
target_link_libraries(orrery_app PUBLIC orrery::run PRIVATE CLI11::CLI11 fmt::fmt)
orrery_quick_to_build(orrery_app)
