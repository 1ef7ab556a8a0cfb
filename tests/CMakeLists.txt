include(${PROJECT_SOURCE_DIR}/cmake/testing.cmake)

add_subdirectory(engine)
add_subdirectory(space)
add_subdirectory(april)
add_subdirectory(models)
add_subdirectory(apollo)
add_subdirectory(run)
add_subdirectory(support/plugins)
add_subdirectory(scenario)
add_subdirectory(cli)

orrery_test(BigWorldApiTests orrery::bigworld SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/test_bigworld_api.cpp)

if(ORRERY_PACKAGE_TESTS)
    add_test(NAME Installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed/check.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
    add_test(NAME Scripts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/checks_test.py)
endif()
