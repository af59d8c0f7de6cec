// A pass that goes wrong ends the trace there, and nothing is written.
// RUN: rm -f %t.out
// RUN: %status mlir-lens-faulty trace %s -p cse,test-print,test-crash,cse -o %t.out | FileCheck %s
// RUN: not ls %t.out
// CHECK:      1 cse changed
// CHECK-NEXT: 2 test-print unchanged
// CHECK-NEXT: | printed on stdout
// CHECK-NEXT: | printed on stderr
// CHECK-NEXT: | printed through stdio
// CHECK-NEXT: 3 test-crash crashed
// CHECK-NEXT: | about to crash
// CHECK-NEXT: error: 'test-crash' crashed (Segmentation fault)
// CHECK-NEXT: Where it crashed:
// CHECK:      note: for a file that runs 'test-crash' alone
// CHECK-NEXT: status 1

// RUN: %status mlir-lens-faulty trace %s -p 'func.func(test-fail),cse' --json \
// RUN:   | FileCheck %s --check-prefix=FAIL --implicit-check-not='"cse"'
// FAIL: faulty-passes.mlir:[[@LINE+16]]:1: error: this pass always fails
// FAIL: "status": "failed"
// FAIL: status 1

// RUN: %status mlir-lens-faulty trace %s -p test-hang --time-limit=5 \
// RUN:   | FileCheck %s --check-prefix=HANG
// HANG:      1 test-hang timed out
// HANG:      'test-hang' ran past the time limit of 5 s
// HANG: status 1

// RUN: %status mlir-lens-faulty trace %s -p test-exhaust-memory --memory-limit=500 --json \
// RUN:   | FileCheck %s --check-prefix=MEMORY
// MEMORY: 'test-exhaust-memory' ran past the memory limit of 500 MB
// MEMORY: "limit": "memory"
// MEMORY: "status": "crashed"

func.func @f() {
  %dead = arith.constant 0 : i8
  return
}
