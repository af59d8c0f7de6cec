# What `cmake --install` gives. Each part finds the others from its own place.

include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_MESSAGE LAZY)
set(server_archives LensWorker LensFront LensMLIR LensPasses LensSyntax LensCatalog)
configure_package_config_file(cmake/MLIRLensConfig.cmake.in MLIRLensConfig.cmake
  INSTALL_DESTINATION lib/cmake/MLIRLens)
write_basic_package_version_file(MLIRLensConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

set_target_properties(mlir-lens mlir-lens-opt MLIRLensPlugin
  PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mlir-lens mlir-lens-opt DESTINATION bin)
install(TARGETS MLIRLensPlugin DESTINATION lib)
install(TARGETS ${server_archives} DESTINATION lib/mlir-lens)
install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/mlir-lens DESTINATION share)
install(FILES
  ${PROJECT_BINARY_DIR}/MLIRLensConfig.cmake
  ${PROJECT_BINARY_DIR}/MLIRLensConfigVersion.cmake
  DESTINATION lib/cmake/MLIRLens)
