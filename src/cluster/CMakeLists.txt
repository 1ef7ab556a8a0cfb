set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

# Only a program that a launcher has started loads it, so no other needs MPI or pays for loading it.
add_library(orrery_cluster MODULE mpi_link.cpp)
set_target_properties(orrery_cluster PROPERTIES OUTPUT_NAME orrery-cluster INSTALL_RPATH "$ORIGIN")
target_include_directories(orrery_cluster PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(orrery_cluster PRIVATE orrery::engine MPI::MPI_CXX)
install(TARGETS orrery_cluster LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
