# The front process. It does not link MLIR, so it cannot call into it.
lens_add_library(LensFront support pool workspace edit trace lit viewer http lsp cli)
target_link_libraries(LensFront
  PUBLIC LensSyntax nlohmann_json::nlohmann_json PRIVATE PkgConfig::microhttpd PkgConfig::zlib cereal::cereal)
target_compile_definitions(LensFront PRIVATE LENS_VERSION="${PROJECT_VERSION}")
target_precompile_headers(LensFront PRIVATE Precompiled.h)
# cereal needs RTTI, which LLVM may be built without.
set_source_files_properties(pool/Codec.cpp PROPERTIES COMPILE_OPTIONS -frtti SKIP_PRECOMPILE_HEADERS ON)

lens_add_library(LensWorker worker)
target_sources(LensWorker PRIVATE main/OwnServer.cpp main/RunCommand.cpp)
target_link_libraries(LensWorker PUBLIC LensFront LensMLIR PRIVATE PkgConfig::seccomp)

# The programs' entries. The tests link them again, with passes that misbehave.
add_library(LensMain OBJECT main/Main.cpp)
target_link_libraries(LensMain PUBLIC LensWorker)
add_library(LensOptMain OBJECT main/OptMain.cpp)
target_link_libraries(LensOptMain PUBLIC LensMLIR)
lens_use_precompiled_mlir(LensWorker LensOptMain)

add_executable(mlir-lens)
target_link_libraries(mlir-lens PRIVATE LensMain)

add_executable(mlir-lens-opt)
target_link_libraries(mlir-lens-opt PRIVATE LensOptMain)
