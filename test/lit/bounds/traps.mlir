// RUN: mlir-lens bounds %s | grep -v CHECK | FileCheck %s
// RUN: mlir-lens bounds %s --json | FileCheck %s --check-prefix=JSON
// RUN: mlir-opt %s --mlir-print-op-generic | mlir-lens bounds - | grep -F '[0, 19]'

// CHECK: // %n: not known
func.func @tiles(%n: index, %byte: i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c20 = arith.constant 20 : index
  // CHECK: // %m dim 0: [0, ?], = %n
  // JSON: {"dim":0,"equals":"%n","line":[[@LINE+1]],"max":null,"min":0,"name":"%m"
  %m = memref.alloc(%n) : memref<?xf32>
  // CHECK: // %size: [0, ?], = %n
  %size = memref.dim %m, %c0 : memref<?xf32>
  // CHECK: // %wide: [0, 255]
  %wide = arith.extui %byte : i8 to i32
  // CHECK: // %i: [0, 16]
  scf.for %i = %c0 to %c20 step %c8 {
    // CHECK: // %rows: [4, 8]
    %rows = affine.min affine_map<(i) -> (8, 20 - i)>(%i)
    scf.for %r = %c0 to %rows step %c1 {
      // CHECK: // %row: [0, 19], = %i + %r
      // JSON: {"equals":"%i + %r","line":[[@LINE+1]],"max":19,{{.*}}"min":0,{{.*}}"name":"%row"
      %row = arith.addi %i, %r : index
      // CHECK: // %back: {{.*}}, = -2 * %r + 3
      %back = affine.apply affine_map<(i, row) -> (2 * i - 2 * row + 3)>(%i, %row)
    }
  }
  return
}

// A loop that never runs leaves its value alone, and a private function may have
// callers that are not in sight.
// CHECK: // %unseen: not known
func.func private @traps(%unseen: index, %m: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  // CHECK: // %kept: [5, 5]
  %kept = scf.for %i = %c5 to %c1 step %c1 iter_args(%sum = %c5) -> index {
    %next = arith.addi %sum, %c1 : index
    scf.yield %next : index
  }
  %beyond = memref.dim %m, %c5 : memref<4xf32>
  // CHECK: // %pair#0:
  // CHECK: // %pair#1:
  %pair:2 = arith.mulsi_extended %c1, %c5 : index
  return
}

// Each of these crashes one of MLIR's analyses when it is asked directly.
func.func @crashes(%n: index, %t: tensor<?xi32>, %fill: i32) {
  // CHECK: // %open: [0, ?], < %n
  affine.for %open = 0 to %n {
  }
  // CHECK: // %padded dim 0: [2, ?]
  %padded = tensor.pad %t low[1] high[1] {
  ^bb0(%at: index):
    tensor.yield %fill : i32
  } : tensor<?xi32> to tensor<?xi32>
  // CHECK: // %difference dim 0: [0, ?]
  %difference = arith.subi %t, %t : tensor<?xi32>
  %zero = arith.constant 0 : index
  // CHECK: // %undefined:
  %undefined = affine.apply affine_map<()[a, b] -> (a mod b)>()[%zero, %zero]
  return
}

// For each of these, one of MLIR's analyses gives a range that is false.
func.func @lies(%n: index, %limit: i8, %flag: i1) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  // CHECK: // %up_to_255: not known
  scf.for unsigned %up_to_255 = %zero to %limit step %one : i8 {
  }
  // Once this loop is lowered, its third trip has -56.
  %hundred = arith.constant 100 : i8
  %highest = arith.constant 127 : i8
  // CHECK: // %wraps: not known
  scf.for %wraps = %zero to %highest step %hundred : i8 {
  }
  %lowest = arith.constant -128 : i8
  %two = arith.constant 2 : i8
  // CHECK: // %negative: [-64, -64]
  %negative = arith.ceildivsi %lowest, %two : i8
  // CHECK: // %either: not known
  %either = scf.if %flag -> index {
    %c0 = arith.constant 0 : index
    %m = memref.alloc(%n) : memref<?xf32>
    %size = memref.dim %m, %c0 : memref<?xf32>
    scf.yield %size : index
  } else {
    scf.yield %n : index
  }
  return
}

// Only a size that takes memory is sure to be far below the largest index.
func.func @sizes(%rows: memref<?x4xf32>, %maybe_empty: memref<?x?xf32>,
                 %repeated: memref<?xf32, strided<[0]>>, %t: tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.dim %rows, %c0 : memref<?x4xf32>
  // CHECK: // %after_rows: [1, ?]
  %after_rows = arith.addi %a, %c1 : index
  %b = memref.dim %maybe_empty, %c0 : memref<?x?xf32>
  // CHECK: // %after_empty: not known
  %after_empty = arith.addi %b, %c1 : index
  %c = memref.dim %repeated, %c0 : memref<?xf32, strided<[0]>>
  // CHECK: // %after_repeated: not known
  %after_repeated = arith.addi %c, %c1 : index
  %d = tensor.dim %t, %c0 : tensor<?xf32>
  // CHECK: // %after_tensor: not known
  %after_tensor = arith.addi %d, %c1 : index
  return
}

// Inside a loop over each of its sizes, a memref has elements.
func.func @not_empty(%m: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %rows step %c1 {
    // CHECK: // %no_columns: not known
    %no_columns = arith.addi %i, %c4 : index
    scf.for %j = %c0 to %columns step %c4 {
      // CHECK: // %end: [4, ?]
      %end = arith.addi %j, %c4 : index
      %fits = arith.cmpi sle, %end, %columns : index
      scf.if %fits {
        // CHECK: // vector.load: in bounds
        %v = vector.load %m[%i, %j] : memref<?x?xf32>, vector<4xf32>
      }
      // CHECK-NOT: // %i here
      // CHECK: // %below: [4, ?]
      %below = arith.addi %i, %c4 : index
    }
    // CHECK: // %afterwards: not known
    %afterwards = arith.addi %rows, %c4 : index
  }
  return
}

// The verifier of this function looks its comdat up.
llvm.comdat @table { llvm.comdat_selector @any any }
llvm.func @linked() comdat(@table::@any) {
  // CHECK: // %six: [6, 6]
  %three = arith.constant 3 : i8
  %six = arith.addi %three, %three : i8
  llvm.return
}
