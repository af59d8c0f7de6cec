# What needs no MLIR, and so may run in the front process.
lens_add_library(LensSyntax
  Support Syntax Expectations Graph Navigation Diff Pipeline Checks Assist Trace Edit Log Tool)
target_sources(LensSyntax PRIVATE Catalog/Documentation.cpp)
target_link_libraries(LensSyntax PUBLIC LensCatalog LensOptions)
target_precompile_headers(LensSyntax PRIVATE Support/LLVM.h)

add_subdirectory(Catalog)
add_subdirectory(Passes)

# What runs dialect or pass code, and so only in a worker.
lens_add_library(LensMLIR Document Bounds Run Transform)
target_link_libraries(LensMLIR PUBLIC LensSyntax LensPasses ${CMAKE_DL_LIBS})
lens_use_precompiled_mlir(LensMLIR)
