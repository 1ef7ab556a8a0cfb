# How a test program is declared.

set(ORRERY_GTEST_SOURCES "" CACHE PATH "Build GoogleTest from here, as for another standard library than the system's")
if(ORRERY_GTEST_SOURCES)
    add_subdirectory(${ORRERY_GTEST_SOURCES} googletest EXCLUDE_FROM_ALL SYSTEM)
    target_compile_options(gtest PRIVATE -O0)
    target_compile_options(gmock PRIVATE -O0)
else()
    find_package(GTest REQUIRED)
endif()

option(ORRERY_PACKAGE_TESTS "Test the installed package and the project's scripts" ON)
set(ORRERY_ONLY_TESTS "" CACHE STRING "Build and run only the tests that have one of these words in their name")

add_custom_target(test_programs)

# Drops the sources whose tests are all unwanted, and says whether any test is left.
function(orrery_keep_wanted_tests target any_left)
    list(JOIN ORRERY_ONLY_TESTS "|" wanted)
    get_target_property(sources ${target} SOURCES)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
    set(${any_left} FALSE PARENT_SCOPE)
    foreach(source IN LISTS sources)
        file(STRINGS ${source} tests REGEX "^[A-Z_]*TEST[A-Z_]*\\(")
        if(tests MATCHES "${wanted}")
            set(${any_left} TRUE PARENT_SCOPE)
        elseif(tests)
            set_source_files_properties(${source} PROPERTIES HEADER_FILE_ONLY ON)
        endif()
    endforeach()
endfunction()

# One program and one CTest entry for all the sources in and below the current folder, or for those after SOURCES.
function(orrery_test name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" SOURCES)
    add_executable(${name} ${given_SOURCES})
    if(NOT given_SOURCES)
        orrery_sources(${name})
    endif()
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE GTest::gtest_main GTest::gmock ${given_UNPARSED_ARGUMENTS})
    # Tests spend their time in the libraries; optimising them too would triple the build.
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O0>)
    # A unity build includes each test file, and g++ then takes its fixtures for a header's.
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

    set(filter "")
    if(ORRERY_ONLY_TESTS)
        orrery_keep_wanted_tests(${name} any_left)
        if(NOT any_left)
            return()
        endif()
        list(JOIN ORRERY_ONLY_TESTS "*:*" filter)
    endif()
    add_dependencies(test_programs ${name})
    add_test(NAME ${name} COMMAND ${name} --gtest_filter=*${filter}* --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES LABELS gtest)
endfunction()
