set(environment
    PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1 ORRERY_BUILD_DIR=${PROJECT_BINARY_DIR})
if(ORRERY_ASAN_RUNTIME)
    # The interpreter has neither the sanitizer nor C++ exceptions of its own, and does not free everything at exit.
    list(APPEND environment LD_PRELOAD=${ORRERY_ASAN_RUNTIME}:libstdc++.so.6 ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc)
endif()

set(pytest ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider --capture=sys)
add_test(NAME Python COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR} --ignore ${CMAKE_CURRENT_SOURCE_DIR}/wheel_test.py)
set_tests_properties(Python PROPERTIES ENVIRONMENT "${environment}")

if(ORRERY_PACKAGE_TESTS)
    add_test(NAME Study COMMAND ${PROJECT_SOURCE_DIR}/tests/study/check.sh
        ${PROJECT_SOURCE_DIR}/examples/sight/study.sh $<TARGET_FILE_DIR:orrery>)
    set_tests_properties(Study PROPERTIES ENVIRONMENT PYTHON=${Python_EXECUTABLE})
    add_test(NAME FirstExperiment COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/study/first_experiment.py
        ${PROJECT_SOURCE_DIR}/docs/first-experiment.md $<TARGET_FILE_DIR:orrery>)
    add_test(NAME Wheel COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/wheel_test.py)
    set_tests_properties(Wheel PROPERTIES ENVIRONMENT "${environment}")
endif()
