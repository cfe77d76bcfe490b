include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gramlearn)
install(TARGETS gramlearn gramlearn_afl LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/gramlearn)
install(TARGETS gramlearn_library EXPORT gramlearn-targets)
install(DIRECTORY include/gramlearn TYPE INCLUDE)
install(EXPORT gramlearn-targets NAMESPACE gramlearn:: DESTINATION ${config_folder})
write_basic_package_version_file(gramlearn-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/gramlearn-config.cmake ${PROJECT_BINARY_DIR}/gramlearn-config-version.cmake
        DESTINATION ${config_folder})
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "the gramlearn authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Learns the grammar of a program's inputs from examples and the program's verdicts.
Holds the command, the AFL++ mutator, and the C++ library with its headers.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Needed only to link against the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libabsl-dev, libfmt-dev, libre2-dev, libsqlite3-dev, nlohmann-json3-dev")
include(CPack)
