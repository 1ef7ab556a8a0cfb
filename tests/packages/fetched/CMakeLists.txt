cmake_minimum_required(VERSION 3.25)
project(fetched LANGUAGES CXX)

include(FetchContent)
set(ORRERY_SERVER OFF CACHE BOOL "")
FetchContent_Declare(orrery GIT_REPOSITORY ${ORRERY_GIT_URL} GIT_TAG main)
FetchContent_MakeAvailable(orrery)

add_executable(schelling ${orrery_SOURCE_DIR}/examples/models/schelling.cpp)
target_link_libraries(schelling PRIVATE orrery::app)
