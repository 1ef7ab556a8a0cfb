orrery_test(SpaceTests orrery::engine)
