# What `cmake --install` and the packages hold. Every path is relative, so an installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH command_to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(sideeye-cl PROPERTIES INSTALL_RPATH "$ORIGIN/${command_to_library}")
install(TARGETS sideeye-cl)
install(TARGETS sideeye EXPORT sideeye INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES ${large_weights} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${weights_folder})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sideeye)
write_basic_package_version_file(sideeye-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT sideeye NAMESPACE sideeye:: FILE sideeye-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/sideeye-config.cmake ${PROJECT_BINARY_DIR}/sideeye-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH library_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/sideeye.pc.in sideeye.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sideeye.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The command prints these two itself, from the tables that it parses with.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    TARGET sideeye-cl POST_BUILD
    COMMAND sideeye-cl --help=man > sideeye-cl.1
    COMMAND sideeye-cl --help=bash > sideeye-cl.bash
    BYPRODUCTS sideeye-cl.1 sideeye-cl.bash
    VERBATIM)
  install(FILES ${PROJECT_BINARY_DIR}/sideeye-cl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/sideeye-cl.bash RENAME sideeye-cl
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(FILES weights/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/weights)
install(DIRECTORY docs TYPE DOC)
find_files(job_scripts farm/*.sbatch)
install(PROGRAMS ${job_scripts} DESTINATION ${CMAKE_INSTALL_DATADIR}/sideeye-cl/farm)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME sideeye-cl-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The sideeye-cl authors")
set(CPACK_PACKAGE_DESCRIPTION "A library and a command that simulate peripheral vision, on OpenCL.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also runs ldconfig
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
include(CPack)
