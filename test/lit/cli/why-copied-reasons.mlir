// Follows each line that is marked, in a file of several chunks.
// RUN: grep -n '// follow$' %s | cut -d: -f1 | xargs -n1 mlir-lens trace %s \
// RUN:   -p 'one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map}' \
// RUN:   --follow | grep -E '^ +(Copied|Allocated)' | FileCheck %s --match-full-lines

func.func @constant(%v: f32, %i: index) -> tensor<4xf32> {
  %zeros = arith.constant dense<0.0> : tensor<4xf32>
  // CHECK: Copied because line [[@LINE+1]] overwrites %zeros, which is a constant.
  %0 = tensor.insert %v into %zeros[%i] : tensor<4xf32> // follow
  return %0 : tensor<4xf32>
}

func.func @argument(%t: tensor<4xf32> {bufferization.writable = false}, %v: f32, %i: index) -> tensor<4xf32> {
  // CHECK-NEXT: Copied because line [[@LINE+1]] overwrites %t, an argument that is not writable.
  %0 = tensor.insert %v into %t[%i] : tensor<4xf32> // follow
  return %0 : tensor<4xf32>
}

func.func @buffer(%m: memref<4xf32>, %v: f32, %i: index) -> tensor<4xf32> {
  %7 = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  // CHECK-NEXT: Copied because line [[@LINE+1]] overwrites %7, which is not writable.
  %0 = tensor.insert %v into %7[%i] : tensor<4xf32> // follow
  return %0 : tensor<4xf32>
}

// -----

func.func @loop(%t: tensor<4xf32>, %v: f32, %n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    %old = tensor.extract %t[%n] : tensor<4xf32>
    // CHECK-NEXT: Allocated because line [[@LINE+1]] overwrites %t, which line [[@LINE-1]] reads in a later iteration.
    %new = linalg.fill ins(%old : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32> // follow
  }
  return
}

func.func @slice(%t: tensor<8xf32>, %v: f32, %i: index) -> (f32, f32) {
  // CHECK-NEXT: Copied because line [[@LINE+2]] overwrites %t (through %half), which line [[@LINE+4]] still reads.
  %half = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32> // follow
  %set = tensor.insert %v into %half[%i] : tensor<4xf32>
  %a = tensor.extract %set[%i] : tensor<4xf32>
  %b = tensor.extract %t[%i] : tensor<8xf32>
  return %a, %b : f32, f32
}

// Each operand has its own reason.
func.func @two(%t: tensor<4xf32>, %v: f32, %n: index) -> (f32, tensor<4xf32>) {
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  // CHECK-NEXT: Copied because line [[@LINE+2]] overwrites %ones, which is a constant.
  // CHECK-NEXT: Copied because line [[@LINE+1]] overwrites %t, which line [[@LINE+6]] still reads.
  %p, %q = scf.for %i = %n to %n step %n iter_args(%a = %ones, %b = %t) -> (tensor<4xf32>, tensor<4xf32>) { // follow
    %c = tensor.insert %v into %a[%i] : tensor<4xf32>
    %d = tensor.insert %v into %b[%i] : tensor<4xf32>
    scf.yield %c, %d : tensor<4xf32>, tensor<4xf32>
  }
  %old = tensor.extract %t[%n] : tensor<4xf32>
  // CHECK-NEXT: Copied because line [[@LINE+1]] overwrites %q, which line [[@LINE+2]] still reads.
  %r = tensor.insert %v into %q[%n] : tensor<4xf32> // follow
  %last = tensor.extract %q[%n] : tensor<4xf32>
  return %old, %r : f32, tensor<4xf32>
}

func.func private @overwrites(tensor<4xf32> {bufferization.access = "read-write"})

func.func @call(%t: tensor<4xf32>, %i: index) -> f32 {
  // CHECK-NEXT: Copied because line [[@LINE+1]] overwrites %t, which line [[@LINE+2]] still reads.
  call @overwrites(%t) : (tensor<4xf32>) -> () // follow
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %old : f32
}

func.func @parallel(%t: tensor<4xf32>, %v: f32) {
  scf.forall (%i) in (4) {
    // CHECK-NEXT: Allocated because line [[@LINE+1]] overwrites %t, which the threads of a parallel loop would share.
    %all = linalg.fill ins(%v : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32> // follow
    %one = tensor.extract %all[%i] : tensor<4xf32>
  }
  return
}

// -----

func.func private @takes(tensor<2x2xf32> {bufferization.access = "read"})

func.func @others(%t: tensor<4x4xf32>, %n: index) -> tensor<4x4xf32> {
  // CHECK-NEXT: Allocated because line [[@LINE+1]] makes a new tensor.
  %new = tensor.empty() : tensor<4x4xf32> // follow
  %corner = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
  // CHECK-NEXT: Copied because line [[@LINE+1]] needs another layout than its operand's buffer has.
  call @takes(%corner) : (tensor<2x2xf32>) -> () // follow
  // CHECK-NEXT: Copied because line [[@LINE+1]] itself copies one tensor into another.
  %in = tensor.insert_slice %corner into %new[2, 2] [2, 2] [1, 1] : tensor<2x2xf32> into tensor<4x4xf32> // follow
  %r = scf.for %i = %n to %n step %n iter_args(%a = %in) -> tensor<4x4xf32> {
    // CHECK-NEXT: Copied because line [[@LINE+1]] yields a tensor that may not be in the loop's own buffer.
    scf.yield %t : tensor<4x4xf32> // follow
  }
  return %r : tensor<4x4xf32>
}
// CHECK-NOT: {{.+}}
