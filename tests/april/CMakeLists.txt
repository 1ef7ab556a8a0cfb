orrery_test(AprilTests orrery::april)
