orrery_test(RunTests orrery::run)
