// RUN: mlir-opt %s --run-reproducer > %t.expected
// RUN: mlir-lens trace %s -o %t.out | FileCheck %s
// RUN: diff %t.expected %t.out
// CHECK: 1 func.func(cse) changed

func.func @f() {
  %dead = arith.constant 0 : i8
  return
}

{-#
  external_resources: {
    mlir_reproducer: { pipeline: "builtin.module(func.func(cse))", verify_each: true }
  }
#-}
