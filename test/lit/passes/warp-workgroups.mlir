// Runs kernels on workgroups of several warps: as written, after each pass, and after both. The
// simulator stops at a barrier or a shuffle that only some of its threads reach, and at a race.

// DEFINE: %{run} = lens-differential --run=- | FileCheck %s --match-full-lines
// RUN: cat %s | %{run}
// RUN: mlir-lens-opt %s --lens-warp-distribute | tee %t.distributed | %{run}
// RUN: mlir-lens-opt %s --lens-warp-to-scf | tee %t.lowered | %{run}
// RUN: mlir-lens-opt %t.distributed --lens-warp-to-scf | tee -a %t.lowered | %{run}
// RUN: not grep warp_execute %t.lowered
// RUN: FileCheck %s --check-prefix=LEFT < %t.distributed

// On one function at a time, there are no globals and no callers.
// RUN: mlir-lens-opt %s --pass-pipeline='builtin.module(func.func(lens-warp-distribute,lens-warp-to-scf))' \
// RUN:   2> /dev/null | %{run}

!buffer = memref<64xi32>

// CHECK:      0 0 0 0 0 0 0 0
// LEFT-LABEL: @store_everywhere(
// LEFT-NOT:     warp_execute
// LEFT:         gpu.shuffle idx
// LEFT-NOT:     warp_execute
// LEFT:         return
func.func private @store_everywhere(%lane: index, %x: i32, %out: !buffer) {
  %c0 = arith.constant 0 : index
  gpu.warp_execute_on_lane_0(%lane)[32] {
    %v = vector.broadcast %x : i32 to vector<32xi32>
    vector.store %v, %out[%c0] : !buffer, vector<32xi32>
  }
  return
}

func.func @argument_differs_by_lane(%in: !buffer, %out: !buffer)
    attributes {gpu.kernel, lens.block = array<i32: 32, 1, 1>} {
  %t = gpu.thread_id x
  %x = memref.load %in[%t] : !buffer
  func.call @store_everywhere(%t, %x, %out) : (index, i32, !buffer) -> ()
  return
}

// The first warp moves 32 elements up by one, so all are read before any is written.
// CHECK-NEXT: 0 0 1 2 3 4 5 6
func.func @one_warp_in_a_branch(%in: !buffer, %out: !buffer)
    attributes {gpu.kernel, gpu.known_block_size = array<i32: 64, 1, 1>, lens.block = array<i32: 64, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %t = gpu.thread_id x
  %first = arith.cmpi ult, %t, %c32 : index
  scf.if %first {
    gpu.warp_execute_on_lane_0(%t)[32] {
      %v = vector.load %in[%c0] : !buffer, vector<32xi32>
      vector.store %v, %in[%c1] : !buffer, vector<32xi32>
    }
  }
  gpu.barrier
  %x = memref.load %in[%t] : !buffer
  memref.store %x, %out[%t] : !buffer
  return
}

// Each warp takes a ticket of its own. This prints the last lanes of one and the first of the other.
// CHECK-NEXT: 0 0 0 0 1 1 1 1
func.func @two_warps(%in: !buffer, %out: !buffer) attributes {gpu.kernel, lens.subgroup = 32,
    gpu.known_block_size = array<i32: 64, 1, 1>, lens.block = array<i32: 64, 1, 1>} {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %t = gpu.thread_id x
  %lane = gpu.lane_id
  %ticket = gpu.warp_execute_on_lane_0(%lane)[32] -> (i32) {
    %x = memref.atomic_rmw addi %one, %in[%c0] : (i32, !buffer) -> i32
    gpu.yield %x : i32
  }
  memref.store %ticket, %out[%t] : !buffer
  return
}

// CHECK-NEXT: 120 120 120 120 376 376 376 376
// LEFT-LABEL: @warp_of_half_a_subgroup(
// LEFT-NOT:     warp_execute
// LEFT:         return
func.func @warp_of_half_a_subgroup(%in: !buffer, %out: !buffer)
    attributes {gpu.kernel, gpu.known_block_size = array<i32: 32, 1, 1>, lens.block = array<i32: 32, 1, 1>} {
  %c16 = arith.constant 16 : index
  %t = gpu.thread_id x
  %lane = arith.remui %t, %c16 : index
  %start = arith.subi %t, %lane : index
  %sum = gpu.warp_execute_on_lane_0(%lane)[16] -> (i32) {
    %row = vector.load %in[%start] : !buffer, vector<16xi32>
    %s = vector.reduction <add>, %row : vector<16xi32> into i32
    gpu.yield %s : i32
  }
  memref.store %sum, %out[%t] : !buffer
  return
}

// Neither a shuffle nor a barrier is safe in the branch, which is split around two barriers.
// CHECK-NEXT: -1 -1 -1 -1 4 5 6 7
func.func @small_warp_in_a_branch(%in: !buffer, %out: !buffer)
    attributes {gpu.kernel, lens.block = array<i32: 4, 3, 1>} {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %lane = gpu.thread_id x
  %warp = gpu.thread_id y
  %second = arith.cmpi eq, %warp, %c1 : index
  scf.if %second {
    %at = arith.addi %lane, %c4 : index
    %share = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>) {
      %v = vector.load %in[%c4] : !buffer, vector<4xi32>
      gpu.yield %v : vector<4xi32>
    }
    vector.store %share, %out[%at] : !buffer, vector<1xi32>
  }
  return
}

// The barrier between the region's write and the kernel's read goes into the caller.
// CHECK-NEXT: 9 9 9 9 9 9 9 9
func.func private @write_nine(%lane: index, %in: !buffer) {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  gpu.warp_execute_on_lane_0(%lane)[32] {
    memref.store %nine, %in[%c0] : !buffer
  }
  return
}

func.func @call_by_one_warp(%in: !buffer, %out: !buffer)
    attributes {gpu.kernel, lens.subgroup = 32, lens.block = array<i32: 32, 2, 1>} {
  %c0 = arith.constant 0 : index
  %lane = gpu.thread_id x
  %warp = gpu.thread_id y
  %second = arith.cmpi ne, %warp, %c0 : index
  scf.if %second {
    func.call @write_nine(%lane, %in) : (index, !buffer) -> ()
    %x = memref.load %in[%c0] : !buffer
    memref.store %x, %out[%lane] : !buffer
  }
  return
}

// A shuffle would read the wrong thread.
// CHECK-NEXT: 2 2 2 2 -1 -1 -1 -1
func.func @lanes_in_reverse(%in: !buffer, %out: !buffer)
    attributes {gpu.kernel, gpu.known_block_size = array<i32: 4, 1, 1>, lens.block = array<i32: 4, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %t = gpu.thread_id x
  %lane = arith.subi %c3, %t : index
  %third = gpu.warp_execute_on_lane_0(%lane)[4] -> (i32) {
    %v = vector.load %in[%c0] : !buffer, vector<4xi32>
    %x = vector.extract %v[2] : i32 from vector<4xi32>
    gpu.yield %x : i32
  }
  memref.store %third, %out[%t] : !buffer
  return
}

// Prints eight elements of %out. Then %in counts up from 0, and %out is all -1.
func.func @print_and_reset(%in: !buffer, %out: !buffer, %first: index) {
  %shown = vector.load %out[%first] : !buffer, vector<8xi32>
  vector.print %shown : vector<8xi32>
  func.call @reset(%in, %out) : (!buffer, !buffer) -> ()
  return
}

func.func @reset(%in: !buffer, %out: !buffer) {
  %c0 = arith.constant 0 : index
  %steps = vector.step : vector<64xindex>
  %numbers = arith.index_cast %steps : vector<64xindex> to vector<64xi32>
  %unset = arith.constant dense<-1> : vector<64xi32>
  vector.store %numbers, %in[%c0] : !buffer, vector<64xi32>
  vector.store %unset, %out[%c0] : !buffer, vector<64xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %c28 = arith.constant 28 : index
  %in = memref.alloc() : !buffer
  %out = memref.alloc() : !buffer
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @argument_differs_by_lane(%in, %out) {lens.lanes = 32} : (!buffer, !buffer) -> ()
  call @print_and_reset(%in, %out, %c12) : (!buffer, !buffer, index) -> ()
  call @one_warp_in_a_branch(%in, %out) {lens.lanes = 64} : (!buffer, !buffer) -> ()
  call @print_and_reset(%in, %out, %c0) : (!buffer, !buffer, index) -> ()
  call @two_warps(%in, %out) {lens.lanes = 64} : (!buffer, !buffer) -> ()
  call @print_and_reset(%in, %out, %c28) : (!buffer, !buffer, index) -> ()
  call @warp_of_half_a_subgroup(%in, %out) {lens.lanes = 32} : (!buffer, !buffer) -> ()
  call @print_and_reset(%in, %out, %c12) : (!buffer, !buffer, index) -> ()
  call @small_warp_in_a_branch(%in, %out) {lens.lanes = 12} : (!buffer, !buffer) -> ()
  call @print_and_reset(%in, %out, %c0) : (!buffer, !buffer, index) -> ()
  call @call_by_one_warp(%in, %out) {lens.lanes = 64} : (!buffer, !buffer) -> ()
  call @print_and_reset(%in, %out, %c0) : (!buffer, !buffer, index) -> ()
  call @lanes_in_reverse(%in, %out) {lens.lanes = 4} : (!buffer, !buffer) -> ()
  call @print_and_reset(%in, %out, %c0) : (!buffer, !buffer, index) -> ()
  return
}
