orrery_test(ApolloTests orrery::bigworld)
