# A dialect with one pass, built as a tool, as a plugin and as a server of its own.

cmake_minimum_required(VERSION 3.20)
# LLVM's CMake package needs C.
project(Tally LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(MLIRLens CONFIG REQUIRED)

foreach(part Dialect.h:dialect-decls Dialect.cpp:dialect-defs Ops.h:op-decls Ops.cpp:op-defs)
  string(REPLACE ":" ";" part ${part})
  list(POP_FRONT part file generator)
  add_custom_command(OUTPUT Tally${file}.inc DEPENDS Tally.td COMMAND_EXPAND_LISTS
    COMMAND mlir-tblgen -gen-${generator} "-I$<JOIN:${MLIR_INCLUDE_DIRS},;-I>"
      ${CMAKE_CURRENT_SOURCE_DIR}/Tally.td -o Tally${file}.inc)
  list(APPEND generated Tally${file}.inc)
endforeach()

add_library(Tally STATIC Tally.cpp ${generated})
target_include_directories(Tally SYSTEM PUBLIC
  ${CMAKE_CURRENT_BINARY_DIR} ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
# The shared libraries alone: a static part would bring its own registries.
target_link_libraries(Tally PUBLIC MLIR LLVM)

add_executable(tally-opt Opt.cpp)
target_link_libraries(tally-opt PRIVATE Tally)

add_library(TallyPlugin MODULE Plugin.cpp)
target_link_libraries(TallyPlugin PRIVATE Tally)

add_executable(tally-lens Server.cpp)
target_link_libraries(tally-lens PRIVATE Tally MLIRLens::Server)
