# Installs the header, both libraries, a CMake package and a pkg-config file. All of them can be moved together.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/fracas")
configure_package_config_file(cmake/fracasConfig.cmake.in fracasConfig.cmake INSTALL_DESTINATION "${package_dir}"
    PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(fracasConfigVersion.cmake COMPATIBILITY SameMinorVersion)

file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN FRACAS_SYSTEM_LIBRARIES " -l" system_libraries)
configure_file(cmake/fracas.pc.in fracas.pc @ONLY)

install(FILES include/fracas.h TYPE INCLUDE)
install(FILES "${FRACAS_LIBRARY_DIR}/${FRACAS_STATIC_FILE}" TYPE LIB)
if(WIN32)
    install(FILES "${FRACAS_LIBRARY_DIR}/${FRACAS_IMPORT_FILE}" TYPE LIB)
    install(PROGRAMS "${FRACAS_LIBRARY_DIR}/${FRACAS_SHARED_FILE}" TYPE BIN)
else()
    install(PROGRAMS "${FRACAS_LIBRARY_DIR}/${FRACAS_SHARED_FILE}" TYPE LIB)
endif()
install(FILES cmake/targets.cmake "${PROJECT_BINARY_DIR}/fracasConfig.cmake"
    "${PROJECT_BINARY_DIR}/fracasConfigVersion.cmake" DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/fracas.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES ../LICENSE-MIT ../LICENSE-APACHE TYPE DOC)
