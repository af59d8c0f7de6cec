add_executable(lens-link-check Main.cpp)
target_link_libraries(lens-link-check PRIVATE LensMLIR)
lens_use_precompiled_mlir(lens-link-check)
add_dependencies(lens-tests lens-link-check)
