// What the interpreter computes, and where it must stop. Generated programs are
// free of undefined behaviour, so they cannot show that it would be noticed.

func.func @main() {
  %a = arith.constant 100 : i8
  %b = arith.constant -7 : i8
  %sum = arith.addi %a, %a : i8
  %floor = arith.floordivsi %a, %b : i8
  %unsigned = arith.cmpi ult, %a, %b : i8
  %wide = index.castu %b : i8 to index
  // CHECK: -56
  vector.print %sum : i8
  // CHECK-NEXT: -15
  vector.print %floor : i8
  // CHECK-NEXT: 1
  vector.print %unsigned : i1
  // CHECK-NEXT: 249
  vector.print %wide : index
  // CHECK-NEXT: stopped: arith.addi {{.*}} in spite of nsw
  %poison = arith.addi %a, %a overflow<nsw> : i8
  return
}

// -----

func.func @factorial(%n: index) -> index {
  %one = index.constant 1
  %done = index.cmp sle(%n, %one)
  cf.cond_br %done, ^exit(%one : index), ^recurse
^recurse:
  %less = index.sub %n, %one
  %rest = func.call @factorial(%less) : (index) -> index
  %product = index.mul %n, %rest
  cf.br ^exit(%product : index)
^exit(%result: index):
  return %result : index
}
func.func @main() {
  %zero = index.constant 0
  %two = index.constant 2
  %six = index.constant 6
  %sum = affine.for %i = 1 to 6 iter_args(%sofar = %zero) -> index {
    %term = affine.if affine_set<(i) : (i mod 2 - 1 == 0)>(%i) -> index {
      %value = func.call @factorial(%i) : (index) -> index
      affine.yield %value : index
    } else {
      affine.yield %zero : index
    }
    %next = index.add %sofar, %term
    affine.yield %next : index
  }
  // CHECK-NEXT: 127
  vector.print %sum : index
  %last = scf.for %i = %zero to %six step %two iter_args(%seen = %six) -> index {
    scf.yield %i : index
  }
  // CHECK-NEXT: 4
  vector.print %last : index
  %power = scf.while (%n = %two) : (index) -> index {
    %more = index.cmp slt(%n, %sum)
    scf.condition(%more) %n : index
  } do {
  ^bb0(%n: index):
    %double = index.mul %n, %two
    scf.yield %double : index
  }
  // CHECK-NEXT: 128
  vector.print %power : index
  // CHECK-NEXT: stopped: affine.apply {{.*}} the divisor 0 is not positive
  %quotient = affine.apply affine_map<()[a, b] -> (a floordiv b)>()[%six, %zero]
  return
}

// -----

func.func @main() {
  %zero = arith.constant 0 : i32
  // CHECK-NEXT: stopped: arith.remsi {{.*}} division by zero
  %rest = arith.remsi %zero, %zero : i32
  return
}

// -----

func.func private @fill(memref<2x3xi32>)
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<2x3xi32>
  func.call @fill(%m) : (memref<2x3xi32>) -> ()
  %across = vector.load %m[%c0, %c2] : memref<2x3xi32>, vector<2xi32>
  // CHECK-NEXT: 3 4
  vector.print %across : vector<2xi32>
  // CHECK-NEXT: stopped: memref.load {{.*}} [0, 3] is outside the sizes [2, 3]
  %x = memref.load %m[%c0, %c3] : memref<2x3xi32>
  return
}

// -----

func.func private @fill(memref<2x3xi32>)
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %m = memref.alloc() : memref<2x3xi32>
  func.call @fill(%m) : (memref<2x3xi32>) -> ()
  %padded = vector.transfer_read %m[%c0, %c2], %pad : memref<2x3xi32>, vector<2xi32>
  // CHECK-NEXT: 3 -1
  vector.print %padded : vector<2xi32>
  // CHECK-NEXT: stopped: vector.transfer_read {{.*}} not in bounds of a size of 3
  %v = vector.transfer_read %m[%c0, %c2], %pad {in_bounds = [true]} : memref<2x3xi32>, vector<2xi32>
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %v = arith.constant dense<0> : vector<2xi32>
  %m = memref.alloc() : memref<8xi32>
  %part = memref.subview %m[0] [2] [1] : memref<8xi32> to memref<2xi32>
  // CHECK-NEXT: stopped: vector.store {{.*}} outside a memref of sizes [2]
  vector.store %v, %part[%c1] : memref<2xi32>, vector<2xi32>
  return
}

// -----

func.func @main() {
  %x = arith.constant 0 : i32
  %m = memref.alloc() : memref<2xi32>
  %long = memref.reinterpret_cast %m to offset: [0], sizes: [3], strides: [1] : memref<2xi32> to memref<3xi32>
  // CHECK-NEXT: stopped: affine.store {{.*}} outside a buffer of 2 elements
  affine.store %x, %long[2] : memref<3xi32>
  return
}

// -----

func.func @main() {
  %m = memref.alloc() : memref<i32>
  // CHECK-NEXT: stopped: memref.load {{.*}} was never written
  %x = memref.load %m[] : memref<i32>
  return
}

// -----

func.func @main() {
  %x = arith.constant 0 : i32
  %m = memref.alloc() : memref<i32>
  memref.dealloc %m : memref<i32>
  // CHECK-NEXT: stopped: memref.store {{.*}} has been freed
  memref.store %x, %m[] : memref<i32>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<4xi32>
  // CHECK-NEXT: stopped: memref.subview {{.*}} dimension 0 leaves the source
  %part = memref.subview %m[%c3] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  return
}

// -----

func.func @main() {
  %c2 = arith.constant 2 : index
  %m = memref.alloc()[%c2] : memref<4xi32, strided<[?]>>
  // CHECK-NEXT: stopped: memref.cast {{.*}} a stride is 2, but the type says 1
  %dense = memref.cast %m : memref<4xi32, strided<[?]>> to memref<4xi32>
  return
}
