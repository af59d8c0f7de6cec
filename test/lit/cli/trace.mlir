// RUN: mlir-opt %s --affine-loop-tile="tile-size=8" --cse --canonicalize > %t.expected

// The file's own RUN line, and all three spellings, give what mlir-opt gives.
// RUN: mlir-lens trace %s -o %t.out && diff %t.expected %t.out
// RUN: mlir-lens trace %s -o %t.out -p '--affine-loop-tile="tile-size=8" --cse -canonicalize'
// RUN: diff %t.expected %t.out
// RUN: mlir-lens trace %s -o %t.out -p 'affine-loop-tile{tile-size=8},cse,canonicalize'
// RUN: diff %t.expected %t.out
// RUN: mlir-lens trace %s -o %t.out \
// RUN:   -p 'builtin.module(func.func(affine-loop-tile{tile-size=8}),cse,canonicalize)'
// RUN: diff %t.expected %t.out
// RUN: mlir-lens-opt %s --affine-loop-tile="tile-size=8" --cse --canonicalize | diff %t.expected -

// So do bytecode on standard input, and a file as Windows saves it.
// RUN: mlir-opt %s --emit-bytecode \
// RUN:   | mlir-lens trace - -o - -p 'affine-loop-tile{tile-size=8},cse,canonicalize' > %t.out
// RUN: diff %t.expected %t.out
// RUN: printf '\357\273\277' > %t" with spaces.mlir"
// RUN: sed 's/$/\r/' %s >> %t" with spaces.mlir"
// RUN: mlir-lens trace %t" with spaces.mlir" -o %t.out && diff %t.expected %t.out

// RUN: chmod 600 %t.out && mlir-lens trace %s -o %t.out && ls -l %t.out | grep -e -rw-------

// RUN: mlir-lens trace %s -p cse,cse --diff | FileCheck %s
// CHECK:      0 (input) 7
// CHECK-NEXT: 1 cse changed {{.*}} ms 6 1 removed
// CHECK:      {{^}}- %c7_i8 = arith.constant 7 : i8
// CHECK-NOT:  {{^[-+]}}
// CHECK:      2 cse unchanged {{.*}} ms 6{{$}}

// RUN: mlir-lens trace %s -p cse --json | FileCheck %s --check-prefix=JSON
// JSON:     "steps": [
// JSON-DAG: "pass": "cse"
// JSON-DAG: "status": "changed"
// JSON-DAG: "milliseconds": {{[0-9.]+}}
// JSON-DAG: "added": 0
// JSON-DAG: "removed": 1
// JSON-DAG: "changed": 0
// JSON-DAG: "moved": 0

func.func @fill(%buffer: memref<64xi8>) {
  %unused = arith.constant 7 : i8
  %zero = arith.constant 0 : i8
  affine.for %i = 0 to 64 {
    affine.store %zero, %buffer[%i] : memref<64xi8>
  }
  return
}
