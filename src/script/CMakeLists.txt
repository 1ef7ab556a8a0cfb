find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Embed)
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)

orrery_library(script orrery-script)
orrery_sources(orrery_script)
orrery_embed(orrery_script script_package.inc ${CMAKE_CURRENT_SOURCE_DIR}/orrery_script)
target_compile_definitions(orrery_script PRIVATE ORRERY_INTERPRETER="${Python_EXECUTABLE}")
target_link_libraries(orrery_script PUBLIC orrery::bigworld PRIVATE Python::Python Threads::Threads fmt::fmt)
# A libpython outside the system's folders, such as conda's, is found again after installing.
set_target_properties(orrery_script PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON UNITY_BUILD_BATCH_SIZE 0)
