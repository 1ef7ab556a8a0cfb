orrery_test(ClusterTests orrery::scenario)
target_compile_definitions(ClusterTests PRIVATE PROJECT_DIR="${PROJECT_SOURCE_DIR}")

if(ORRERY_MPI AND ORRERY_PACKAGE_TESTS)
    add_test(NAME Mpi COMMAND ${PROJECT_SOURCE_DIR}/scripts/own-network ${CMAKE_CURRENT_SOURCE_DIR}/mpi.sh $<TARGET_FILE:orrery> ${PROJECT_SOURCE_DIR}/scenarios
        $<TARGET_FILE:foragers> $<TARGET_FILE:epidemic>)
    set_tests_properties(Mpi PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
endif()
