find_package(GTest REQUIRED)

# One program and one CTest entry for all the sources in and below the current folder.
function(orrery_test name)
    add_executable(${name})
    orrery_sources(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE GTest::gtest_main GTest::gmock ${ARGN})
    # Tests spend their time in the libraries; optimising them too would triple the build.
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O0>)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(engine)
add_subdirectory(space)
add_subdirectory(run)
