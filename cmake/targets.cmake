# What every target of the project shares.

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
# Sources are compiled several to a file, which halves the build and lets calls between them be inlined.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
endif()
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wpedantic)
# clang blames the caller of std::stable_sort for what libstdc++ 12 uses inside it.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# From fmt 12.2 on, <fmt/core.h> has fmt::format only with this.
add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)

# Python must preload AddressSanitizer, so the programs that it starts share that library, which is in no usual place.
if(CMAKE_EXE_LINKER_FLAGS MATCHES "-shared-libasan")
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
        OUTPUT_VARIABLE ORRERY_ASAN_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
    cmake_path(GET ORRERY_ASAN_RUNTIME PARENT_PATH CMAKE_BUILD_RPATH)
endif()

set(ORRERY_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
configure_file(${CMAKE_CURRENT_LIST_DIR}/version.h.in ${ORRERY_GENERATED_DIR}/orrery/engine/version.h)

# A shared library `orrery::<name>`, whose sources are added by orrery_sources(). It is part of the installed package.
function(orrery_library name file_name)
    add_library(orrery_${name} SHARED)
    add_library(orrery::${name} ALIAS orrery_${name})
    set_target_properties(orrery_${name} PROPERTIES
        OUTPUT_NAME ${file_name}
        EXPORT_NAME ${name}
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        INSTALL_RPATH "$ORIGIN")
    target_compile_features(orrery_${name} PUBLIC cxx_std_20)
    # A fused multiply-add rounds differently, so users' inline code must not contract either.
    target_compile_options(orrery_${name} PUBLIC -ffp-contract=off PRIVATE -fno-trapping-math -fno-math-errno -fno-semantic-interposition)
    # g++ would bet that a hook is the empty one of the base class, which makes a call of any other slower.
    target_compile_options(orrery_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)
    target_link_options(orrery_${name} PRIVATE LINKER:-Bsymbolic-functions)
    target_include_directories(orrery_${name}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${ORRERY_GENERATED_DIR}>
               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE ${PROJECT_SOURCE_DIR}/src)
    install(TARGETS orrery_${name} EXPORT orrery)
endfunction()

# For a target that no tick runs through, and whose time would otherwise go into compiling parsers' templates.
function(orrery_quick_to_build target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# Adds every source in and below the current folder. Highway compiles a *_simd.cpp once for each instruction set by
# including it again, which a unity build cannot do.
function(orrery_sources target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    target_sources(${target} PRIVATE ${sources})
    list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Writes the files of a folder as `{"name", {"bytes", size}},` each, for a source of the target to include.
# Patterns may follow, which choose the files.
function(orrery_embed target output folder)
    set(patterns ${ARGN})
    if(NOT patterns)
        set(patterns *)
    endif()
    list(TRANSFORM patterns PREPEND ${folder}/)
    file(GLOB names CONFIGURE_DEPENDS RELATIVE ${folder} ${patterns})
    set(entries "")
    foreach(name IN LISTS names)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
        file(SIZE ${folder}/${name} size)
        file(READ ${folder}/${name} bytes HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
        string(APPEND entries "{\"${name}\", {\"${bytes}\", ${size}}},\n")
    endforeach()
    file(CONFIGURE OUTPUT embedded/${output} CONTENT "@entries@" @ONLY)
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()
