lens_add_library(LensInterpreter Interpreter)
target_link_libraries(LensInterpreter PUBLIC LensPasses)

add_executable(lens-differential)
lens_add_folders(lens-differential . Generator Kernel Warp)
find_package(Vulkan REQUIRED)
target_link_libraries(lens-differential PRIVATE LensInterpreter Vulkan::Vulkan)
lens_use_precompiled_mlir(LensInterpreter lens-differential)
add_dependencies(lens-tests lens-differential)

foreach(pass lens-fold-memref-aliases lens-flatten-memref)
  add_test(NAME differential-${pass}
    COMMAND lens-differential --pass=${pass} --seeds=900 --least-rewritten=15)
endforeach()

# What one pass writes must be fit for the other to read.
add_test(NAME differential-both-passes COMMAND lens-differential
  --pass=lens-fold-memref-aliases,lens-flatten-memref --seeds=900 --first=20000)

# A harness that finds nothing in upstream's passes has gone blind.
foreach(pass fold-memref-alias-ops flatten-memref)
  add_test(NAME differential-catches-${pass}
    COMMAND lens-differential --pass=${pass} --seeds=300 --reduce=1)
  set_tests_properties(differential-catches-${pass} PROPERTIES
    PASS_REGULAR_EXPRESSION "seed [0-9]+: wrong value: .*  wrote "
    FAIL_REGULAR_EXPRESSION ": bad program: ")
endforeach()

add_test(NAME differential-lens-warp-distribute COMMAND lens-differential
  --pass=lens-warp-distribute --seeds=300 --least-rewritten=25)
# A workgroup of one warp is held to 70%.
set_tests_properties(differential-lens-warp-distribute PROPERTIES
  FAIL_REGULAR_EXPRESSION "one warp: all +[0-9]+ +[1-6]?[0-9][.]")
add_test(NAME differential-lens-warp-to-scf COMMAND lens-differential
  --pass=lens-warp-to-scf --seeds=100 --first=600)
add_test(NAME differential-both-warp-passes COMMAND lens-differential
  --pass=lens-warp-distribute,lens-warp-to-scf --seeds=100 --first=300)

# Upstream's is a test pass, which only its own mlir-opt has.
add_test(NAME differential-catches-warp-distribute COMMAND lens-differential --seeds=40 --reduce=0
  --opt=${LLVM_TOOLS_BINARY_DIR}/mlir-opt
  "--pass=func.func(test-vector-warp-distribute{propagate-distribution})")
set_tests_properties(differential-catches-warp-distribute PROPERTIES
  PASS_REGULAR_EXPRESSION "seed [0-9]+: wrong value: "
  FAIL_REGULAR_EXPRESSION ": bad program: ")

add_test(NAME differential-lens-gpu-to-spirv COMMAND lens-differential
  --pass=lens-gpu-to-spirv --seeds=150 --least-rewritten=40)
add_test(NAME differential-catches-gpu-to-spirv COMMAND lens-differential --seeds=40 --reduce=0
  --opt=${LLVM_TOOLS_BINARY_DIR}/mlir-opt --pass=convert-gpu-to-spirv)
set_tests_properties(differential-catches-gpu-to-spirv PROPERTIES
  PASS_REGULAR_EXPRESSION "seed [0-9]+: wrong value: "
  FAIL_REGULAR_EXPRESSION ": bad program: ")

add_test(NAME differential-interpreter COMMAND sh -c "\
  '$<TARGET_FILE:lens-differential>' --run=interpreter.mlir | \
  '${LLVM_TOOLS_BINARY_DIR}/FileCheck' --match-full-lines interpreter.mlir"
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
