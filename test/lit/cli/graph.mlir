// Types are MLIR's, and operands of branches lead to the arguments that they become.
// RUN: mlir-lens graph %s -o - 2>&1 | FileCheck %s
// CHECK-DAG: [[A:v[0-9]+]] [{{.*}} label="%a\n"
// CHECK-DAG: [[V:v[0-9]+]] [{{.*}} label="%v\n"
// CHECK-DAG: [[A]] -> [[V]] [tooltip="%a : i8"
// CHECK-DAG: [[A]] -> {{.*}} [label=" i8"
// CHECK-DAG: [label=" i1"

// RUN: mlir-lens graph %s --control-flow -o - | FileCheck %s --check-prefix=BLOCKS
// BLOCKS: label=" true, %a → %v"
// BLOCKS: label=" false, %b → %v"

// A large function is collapsed, unless a line or all of it is asked for.
// RUN: mlir-opt %s --pass-pipeline='any(func.func(affine-loop-unroll{unroll-factor=-1}))' -o %t.mlir
// RUN: mlir-lens graph %t.mlir --function large -o %t.svg 2>&1 | FileCheck %s --check-prefix=LARGE
// LARGE: ops are collapsed. See others with --around LINE, or --all.
// RUN: mlir-lens graph %t.mlir --around 100 -o %t.svg 2>&1 | FileCheck %s --check-prefix=AROUND
// AROUND: Showing the nearest {{[0-9]+}} of
// RUN: mlir-lens graph %t.mlir --function large --all -o - | grep -c 'label="arith.muli' | grep -x 200
// RUN: %status mlir-lens graph %s --around 1 -o - | FileCheck %s --check-prefix=NOWHERE
// NOWHERE: line 1 has no op of a function
// NOWHERE: status 1

// A PNG that had to be shrunk says so.
// RUN: mlir-lens graph %s -o %t.png 2>&1 | not grep shrunk
// RUN: seq -f 'call @f%%060g() : () -> ()' 100 | sed -e '1i func.func @wide() {' -e '$a }' > %t.wide.mlir
// RUN: mlir-lens graph %t.wide.mlir -o %t.png 2>&1 | FileCheck %s --check-prefix=SHRUNK
// SHRUNK: too large for a PNG, and was shrunk to 32,76{{[67]}} × {{[0-9]+}} pixels

func.func @choose(%a: i8, %b: i8) -> i8 {
  %less = arith.cmpi slt, %a, %b : i8
  cf.cond_br %less, ^out(%a : i8), ^out(%b : i8)
^out(%v: i8):
  return %v : i8
}

func.func @large(%x: i8) -> i8 {
  %power = affine.for %i = 0 to 200 iter_args(%p = %x) -> i8 {
    %next = arith.muli %p, %x : i8
    affine.yield %next : i8
  }
  return %power : i8
}
