cmake_minimum_required(VERSION 3.20)

find_program(LENS_CCACHE ccache)
if(LENS_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # DEPEND saves preprocessing each source on a miss. Without SLOPPINESS, ccache would not
  # cache a source that uses a precompiled header. Huge pages make clang a twelfth faster.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1
    GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${LENS_CCACHE})
endif()

# LLVM's CMake package needs C.
project(MLIRLens VERSION 0.1.0 LANGUAGES C CXX)

option(LENS_BUILD_TESTS "Build the unit and lit tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)

add_subdirectory(lib)
add_subdirectory(server)
include(cmake/Install.cmake)
if(LENS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
