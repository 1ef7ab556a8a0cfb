orrery_test(ApolloTests orrery::bigworld)
target_compile_definitions(ApolloTests PRIVATE PROJECT_DIR="${PROJECT_SOURCE_DIR}")
