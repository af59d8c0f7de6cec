# What `cmake --install` gives. Each part finds the others from its own place.

include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_MESSAGE LAZY)
set(server_archives LensWorker LensFront LensMLIR LensPasses LensSyntax LensCatalog)
configure_package_config_file(cmake/MLIRLensConfig.cmake.in MLIRLensConfig.cmake
  INSTALL_DESTINATION lib/cmake/MLIRLens)
write_basic_package_version_file(MLIRLensConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

# Otherwise CMake pads the build's search path with an empty entry, which is the working folder.
set_target_properties(mlir-lens mlir-lens-opt MLIRLensPlugin
  PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS mlir-lens mlir-lens-opt DESTINATION bin)
install(TARGETS MLIRLensPlugin DESTINATION lib)
install(TARGETS ${server_archives} DESTINATION lib/mlir-lens)
install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/mlir-lens DESTINATION share)
install(FILES
  ${PROJECT_BINARY_DIR}/MLIRLensConfig.cmake
  ${PROJECT_BINARY_DIR}/MLIRLensConfigVersion.cmake
  DESTINATION lib/cmake/MLIRLens)
install(FILES LICENSE ${PROJECT_BINARY_DIR}/NOTICE README.md CHANGELOG.md CONTRIBUTING.md
  DESTINATION share/doc/mlir-lens)
install(DIRECTORY docs examples DESTINATION share/doc/mlir-lens)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_NAME mlir-lens)
set(CPACK_PACKAGE_CONTACT "The MLIR Lens project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Language server and lowering debugger for MLIR")
set(CPACK_PACKAGE_DESCRIPTION "Shows the bounds of values, applies passes in an editor, and steps through a pipeline.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps finds libLLVM through a link in llvm-22-dev, and passes over it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "graphviz, libllvm22")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS xdg-utils)
# For building a server of one's own.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libmlir-22-dev, llvm-22-dev, mlir-22-tools, libmicrohttpd-dev, libseccomp-dev, zlib1g-dev")
include(CPack)
