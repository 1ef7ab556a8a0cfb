add_executable(host_loop host_loop.cpp)
target_link_libraries(host_loop PRIVATE orrery::bigworld)
add_test(NAME HostLoopExample COMMAND host_loop)
set_tests_properties(HostLoopExample PROPERTIES PASS_REGULAR_EXPRESSION "^oil 20\noil 10\noil 0\ndark\n$")

add_executable(gardener gardener.cpp)
target_link_libraries(gardener PRIVATE orrery::bigworld orrery::april)
add_test(NAME GardenerExample COMMAND gardener)
set_tests_properties(GardenerExample PROPERTIES
    PASS_REGULAR_EXPRESSION "^without a gardener: 0 grazers\nwith a gardener: [1-9][0-9]+ grazers\n$")
