// RUN: mlir-lens bounds %s 2>/dev/null | grep -v CHECK | FileCheck %s

// CHECK-LABEL: @launch_in_annotated_function
func.func @launch_in_annotated_function(%n: index) attributes {
    gpu.known_block_size = array<i32: 32, 1, 1>, gpu.known_grid_size = array<i32: 2, 1, 1>,
    gpu.known_cluster_size = array<i32: 2, 1, 1>} {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  // CHECK: // %outside: [0, 63]
  %outside = gpu.global_id x
  // CHECK: // %in_cluster: [0, 1]
  %in_cluster = gpu.cluster_block_id x
  gpu.launch clusters(%cx, %cy, %cz) in (%kx = %c16, %ky = %c1, %kz = %c1)
             blocks(%bx, %by, %bz) in (%gx = %c16, %gy = %c4, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c4, %sz = %c1) {
    // CHECK: // %thread: [0, 4294967294], = %tx
    %thread = gpu.thread_id x
    // CHECK: // %threads: [1, 4294967295], = %n
    %threads = gpu.block_dim x
    // CHECK: // %global: [0, 68719476719]
    %global = gpu.global_id x
    // CHECK: // %row: [0, 15]
    %row = gpu.global_id y
    // CHECK: // %member: [0, 15]
    %member = gpu.cluster_block_id x
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @stated_limits
func.func @stated_limits(%m: memref<?xf32>) {
  // CHECK: // %thread: [0, 255]
  %thread = gpu.thread_id x upper_bound 256
  // CHECK: // %lane: [0, 127]
  %lane = gpu.lane_id
  // CHECK: // %lanes: [1, 32]
  %lanes = gpu.subgroup_size upper_bound 32 : index
  // CHECK: // %members: [1, 8]
  %members = gpu.cluster_dim_blocks x
  // CHECK: // %clusters: [1, 4294967295]
  %clusters = gpu.cluster_dim x
  // CHECK: // %first: [0, 255]{{$}}
  %first = gpu.subgroup_broadcast %thread, first_active_lane : index
  %own = memref.alloca(%thread) : memref<?xf32>
  // CHECK: // %of_another_lane dim 0: [0, ?]{{$}}
  %of_another_lane = gpu.subgroup_broadcast %own, first_active_lane : memref<?xf32>
  return
}

// CHECK-LABEL: @registers
llvm.func @registers() {
  // CHECK: // %thread: [0, 1023]
  %thread = nvvm.read.ptx.sreg.tid.x range <i32, 0, 1024> : i32
  // CHECK: // %full: not known
  %full = nvvm.read.ptx.sreg.ctaid.x range <i32, -1, -1> : i32
  // CHECK: // %around_zero: [-3, 4]
  %around_zero = nvvm.read.ptx.sreg.ctaid.y range <i32, -3, 5> : i32
  // CHECK: // %both_ends: not known
  %both_ends = nvvm.read.ptx.sreg.ctaid.z range <i32, 5, -3> : i32
  llvm.return
}

// To linalg, a vector operand is a scalar.
// CHECK-LABEL: @linalg_operands
func.func @linalg_operands(%v: vector<4xi64>, %seed: index, %table: memref<4xi64>,
                           %in: memref<?xi64>, %out: memref<100x7xi64>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> ()>, affine_map<(i, j) -> ()>,
                                   affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (j, i)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%v, %seed, %in : vector<4xi64>, index, memref<?xi64>) outs(%out : memref<100x7xi64>) {
  ^bb0(%a: vector<4xi64>, %b: index, %c: i64, %d: i64):
    // CHECK: // %i: [0, 6]
    %i = linalg.index 0 : index
    // CHECK: // %j: [0, 99]
    %j = linalg.index 1 : index
    // CHECK: memref.load: not known
    %x = memref.load %table[%j] : memref<4xi64>
    linalg.yield %x : i64
  }
  return
}
