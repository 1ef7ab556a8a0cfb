enable_language(C)

add_executable(followers followers.cpp)
target_link_libraries(followers PRIVATE orrery::client)

add_executable(greeter greeter.c)
target_link_libraries(greeter PRIVATE orrery::client)
set_target_properties(greeter PROPERTIES LINKER_LANGUAGE CXX)

# With no game to join, this shows that the libraries load. tests/client plays both against one.
add_test(NAME GreeterExample COMMAND greeter nowhere)
set_tests_properties(GreeterExample PROPERTIES PASS_REGULAR_EXPRESSION "not a game's URL")
