// RUN: mlir-lens bounds %s 2>%t.warnings | grep -v CHECK | FileCheck %s
// RUN: grep -c warning: %t.warnings | FileCheck %s --check-prefix=COUNT --match-full-lines
// RUN: mlir-lens bounds %s --json | FileCheck %s --check-prefix=JSON
// COUNT: 11

// CHECK-LABEL: @one_too_far
// JSON: "accesses":[{"explanation":"index %i reaches 8, {{.*}}"op":"memref.load","verdict":"out of bounds"}
func.func @one_too_far(%m: memref<8xf32>, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c9 = arith.constant 9 : index
  scf.for %i = %c0 to %c9 step %c1 {
    // CHECK: memref.load: out of bounds: index %i reaches 8, but dimension 0 of %m has size 8
    %0 = memref.load %m[%i] : memref<8xf32>
    %inside = arith.cmpi slt, %i, %c8 : index
    scf.if %inside {
      // CHECK: %i here: [0, 7]
      // CHECK: memref.load: in bounds
      %1 = memref.load %m[%i] : memref<8xf32>
      // CHECK: memref.subview: out of bounds: the access from %i reaches 8
      %2 = memref.subview %m[%i] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    }
  }
  scf.if %flag {
    // CHECK: memref.load: out of bounds: {{.*}} when %flag = 1
    %3 = memref.load %m[%c8] : memref<8xf32>
  }
  affine.for %j = 0 to 8 {
    // CHECK: affine.load: out of bounds: the index reaches -1
    %4 = affine.load %m[%j - 1] : memref<8xf32>
    affine.if affine_set<(j) : (j - 1 >= 0)>(%j) {
      // CHECK: affine.load: in bounds
      %5 = affine.load %m[%j - 1] : memref<8xf32>
    }
  }
  return
}

// CHECK-LABEL: @dynamic
func.func @dynamic(%m: memref<?xf32>, %other: memref<?xf32>, %fixed: memref<64xf32>, %any: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %next = arith.addi %i, %c1 : index
    // CHECK: memref.load: in bounds
    %0 = memref.load %m[%i] : memref<?xf32>
    // This is wrong for every size. The next three are only for some callers.
    // CHECK: memref.load: out of bounds: index %next
    %1 = memref.load %m[%next] : memref<?xf32>
    // CHECK: memref.load: not known
    %2 = memref.load %other[%next] : memref<?xf32>
    // CHECK: memref.load: not known
    %3 = memref.load %fixed[%i] : memref<64xf32>
    // CHECK: memref.load: not known
    %4 = memref.load %fixed[%any] : memref<64xf32>
  }
  return
}

// CHECK-LABEL: @no_false_alarms
func.func @no_false_alarms(%m: memref<10xi32>, %on: vector<4xi1>, %v: vector<4xi32>, %pad: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  scf.for %i = %c0 to %c10 step %c4 {
    // CHECK: vector.maskedload: not known
    %0 = vector.maskedload %m[%i], %on, %v : memref<10xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    // CHECK: vector.transfer_read: not known
    %1 = vector.transfer_read %m[%i], %pad : memref<10xi32>, vector<4xi32>
    // CHECK: vector.transfer_read: out of bounds: the access from %i reaches 11
    %2 = vector.transfer_read %m[%i], %pad {in_bounds = [true]} : memref<10xi32>, vector<4xi32>
    // The range of this product is loose, but no trip reaches its end.
    %rest = arith.subi %c10, %i : index
    %product = arith.muli %i, %rest : index
    %small = arith.divui %product, %c4 : index
    // CHECK: memref.load: not known
    %3 = memref.load %m[%small] : memref<10xi32>
    %loaded = arith.cmpi eq, %3, %pad : i32
    scf.if %loaded {
      // CHECK: memref.load: not known
      %4 = memref.load %m[%c10] : memref<10xi32>
    }
  }
  scf.for %never = %c10 to %c4 step %c1 {
    // CHECK: memref.load: in bounds
    %5 = memref.load %m[%c10] : memref<10xi32>
  }
  return
}

// CHECK-LABEL: @threads
func.func @threads(%m: memref<100xf32>) {
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %c128 = arith.constant 128 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c128, %sy = %c1, %sz = %c1) {
    %id = gpu.thread_id x
    // CHECK: memref.load: out of bounds: index %id reaches 127
    %0 = memref.load %m[%id] : memref<100xf32>
    %inside = arith.cmpi ult, %tx, %c100 : index
    scf.if %inside {
      // CHECK: memref.load: in bounds
      %1 = memref.load %m[%id] : memref<100xf32>
    }
    %almost = arith.cmpi ule, %tx, %c100 : index
    scf.if %almost {
      // CHECK: memref.load: out of bounds: index %id reaches 100
      %2 = memref.load %m[%id] : memref<100xf32>
    }
    gpu.terminator
  }
  // CHECK: tensor.extract: out of bounds
  %t = tensor.empty() : tensor<1xf32>
  %3 = tensor.extract %t[%c1] : tensor<1xf32>
  return
}

func.func private @exit()

// CHECK-LABEL: @one_input
func.func @one_input(%n: index, %m: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %all = arith.muli %n, %c4 : index
  %rows = memref.alloc(%all) : memref<?xf32>
  %row = memref.alloc(%n) : memref<?xf32>
  scf.parallel (%i, %j) = (%c0, %c0) to (%c4, %n) step (%c1, %c1) {
    %at = affine.linearize_index disjoint [%i, %j] by (4, %n) : index
    // CHECK: memref.load: not known
    %0 = memref.load %rows[%at] : memref<?xf32>
  }
  scf.for %i = %c0 to %all step %c1 {
    // CHECK: memref.load: out of bounds
    %1 = memref.load %row[%i] : memref<?xf32>
  }
  %rest = arith.remui %n, %c4 : index
  // CHECK: %whole: {{.*}}a multiple of 4
  %whole = arith.subi %n, %rest : index
  scf.for %i = %c0 to %whole step %c4 {
    // CHECK: vector.load: in bounds
    %2 = vector.load %row[%i] : memref<?xf32>, vector<4xf32>
  }
  // CHECK: affine.vector_load: out of bounds: the access reaches 8
  %3 = affine.vector_load %m[5] : memref<8xf32>, vector<4xf32>
  scf.index_switch %n
  case 2 {
    // CHECK: memref.load: in bounds
    %4 = memref.load %m[%n] : memref<8xf32>
    scf.yield
  }
  default {
  }
  scf.for %i = %c0 to %c16 step %c1 {
    %past = arith.cmpi sge, %i, %c8 : index
    scf.if %past {
      func.call @exit() : () -> ()
    }
    // CHECK: memref.load: not known
    %5 = memref.load %m[%i] : memref<8xf32>
  }
  return
}
