find_package(fmt 9 REQUIRED)
find_package(hwy 1.0 REQUIRED)

orrery_library(april april-core)
orrery_sources(orrery_april)
target_link_libraries(orrery_april PUBLIC orrery::engine PRIVATE fmt::fmt hwy::hwy)
# g++ would bet on the empty doSteps() of the base class, and put every call of a real one out of line.
target_compile_options(orrery_april PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)
