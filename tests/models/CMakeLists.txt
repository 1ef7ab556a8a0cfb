include(${PROJECT_SOURCE_DIR}/bench/abm_cases.cmake)
orrery_test(ModelTests abm_cases)
# These tests run whole models many times over, in code that is inline.
target_compile_options(ModelTests PRIVATE $<$<CONFIG:Release>:-O1>)
