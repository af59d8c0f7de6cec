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
add_library(LensSPIRV OBJECT
  MemRefToSPIRV/Accesses.cpp
  MemRefToSPIRV/Atomics.cpp
  MemRefToSPIRV/Buffers.cpp
  MemRefToSPIRV/Casts.cpp
  MemRefToSPIRV/Converter.cpp
  MemRefToSPIRV/Corrections.cpp
  MemRefToSPIRV/Element.cpp
  MemRefToSPIRV/Emitter.cpp
  MemRefToSPIRV/Globals.cpp
  MemRefToSPIRV/KernelPass.cpp
  MemRefToSPIRV/MemRefPass.cpp
  MemRefToSPIRV/NarrowArith.cpp
  MemRefToSPIRV/NarrowFloats.cpp
  MemRefToSPIRV/Prepare.cpp
  MemRefToSPIRV/ShaderRules.cpp
  MemRefToSPIRV/Storage.cpp
  MemRefToSPIRV/StoragePattern.cpp)
add_dependencies(LensSPIRV lens-pass-tables)
target_include_directories(LensSPIRV SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(LensSPIRV PRIVATE LensOptions)
target_precompile_headers(LensSPIRV PRIVATE MemRefToSPIRV/Precompiled.h)

add_library(LensPasses STATIC
  Flatten/Flatten.cpp
  Flatten/FlattenAccess.cpp
  Flatten/Layout.cpp
  FoldAliases/FoldAliases.cpp
  FoldAliases/View.cpp
  MemoryAccess/Access.cpp
  MemoryAccess/IndexMath.cpp
  MemoryAccess/Interfaces.cpp
  MemoryAccess/Subviews.cpp
  Rewriting.cpp
  WarpDistribute/Accesses.cpp
  WarpDistribute/Barriers.cpp
  WarpDistribute/Bits.cpp
  WarpDistribute/Buffers.cpp
  WarpDistribute/CallSites.cpp
  WarpDistribute/Callbacks.cpp
  WarpDistribute/CleanUp.cpp
  WarpDistribute/ControlFlow.cpp
  WarpDistribute/Convergence.cpp
  WarpDistribute/Driver.cpp
  WarpDistribute/Elementwise.cpp
  WarpDistribute/Exchange.cpp
  WarpDistribute/Footprint.cpp
  WarpDistribute/Generators.cpp
  WarpDistribute/LaneLayout.cpp
  WarpDistribute/LaneLocal.cpp
  WarpDistribute/LaneMath.cpp
  WarpDistribute/Lowering.cpp
  WarpDistribute/OpenWarp.cpp
  WarpDistribute/Positions.cpp
  WarpDistribute/Reduction.cpp
  WarpDistribute/Shapes.cpp
  WarpDistribute/SplitBranches.cpp
  WarpDistribute/ThreadIds.cpp
  WarpDistribute/Traffic.cpp
  WarpDistribute/Uniformity.cpp
  WarpDistribute/WarpPasses.cpp
  WarpDistribute/WarpPattern.cpp
  WarpDistribute/WarpSite.cpp
  WarpDistribute/Workgroup.cpp
  $<TARGET_OBJECTS:LensSPIRV>)
add_dependencies(LensPasses lens-pass-tables)
target_include_directories(LensPasses SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(LensPasses PUBLIC LensOptions MLIR)
target_precompile_headers(LensPasses PRIVATE ../Support/PrecompiledMLIR.h)

add_library(MLIRLensPlugin MODULE Plugin.cpp)
target_link_libraries(MLIRLensPlugin PRIVATE LensPasses)
set_target_properties(MLIRLensPlugin PROPERTIES PREFIX "")

add_custom_target(lens-docs
  COMMAND ${CMAKE_COMMAND} -DPARTS=${CMAKE_CURRENT_BINARY_DIR}
    -DOUTPUT=${PROJECT_SOURCE_DIR}/docs/passes.md
    -P ${PROJECT_SOURCE_DIR}/cmake/WritePassManual.cmake)
add_dependencies(lens-docs LensPasses)
