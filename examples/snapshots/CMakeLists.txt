add_executable(rain rain.cpp)
target_link_libraries(rain PRIVATE orrery::app)
add_test(NAME Example.rain COMMAND ${PROJECT_SOURCE_DIR}/tests/models/resumes.sh $<TARGET_FILE:rain>)
