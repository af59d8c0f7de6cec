# Finds the libraries, and defines LensOptions, which every target links.

find_package(MLIR CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT MLIR_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "MLIR 22 was not found. Install libmlir-22-dev, or set "
    "MLIR_DIR to the lib/cmake/mlir folder of your own build.")
endif()
if(NOT TARGET MLIR OR NOT TARGET LLVM)
  message(FATAL_ERROR "The MLIR in ${MLIR_DIR} has no shared libraries. Build it "
    "with -DLLVM_BUILD_LLVM_DYLIB=ON -DLLVM_LINK_LLVM_DYLIB=ON.")
endif()
find_package(nlohmann_json 3.11 REQUIRED)
find_package(cereal 1.3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp>=2.5.1)
find_package(Threads REQUIRED)

# lens_add_folders(TARGET FOLDER...): adds all sources in the folders to a target.
function(lens_add_folders target)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
endfunction()

# lens_add_library(NAME FOLDER...): a static library of all sources in the folders.
function(lens_add_library name)
  add_library(${name} STATIC)
  lens_add_folders(${name} ${ARGN})
endfunction()

# lens_use_precompiled_mlir(TARGET...): shares the precompiled header of LensPasses.
function(lens_use_precompiled_mlir)
  foreach(target ${ARGN})
    # The header is compiled with -fPIC, and CMake would give a program -fPIE.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC)
    target_precompile_headers(${target} REUSE_FROM LensPasses)
  endforeach()
endfunction()

add_library(LensOptions INTERFACE)
target_include_directories(LensOptions INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(LensOptions SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
separate_arguments(llvm_definitions UNIX_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(LensOptions INTERFACE
  ${llvm_definitions} -Wall -Wextra -Wno-missing-field-initializers
  # libstdc++ 12's own stable_sort sets this off.
  -Wno-deprecated-declarations
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
# The shared libraries hold everything. A static part beside them would bring a
# second copy of their registries.
target_link_libraries(LensOptions INTERFACE LLVM Threads::Threads)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # A timestamp in a precompiled header would defeat ccache.
  target_compile_options(LensOptions INTERFACE "SHELL:-Xclang -fno-pch-timestamp")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=lld LENS_HAS_LLD)
  if(LENS_HAS_LLD)
    target_link_options(LensOptions INTERFACE -fuse-ld=lld)
  endif()
endif()
