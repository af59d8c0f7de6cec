// RUN: mlir-lens bounds %s 2>/dev/null | grep -v CHECK | FileCheck %s

#narrow = #dlti.dl_spec<index = 32 : i64>

module attributes {dlti.dl_spec = #narrow} {
  // CHECK-LABEL: @arithmetic
  func.func @arithmetic(%word: i32, %long: i64) {
    // CHECK: // %bits: [32, 32]
    %bits = index.sizeof
    %k = arith.constant 65536 : index
    // CHECK: // %square: [0, 0]
    %square = arith.muli %k, %k : index
    %five = arith.constant 4294967301 : index
    // CHECK: // %cut: [5, 5]
    %cut = arith.index_cast %five : index to i64
    %minus_one = index.constant -1
    // CHECK: // %top: [65535, 65535]
    %top = index.divu %minus_one, %k
    // CHECK: // %unsigned: [4294967295, 4294967295]
    %unsigned = arith.index_castui %minus_one : index to i64
    // CHECK: // %same: not known
    %same = arith.index_castui %word : i32 to index
    %low = arith.index_cast %long : i64 to index
    // CHECK: // %back: [-2147483648, 2147483647]
    %back = index.casts %low : index to i64
    return
  }

  // CHECK-LABEL: @accesses
  func.func @accesses(%word: i32, %m: memref<10xi32>, %any: memref<?xi8>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %i = arith.index_castui %word : i32 to index
    %below = arith.cmpi slt, %i, %c10 : index
    scf.if %below {
      // CHECK: memref.load: not known
      %0 = memref.load %m[%i] : memref<10xi32>
    }
    %five = arith.constant 4294967301 : index
    %short = memref.alloc(%five) : memref<?xi32>
    // CHECK: memref.load: not known
    %1 = memref.load %short[%c10] : memref<?xi32>
    // CHECK: // %size: [0, 2147483647]
    %size = memref.dim %any, %c0 : memref<?xi8>
    // CHECK: // %more: not known
    %more = arith.addi %size, %c1 : index
    scf.for %j = %c0 to %size step %c1 {
      // CHECK: memref.load: in bounds
      %2 = memref.load %any[%j] : memref<?xi8>
    }
    // With 64 bits, the last remainder would be 15.
    %c18 = arith.constant 18 : index
    %minus_one = arith.constant -1 : index
    scf.for %j = %minus_one to %c1 step %c1 {
      %rest = arith.remui %j, %c18 : index
      // CHECK: memref.load: not known
      %3 = memref.load %m[%rest] : memref<10xi32>
    }
    return
  }

  gpu.module @inherits {
    // CHECK-LABEL: @inner
    gpu.func @inner() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      // CHECK: // %bits: [32, 32]
      %bits = index.sizeof
      // CHECK: // %thread: [0, 63]
      %thread = gpu.thread_id x
      // A grid may have more blocks than a signed index can count.
      // CHECK: // %block: not known
      %block = gpu.block_id x
      gpu.return
    }
  }
}

gpu.module @device attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i64>} {
  // CHECK-LABEL: @sixteen
  func.func @sixteen() {
    %k = arith.constant 32768 : index
    // CHECK: // %cut: [-32768, -32768]
    %cut = arith.index_cast %k : index to i64
    return
  }
}

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 128 : i64>} {
  // CHECK-LABEL: @wide
  func.func @wide() {
    %k = arith.constant 4294967296 : index
    // CHECK: // %square: not known
    %square = arith.muli %k, %k : index
    return
  }
}

// CHECK-LABEL: @host
func.func @host() {
  %k = arith.constant 65536 : index
  // CHECK: // %square: [4294967296, 4294967296]
  %square = arith.muli %k, %k : index
  return
}
