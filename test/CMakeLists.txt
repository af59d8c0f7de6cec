add_executable(mlir-lens-faulty FaultyPasses.cpp)
target_link_libraries(mlir-lens-faulty PRIVATE LensMain)
set_target_properties(mlir-lens-faulty PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
