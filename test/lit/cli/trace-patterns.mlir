// Upstream has no atomic scope for this storage class, and leaves the op.
// RUN: mlir-lens trace %s -p convert-memref-to-spirv --patterns | FileCheck %s
// RUN: mlir-lens trace %s -p convert-memref-to-spirv --patterns --json \
// RUN:   | FileCheck %s --check-prefix=JSON
// RUN: mlir-lens trace %s -p convert-memref-to-spirv --json | not grep patterns

// Lines are the same in a file as Windows saves it, on standard input.
// RUN: printf '\357\273\277' > %t.mlir && sed 's/$/\r/' %s >> %t.mlir
// RUN: mlir-lens trace - -p convert-memref-to-spirv --patterns < %t.mlir | FileCheck %s

// Those of bytecode are the lines of its printed form.
// RUN: mlir-opt %s --split-input-file | sed '/-----/,$d' | mlir-opt --emit-bytecode \
// RUN:   | mlir-lens trace - -p convert-memref-to-spirv --patterns | FileCheck %s --check-prefix=BYTES
// BYTES: AtomicRMWOpPattern: {{.*}} (line 3)

!buffer = memref<4xi32, #spirv.storage_class<CrossWorkgroup>>
module attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Kernel, Addresses], []>,
                                       #spirv.resource_limits<>>
} {
  func.func @"größe"(%m: !buffer, %i: index, %x: i32) -> i32 {
    // CHECK:      memref.atomic_rmw
    // CHECK-NEXT: declined AtomicRMWOpPattern: unsupported memref memory space (line [[@LINE+2]])
    // JSON: {"applied":false,"line":[[@LINE+1]],"name":"AtomicRMWOpPattern","op":"memref.atomic_rmw","reason":"unsupported memref memory space"}
    %old = memref.atomic_rmw addi %x, %m[%i] : (i32, !buffer) -> i32
    return %old : i32
  }
}

// -----

// RUN: mlir-lens trace %s -p lower-affine,convert-arith-to-llvm --patterns \
// RUN:   | FileCheck %s --check-prefix=LATER
func.func @later(%i: index) -> (index, index) {
  // An op that an earlier step has made is at the line that it stems from.
  // LATER:      2 convert-arith-to-llvm
  // LATER:      arith.muli
  // LATER-NEXT: applied {{.*}}MulOp{{.*}} (2 times, lines [[@LINE+1]], [[@LINE+2]])
  %a = affine.apply affine_map<(d) -> (d * 3)>(%i)
  %b = affine.apply affine_map<(d) -> (d * 5)>(%i)
  return %a, %b : index, index
}
