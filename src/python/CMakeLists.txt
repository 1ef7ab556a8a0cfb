# The package `orrery`, importable from the build folder with PYTHONPATH=build/release/python.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
find_package(fmt 9 REQUIRED)

set(package_dir ${PROJECT_BINARY_DIR}/python/orrery)
pybind11_add_module(orrery_python MODULE NO_EXTRAS)
orrery_sources(orrery_python)
target_include_directories(orrery_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(orrery_python PRIVATE orrery::scenario fmt::fmt)
if(ORRERY_SERVER)
    target_link_libraries(orrery_python PRIVATE orrery::serve)
    target_compile_definitions(orrery_python PRIVATE ORRERY_SERVER)
endif()
orrery_quick_to_build(orrery_python)
# As one file, pybind11's own code is compiled once.
set_target_properties(orrery_python PROPERTIES
    OUTPUT_NAME _native
    LIBRARY_OUTPUT_DIRECTORY ${package_dir}
    INSTALL_RPATH "$ORIGIN/lib"
    UNITY_BUILD ON
    UNITY_BUILD_BATCH_SIZE 0)
install(TARGETS orrery_python DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)

file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/orrery/*.py)
file(MAKE_DIRECTORY ${package_dir})
foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME name)
    file(CREATE_LINK ${module} ${package_dir}/${name} SYMBOLIC)
endforeach()
