set(generated "")
function(lens_tablegen input output)
  add_custom_command(OUTPUT ${output} DEPENDS ${input}
    COMMAND mlir-tblgen ${ARGN} "-I$<JOIN:${MLIR_INCLUDE_DIRS},;-I>"
      ${CMAKE_CURRENT_SOURCE_DIR}/${input} -o ${output}
    COMMAND_EXPAND_LISTS)
  set(generated ${generated} ${CMAKE_CURRENT_BINARY_DIR}/${output} PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/MemoryAccess)
lens_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name Lens)
lens_tablegen(MemoryAccess/Interfaces.td MemoryAccess/Interfaces.h.inc -gen-op-interface-decls)
lens_tablegen(MemoryAccess/Interfaces.td MemoryAccess/Interfaces.cpp.inc -gen-op-interface-defs)
lens_tablegen(Passes.td Passes.md -gen-pass-doc)
lens_tablegen(MemoryAccess/Interfaces.td Interfaces.md -gen-op-interface-docs)

add_custom_target(lens-pass-tables DEPENDS ${generated})

# These have a precompiled header of their own.
add_library(LensSPIRV OBJECT)
lens_add_folders(LensSPIRV MemRefToSPIRV)
add_dependencies(LensSPIRV lens-pass-tables)
target_include_directories(LensSPIRV SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(LensSPIRV PRIVATE LensOptions)
target_precompile_headers(LensSPIRV PRIVATE MemRefToSPIRV/Precompiled.h)

lens_add_library(LensPasses Flatten FoldAliases MemoryAccess WarpDistribute)
target_sources(LensPasses PRIVATE Rewriting.cpp $<TARGET_OBJECTS:LensSPIRV>)
add_dependencies(LensPasses lens-pass-tables)
target_include_directories(LensPasses SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(LensPasses PUBLIC LensOptions MLIR)
target_precompile_headers(LensPasses PRIVATE ../Support/PrecompiledMLIR.h)

add_library(MLIRLensPlugin MODULE Plugin.cpp)
target_link_libraries(MLIRLensPlugin PRIVATE LensPasses)
set_target_properties(MLIRLensPlugin PROPERTIES PREFIX "")
lens_use_precompiled_mlir(MLIRLensPlugin)

add_custom_target(lens-docs
  COMMAND ${CMAKE_COMMAND} -DPARTS=${CMAKE_CURRENT_BINARY_DIR}
    -DOUTPUT=${PROJECT_SOURCE_DIR}/docs/passes.md
    -P ${PROJECT_SOURCE_DIR}/cmake/WritePassManual.cmake)
add_dependencies(lens-docs LensPasses)
