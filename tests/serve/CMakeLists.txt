find_package(nlohmann_json 3.11 REQUIRED)

orrery_test(ServeTests orrery::serve orrery::scenario nlohmann_json::nlohmann_json)
target_compile_definitions(ServeTests PRIVATE PROJECT_DIR="${PROJECT_SOURCE_DIR}")

if(ORRERY_PACKAGE_TESTS)
    add_test(NAME Page COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pages.sh)
    set_tests_properties(Page PROPERTIES ENVIRONMENT ORRERY_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77)
endif()
