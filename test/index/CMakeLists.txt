add_executable(lens-index-check Main.cpp)
target_link_libraries(lens-index-check PRIVATE LensSyntax MLIR)
lens_use_precompiled_mlir(lens-index-check)
add_dependencies(lens-tests lens-index-check)
