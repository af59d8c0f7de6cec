func.func @f(%x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}

// RUN: mlir-lens-faulty trace %s -p 'test-endless-rewrites{limit=100000}' --expand 1 | FileCheck %s
// CHECK:      100,000 steps, by name and function
// CHECK:      50,000 1.1 Swap<arith::AddIOp, arith::SubIOp> in @f
// CHECK-NEXT: 50,000 1.2 Swap<arith::SubIOp, arith::AddIOp> in @f
// CHECK:      The driver does not converge: Swap<arith::AddIOp, arith::SubIOp> and
// CHECK-SAME: Swap<arith::SubIOp, arith::AddIOp> undo each other, so that the IR after 1.100000 is the same as after 1.99998.

// RUN: mlir-lens-faulty trace %s -p 'test-endless-rewrites{limit=100000}' --expand 1.77777 --diff \
// RUN:   | FileCheck %s --check-prefix=MIDDLE
// MIDDLE: 1.77777 changed 2 Swap<arith::AddIOp, arith::SubIOp> on arith.addi in @f
// MIDDLE: - %0 = arith.addi
// MIDDLE: + %0 = arith.subi
// MIDDLE: and 22,024 more steps, from 1.77977 on

// RUN: %status mlir-lens-faulty trace %s -p test-endless-rewrites --time-limit=3 --expand 1 \
// RUN:   | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: crashed (the rest of the pass)
// ENDLESS: The list is cut after
// ENDLESS: The driver does not converge: {{.*}} undo each other
// ENDLESS: status 1

// The rewrites before a crash keep their diffs.
// RUN: sed 's/addi/divsi/' %s > %t.mlir
// RUN: %status mlir-lens-faulty trace %t.mlir -p test-endless-rewrites --expand 1 --diff \
// RUN:   | FileCheck %s --check-prefix=CRASH
// CRASH: 1.1 changed 2 Swap<arith::DivSIOp, arith::MulIOp>
// CRASH: + %0 = arith.muli
// CRASH: 1.2 crashed (the rest of the pass)

// A pass that goes another way on each run still gives steps that fit their diffs.
// RUN: sed 's/addi/remsi/' %s > %t.mlir
// RUN: mlir-lens-faulty trace %t.mlir -p test-endless-rewrites --expand 1 --diff \
// RUN:   | FileCheck %s --check-prefix=UNSTEADY
// RUN: mlir-lens-faulty trace %t.mlir -p test-endless-rewrites --print 1.3 \
// RUN:   | FileCheck %s --check-prefix=STOPPED
// UNSTEADY:      1.1 changed 2 Unsteady
// UNSTEADY:      makes [[#DEAD:]] × arith.xori
// UNSTEADY:      1.[[#DEAD+1]] changed 2 (erase dead code)
// UNSTEADY:      - %0 = arith.xori
// UNSTEADY-NEXT: return
// STOPPED:       return %arg0
