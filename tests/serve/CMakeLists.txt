orrery_test(ServeTests orrery::serve)
