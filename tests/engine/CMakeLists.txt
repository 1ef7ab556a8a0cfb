orrery_test(EngineTests orrery::engine)
