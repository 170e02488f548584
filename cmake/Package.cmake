# How other builds find ttrace, and the Debian package that `cpack -G DEB` makes.
include(CMakePackageConfigHelpers)

set(config_folder ${PROJECT_BINARY_DIR}/lib/cmake/ttrace)
configure_file(cmake/ttraceConfig.cmake ${config_folder}/ttraceConfig.cmake COPYONLY)
configure_file(cmake/ttraceInstrument.cmake ${config_folder}/ttraceInstrument.cmake COPYONLY)
write_basic_package_version_file(${config_folder}/ttraceConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
configure_file(cmake/ttrace.pc.in lib/pkgconfig/ttrace.pc @ONLY)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig
        DESTINATION lib)
install(FILES LICENSE DESTINATION share/doc/ttrace RENAME copyright)

# Any one of the compilers will do, and a machine that only reads traces needs none.
get_property(back_ends GLOBAL PROPERTY TTRACE_BACK_ENDS)
list(JOIN back_ends " | " CPACK_DEBIAN_PACKAGE_RECOMMENDS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ttrace developers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A plugin for GCC and Clang that times or samples the functions you choose,
the runtime that records them, and the command that says which component
of the program its time went to.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/CompressManPages.cmake)
include(CPack)
