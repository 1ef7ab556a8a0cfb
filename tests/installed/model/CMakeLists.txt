add_executable(decay decay.cpp)
target_link_libraries(decay PRIVATE orrery::app)

add_test(NAME Decay COMMAND decay run --set atoms=200 --set chance=1 --out first)
set_tests_properties(Decay PROPERTIES PASS_REGULAR_EXPRESSION "Extinct at tick 1\\..*atom +0,")
add_test(NAME DecayListsParameters COMMAND decay check)
set_tests_properties(DecayListsParameters PROPERTIES PASS_REGULAR_EXPRESSION "chance=0.01 .*\\(0 to 1\\)")
