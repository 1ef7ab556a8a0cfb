add_subdirectory(app)
add_subdirectory(orrery)
