find_package(hwy 1.0 REQUIRED)

# Spaces ship inside the engine's library.
orrery_sources(orrery_engine)
target_link_libraries(orrery_engine PRIVATE hwy::hwy)
