add_executable(lens-soundness ../differential/Isolation.cpp)
lens_add_folders(lens-soundness . Generator)
target_link_libraries(lens-soundness PRIVATE LensInterpreter LensMLIR)
lens_use_precompiled_mlir(lens-soundness)
add_dependencies(lens-tests lens-soundness)

add_test(NAME soundness COMMAND lens-soundness --seeds=400 --require-every-kind)

# Each kind of claim, made wrong on purpose, must be found out.
function(lens_expect_caught kind complaint)
  add_test(NAME soundness-catches-${kind}
    COMMAND lens-soundness --seeds=30 --falsify=${kind} ${ARGN})
  set_tests_properties(soundness-catches-${kind} PROPERTIES
    PASS_REGULAR_EXPRESSION "wrong ${complaint}")
endfunction()
lens_expect_caught(range "max of a value[^\n]*\n  wrote " --reduce=1)
lens_expect_caught(stride "stride of a value" --reduce=0)
lens_expect_caught(equals "equals of a value" --reduce=0)
lens_expect_caught(relation "relation of a value" --reduce=0)
lens_expect_caught(size "max of a size" --reduce=0)
lens_expect_caught(use "max of a use" --reduce=0)
lens_expect_caught(in-bounds "'in bounds'" --reduce=0)
# Each false warning costs a whole search.
lens_expect_caught(out-of-bounds "'out of bounds'" --reduce=0 --seeds=10)
