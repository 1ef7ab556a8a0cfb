find_package(orrery REQUIRED)
add_executable(schelling schelling.cpp)
target_link_libraries(schelling PRIVATE orrery::app)

add_test(NAME Schelling COMMAND sh -c "./schelling run --ticks 20 --out run && tail -1 run/stats.csv")
set_tests_properties(Schelling PROPERTIES PASS_REGULAR_EXPRESSION "\n20,.*,0\\.99")
