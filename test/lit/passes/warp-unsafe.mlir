// Where lanes have no safe way to communicate, both passes say why, and add none.

// RUN: mlir-lens-opt %s --lens-warp-distribute=explain --lens-warp-to-scf --split-input-file \
// RUN:   --verify-diagnostics=only-expected \
// RUN:   | FileCheck %s --implicit-check-not=gpu.shuffle --implicit-check-not=gpu.barrier
// CHECK: @address_is_taken

gpu.module @nvidia [#nvvm.target] {
  gpu.func @too_large(%v: vector<64xf32>, %out: memref<f32>) kernel {
    %lane = gpu.thread_id x
    // expected-remark @below {{a warp of 64 lanes does not fit the device's subgroups of 32}}
    gpu.warp_execute_on_lane_0(%lane)[64] {
      // expected-remark @below {{use a warp size of at most 32}}
      %sum = vector.reduction <add>, %v : vector<64xf32> into f32
      memref.store %sum, %out[] : memref<f32>
    }
    gpu.return
  }
}

gpu.module @amd [#rocdl.target<chip = "gfx1100", flags = {no_wave64}>] {
  gpu.func @too_large(%lane: index) kernel {
    // expected-remark @below {{does not fit the device's subgroups of 32}}
    gpu.warp_execute_on_lane_0(%lane)[64] {
      gpu.printf "once"
    }
    gpu.return
  }
}

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>,
                                                        #spirv.resource_limits<subgroup_size = 8>>} {
  func.func @too_large(%lane: index) {
    // expected-remark @below {{does not fit the device's subgroups of 8}}
    gpu.warp_execute_on_lane_0(%lane)[32] {
      gpu.printf "once"
    }
    return
  }
}

// -----

func.func @trips_differ(%a: memref<?xf32>) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %lane = gpu.lane_id
  %warp = gpu.subgroup_id : index
  scf.for %i = %c0 to %warp step %c1 {
    %own = memref.load %a[%lane] : memref<?xf32>
    // expected-remark @below {{it needs a barrier against 'memref.load', but no workgroup barrier is safe, since the 'scf.for' around it may differ from warp to warp; mark distinct buffers llvm.noalias}}
    gpu.warp_execute_on_lane_0(%lane)[32] {
      %zero = arith.constant dense<0.0> : vector<32xf32>
      // expected-remark @below {{it needs a barrier against}}
      vector.store %zero, %a[%i] : memref<?xf32>, vector<32xf32>
    }
  }
  return
}

// -----

gpu.module @wave64 [#rocdl.target<chip = "gfx90a">] {
  func.func private @sum(%lane: index, %own: vector<1xf32>) -> f32 {
    // expected-remark @below {{no shuffle is safe, since warps of 32 lanes share a subgroup and only some warps may call @sum}}
    %r = gpu.warp_execute_on_lane_0(%lane)[32] args(%own : vector<1xf32>) -> (f32) {
    ^bb0(%all: vector<32xf32>):
      // expected-remark @below {{lanes would have to exchange values for 'vector.reduction'}}
      %sum = vector.reduction <add>, %all : vector<32xf32> into f32
      gpu.yield %sum : f32
    }
    return %r : f32
  }
  gpu.func @half_a_subgroup_calls(%v: vector<1xf32>) kernel {
    %c0 = arith.constant 0 : index
    %lane = gpu.thread_id x
    %row = gpu.thread_id y
    %later = arith.cmpi ne, %row, %c0 : index
    scf.if %later {
      %sum = func.call @sum(%lane, %v) : (index, vector<1xf32>) -> f32
    }
    gpu.return
  }
}

// -----

func.func @warps_are_columns() attributes {gpu.kernel, gpu.known_block_size = array<i32: 2, 16, 1>} {
  %lane = gpu.thread_id y
  // expected-remark @below {{its lane id is not the thread's number in the block, modulo 16}}
  gpu.warp_execute_on_lane_0(%lane)[16] {
    gpu.printf "once"
  }
  return
}

// -----

func.func private @inner(%lane: index) {
  // expected-remark @below {{its function is called from inside another warp op}}
  gpu.warp_execute_on_lane_0(%lane)[32] {
    gpu.printf "once"
  }
  return
}

func.func @outer() attributes {gpu.kernel} {
  %lane = gpu.lane_id
  gpu.warp_execute_on_lane_0(%lane)[32] {
    func.call @inner(%lane) : (index) -> ()
  }
  return
}

// -----

func.func @callers_are_unknown(%lane: index, %m: memref<?xf32>, %i: index) {
  gpu.warp_execute_on_lane_0(%lane)[32] {
    %zero = arith.constant dense<0.0> : vector<32xf32>
    // expected-remark @below {{the callers may give each lane another memref<?xf32>}}
    vector.store %zero, %m[%i] : memref<?xf32>, vector<32xf32>
  }
  return
}

func.func @address_is_taken() attributes {gpu.kernel} {
  %f = func.constant @callers_are_unknown : (index, memref<?xf32>, index) -> ()
  return
}

// -----

func.func @public_writer(%lane: index, %m: memref<f32>, %x: f32) {
  // expected-remark @below {{only some warps may call @public_writer; inline the function, or make it private}}
  gpu.warp_execute_on_lane_0(%lane)[32] {
    memref.store %x, %m[] : memref<f32>
  }
  return
}

func.func @one_warp_calls(%m: memref<f32>, %x: f32) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %lane = gpu.lane_id
  %warp = gpu.subgroup_id : index
  %first = arith.cmpi eq, %warp, %c0 : index
  scf.if %first {
    func.call @public_writer(%lane, %m, %x) : (index, memref<f32>, f32) -> ()
  }
  return
}
