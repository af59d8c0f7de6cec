// The lowering passes values through buffers where a shuffle might not fit the subgroup.

// RUN: lens-differential --run=%s | FileCheck %s --match-full-lines
// RUN: mlir-lens-opt %s --lens-warp-to-scf | tee %t | lens-differential --run=- | FileCheck %s --match-full-lines
// RUN: not grep -e gpu.shuffle -e warp_execute %t

!buffer = memref<12xindex>

// No pass is told that the subgroups have 8 lanes.
// CHECK: 0 0 0 0 4 4 4 4 8 8 8 8
func.func @unstated(%out: !buffer) attributes {gpu.kernel, lens.subgroup = 8, lens.block = array<i32: 12, 1, 1>} {
  %c4 = arith.constant 4 : index
  %t = gpu.thread_id x
  %lane = arith.remui %t, %c4 : index
  %first = gpu.warp_execute_on_lane_0(%lane)[4] -> (index) {
    gpu.yield %t : index
  }
  memref.store %first, %out[%t] : !buffer
  return
}

// The second subgroup is half full, and SPIR-V has no shuffle for that.
// CHECK-NEXT: 0 0 0 0 1 1 1 1 2 2 2 2
func.func @half_full(%out: !buffer) attributes {gpu.kernel, lens.block = array<i32: 12, 1, 1>,
    spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [12, 1, 1], subgroup_size = 8>} {
  %c4 = arith.constant 4 : index
  %t = gpu.thread_id x
  %lane = arith.remui %t, %c4 : index
  %number = gpu.warp_execute_on_lane_0(%lane)[4] -> (index) {
    %own = arith.divui %t, %c4 : index
    gpu.yield %own : index
  }
  memref.store %number, %out[%t] : !buffer
  return
}

func.func @print(%out: !buffer) {
  %c0 = arith.constant 0 : index
  %all = vector.load %out[%c0] : !buffer, vector<12xindex>
  vector.print %all : vector<12xindex>
  return
}

func.func @main() {
  %out = memref.alloc() : !buffer
  call @unstated(%out) {lens.lanes = 12} : (!buffer) -> ()
  call @print(%out) : (!buffer) -> ()
  call @half_full(%out) {lens.lanes = 12} : (!buffer) -> ()
  call @print(%out) : (!buffer) -> ()
  return
}
