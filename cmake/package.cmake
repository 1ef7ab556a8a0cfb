# What is installed besides the targets: headers, scenarios, docs, and the files of find_package(orrery).

include(CMakePackageConfigHelpers)

install(DIRECTORY include/ ${ORRERY_GENERATED_DIR}/ TYPE INCLUDE)
install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/orrery)
install(FILES web/dist/client/orrery-client.js DESTINATION ${CMAKE_INSTALL_DATADIR}/orrery)

# The manual, with all that it links to, laid out as in the checkout.
install(FILES README.md CONTRIBUTING.md LICENSE environment.yml packages.txt TYPE DOC)
foreach(folder IN ITEMS docs examples include scenarios web/game tests/installed/plugin tests/script/manual)
    install(DIRECTORY ${folder}/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder} USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
endforeach()

# No public header includes a third party's, so the exported targets are the whole package.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/orrery)
install(EXPORT orrery NAMESPACE orrery:: FILE orreryConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(orreryConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/orreryConfigVersion.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The Orrery maintainers")
    set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/build/dist)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION science)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    include(CPack)
endif()
