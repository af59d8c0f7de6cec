// RUN: mlir-opt %s --cse --lower-affine --finalize-memref-to-llvm -o %t.final

func.func @double(%m: memref<8xi8>, %x: i8) {
  %dead = arith.muli %x, %x : i8
  %a = arith.addi %x, %x : i8
  %b = arith.addi %x, %x : i8
  affine.for %i = 0 to 8 {
    affine.store %b, %m[%i]
      : memref<8xi8>
  }
  affine.store %a, %m[0] : memref<8xi8>
  return
}

// RUN: grep -n llvm.store %t.final | head -1 | sed 's/:.*//; s/^/--follow=last:/' \
// RUN:   | xargs mlir-lens trace %s | FileCheck %s --check-prefix=BACK
// BACK:      3:{{[0-9]+}} llvm.store
// BACK:      It comes from line 8:
// BACK-NEXT: affine.store %b, %m[%i]
// BACK-NEXT: 1 cse
// BACK-NEXT: changed 1:5 affine.store %0,
// BACK-NEXT: 2 lower-affine
// BACK-NEXT: created 2:{{[0-9]+}} memref.store
// BACK-NEXT: by AffineStoreLowering
// BACK-NEXT: 3 finalize-memref-to-llvm
// BACK-NEXT: created 3:{{[0-9]+}} llvm.store
// BACK-NEXT: by StoreOpLowering
// BACK-NOT:  {{.}}

// Any line of an op stands for it.
// RUN: mlir-lens trace %s --follow 9 | FileCheck %s --check-prefix=FORTH
// FORTH:     It comes from line 8:
// FORTH:     erased {{.*}} affine.store
// FORTH:     In the end it is {{[0-9]+}} ops:
// FORTH-NOT: arith.addi
// FORTH:     llvm.store

// RUN: mlir-lens trace %s --follow 4 | FileCheck %s --check-prefix=DEAD
// DEAD: erased 0:3 %0 = arith.muli
// DEAD: In the end nothing is left of it.

// RUN: mlir-lens trace %s --follow 6 | FileCheck %s --check-prefix=MERGED
// MERGED:      kept 1:3 %0 = arith.addi
// MERGED-NEXT: takes the place of 0:5 %2 = arith.addi

// RUN: mlir-lens trace %s --follow 2:3 --json > %t.json && %python -m json.tool --compact %t.json \
// RUN:   | FileCheck %s --check-prefix=JSON
// JSON:      "link":"exact","maker":{"certainty":"exact","pass":"","step":"0"},"op":{"line":5,"op":"arith.addi","printedLine":3,"step":2,
// JSON-SAME: "past":[{"fate":"kept","link":"exact","merged":[{"line":6,
// JSON-SAME: "tracedBack":{"exact":{{[1-9][0-9]}},"inferred":{{[0-9]+}},"lost":0}

// RUN: %status mlir-lens trace %s --follow 1 | FileCheck %s --check-prefix=USAGE
// RUN: %status mlir-lens trace %s --follow 3:999 | FileCheck %s --check-prefix=USAGE
// RUN: %status mlir-lens trace %s --follow 4:1 | FileCheck %s --check-prefix=USAGE
// RUN: %status mlir-lens trace %s --follow 1:2:3 | FileCheck %s --check-prefix=USAGE
// USAGE: error: {{there is no op to follow|there is no result of step 4|--follow takes}}
// USAGE: status 2
