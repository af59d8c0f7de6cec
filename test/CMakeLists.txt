set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(LensFaultyPasses OBJECT FaultyPasses.cpp FaultyPatterns.cpp)
target_link_libraries(LensFaultyPasses PRIVATE LensOptions)
add_executable(mlir-lens-faulty)
target_link_libraries(mlir-lens-faulty PRIVATE LensFaultyPasses LensMain)
add_executable(mlir-lens-opt-faulty)
target_link_libraries(mlir-lens-opt-faulty PRIVATE LensFaultyPasses LensOptMain)
add_library(OutdatedPlugin MODULE OutdatedPlugin.cpp)
target_link_libraries(OutdatedPlugin PRIVATE LensOptions)
lens_use_precompiled_mlir(LensFaultyPasses OutdatedPlugin)

# The example dialect is built as its users would: against an installation.
set(installation ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_custom_target(lens-example
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${installation}
  COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR}/examples/tally -B tally -G ${CMAKE_GENERATOR}
    --log-level=WARNING -DCMAKE_PREFIX_PATH=${installation} -DMLIR_DIR=${MLIR_DIR}
    -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  COMMAND ${CMAKE_COMMAND} --build tally
  DEPENDS mlir-lens mlir-lens-opt MLIRLensPlugin)

find_package(GTest CONFIG REQUIRED)
add_executable(lens-unit-tests)
lens_add_folders(lens-unit-tests unit)
target_link_libraries(lens-unit-tests PRIVATE LensMLIR GTest::gmock_main)
target_precompile_headers(lens-unit-tests PRIVATE ../lib/Support/PrecompiledMLIR.h <gmock/gmock.h>)
add_test(NAME unit COMMAND lens-unit-tests --gtest_brief=1)

add_executable(lens-workspace-tests workspace/Main.cpp workspace/RerunTest.cpp)
target_link_libraries(lens-workspace-tests PRIVATE LensFaultyPasses LensWorker GTest::gmock)
target_precompile_headers(lens-workspace-tests REUSE_FROM lens-unit-tests)
add_test(NAME workspace COMMAND lens-workspace-tests --gtest_brief=1)

# Optimising these would take longer than running them. That is not so for the other test
# programs: at -O0, lens-soundness runs eight times as long.
target_compile_options(lens-unit-tests PRIVATE -O0)
target_compile_options(lens-workspace-tests PRIVATE -O0)

find_package(Python3 REQUIRED)
find_program(LENS_LIT NAMES lit.py llvm-lit lit REQUIRED
  HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})
add_test(NAME lit COMMAND ${Python3_EXECUTABLE} ${LENS_LIT} -sv
  --param build=${CMAKE_BINARY_DIR} --param llvm_tools=${LLVM_TOOLS_BINARY_DIR}
  ${CMAKE_CURRENT_SOURCE_DIR}/lit)

add_test(NAME pass-manual-is-current COMMAND sh -c "\
  '${CMAKE_COMMAND}' -DPARTS='${PROJECT_BINARY_DIR}/lib/Passes' -DOUTPUT=passes.md \
    -P '${PROJECT_SOURCE_DIR}/cmake/WritePassManual.cmake' && \
  diff passes.md '${PROJECT_SOURCE_DIR}/docs/passes.md'")

add_custom_target(lens-tests DEPENDS lens-unit-tests lens-workspace-tests lens-example
  mlir-lens-faulty mlir-lens-opt-faulty OutdatedPlugin)
add_subdirectory(differential)
add_subdirectory(soundness)
add_subdirectory(fuzz)
add_subdirectory(lint)
add_subdirectory(index)
add_subdirectory(links)
add_subdirectory(logs)
