# A user's project. check.sh copies it out of the checkout, and builds it against an installed Orrery.
# To add a program, add a folder with a CMakeLists.txt that calls add_test().

cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

find_package(orrery 0.1 REQUIRED)

enable_testing()
file(GLOB programs RELATIVE ${PROJECT_SOURCE_DIR} */CMakeLists.txt)
foreach(program IN LISTS programs)
    cmake_path(GET program PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
