// Each op that stays on lane 0 has a reason, and the IR is as it was.

// RUN: mlir-lens-opt %s --allow-unregistered-dialect --lens-warp-distribute=explain \
// RUN:   --verify-diagnostics -o %t
// RUN: mlir-lens-opt %s --allow-unregistered-dialect | diff %t -

func.func @write_to_a_tensor(%lane: index, %m: memref<?xi32>, %t: tensor<4xi32>, %i: index) -> tensor<4xi32>
    attributes {gpu.kernel} {
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (tensor<4xi32>) {
    // expected-remark @below {{its result is used by 'vector.transfer_write', which stays on lane 0}}
    %v = vector.load %m[%i] : memref<?xi32>, vector<4xi32>
    // expected-remark @below {{it writes to a tensor, of which each lane would get its own copy; bufferize first}}
    %w = vector.transfer_write %v, %t[%i] : vector<4xi32>, tensor<4xi32>
    gpu.yield %w : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

func.func @indivisible(%lane: index, %v: vector<6xf32>, %m: memref<?xf32>, %i: index) -> (f32, f32)
    attributes {gpu.kernel} {
  %r:2 = gpu.warp_execute_on_lane_0(%lane)[4] -> (f32, f32) {
    // expected-remark @below {{vector<6xf32> does not divide over 4 lanes}}
    %sum = vector.reduction <add>, %v : vector<6xf32> into f32
    // expected-remark @below {{vector<6xf32> does not divide over 4 lanes; to move it to a warp op of its own, raise max-transfer-write-elements to 6}}
    vector.transfer_write %v, %m[%i] : vector<6xf32>, memref<?xf32>
    // expected-remark @below {{it cannot pass 'memref.atomic_rmw', which stays on lane 0 and may touch the same memory}}
    %x = memref.load %m[%i] : memref<?xf32>
    // expected-remark @below {{each lane would get a result of its own}}
    %old = memref.atomic_rmw addf %sum, %m[%i] : (f32, memref<?xf32>) -> f32
    gpu.yield %sum, %x : f32, f32
  }
  return %r#0, %r#1 : f32, f32
}

func.func @odd_vectors(%lane: index, %x: f32, %bits: memref<?xi1>, %i: index)
    -> (vector<[1]xf32>, vector<524288xf32>, vector<1xi1>) {
  %r:3 = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<[1]xf32>, vector<524288xf32>, vector<1xi1>) {
    // expected-remark @below {{vector<[4]xf32> is scalable}}
    %scalable = vector.broadcast %x : f32 to vector<[4]xf32>
    // expected-remark @below {{has more than 1048576 elements; tile it first}}
    %huge = vector.broadcast %x : f32 to vector<2097152xf32>
    // expected-remark @below {{elements of type i1 are packed in memory}}
    %mask = vector.load %bits[%i] : memref<?xi1>, vector<4xi1>
    gpu.yield %scalable, %huge, %mask : vector<[4]xf32>, vector<2097152xf32>, vector<4xi1>
  }
  return %r#0, %r#1, %r#2 : vector<[1]xf32>, vector<524288xf32>, vector<1xi1>
}

func.func @unknown_effects(%lane: index, %m: memref<?xf32>, %i: index, %c: i1) -> vector<1xf32>
    attributes {gpu.kernel} {
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xf32>) {
    // expected-remark @below {{it cannot pass 'acme.poke', which stays on lane 0 and has unknown effects}}
    %v = vector.load %m[%i] : memref<?xf32>, vector<4xf32>
    // expected-remark @below {{it has unknown effects, so it must run once}}
    "acme.poke"() ({
      // expected-remark @below {{it is inside 'acme.poke', which stays on lane 0}}
      %w = vector.step : vector<4xindex>
    }) : () -> ()
    gpu.yield %v : vector<4xf32>
  }
  return %r : vector<1xf32>
}

func.func @what_is_lane_zeros(%lane: index, %i: index, %v: vector<2x4xf32>, %acc: vector<4xf32>)
    -> (vector<1xf32>, index, vector<1xf32>) {
  %own = memref.alloca() : memref<4xf32>
  %r:3 = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xf32>, index, vector<1xf32>) {
    // expected-remark @below {{memref<4xf32> may be lane 0's own memory}}
    %loaded = vector.load %own[%i] : memref<4xf32>, vector<4xf32>
    // expected-remark @below {{each lane would get a result of its own}}
    %thread = gpu.thread_id x
    // expected-remark @below {{run lower-vector-multi-reduction first}}
    %sums = vector.multi_reduction <add>, %v, %acc [0] : vector<2x4xf32> to vector<4xf32>
    gpu.yield %loaded, %thread, %sums : vector<4xf32>, index, vector<4xf32>
  }
  return %r#0, %r#1, %r#2 : vector<1xf32>, index, vector<1xf32>
}

func.func @three_lanes(%lane: index, %v: vector<6xf32>) -> f32 {
  %r = gpu.warp_execute_on_lane_0(%lane)[3] -> (f32) {
    // expected-remark @below {{a reduction needs a warp size that is a power of two}}
    %sum = vector.reduction <add>, %v : vector<6xf32> into f32
    gpu.yield %sum : f32
  }
  return %r : f32
}

func.func @packed_in_vectors(%lane: index, %v: vector<4xi24>, %m: memref<?xi24>, %i: index) {
  gpu.warp_execute_on_lane_0(%lane)[4] {
    // expected-remark @below {{elements of type i24 are packed in memory}}
    vector.store %v, %m[%i] : memref<?xi24>, vector<4xi24>
  }
  return
}

func.func @affine_symbol(%lane: index, %m: memref<?xi32>, %x: i32, %c: i1) attributes {gpu.kernel} {
  affine.for %k = 0 to 2 {
    gpu.warp_execute_on_lane_0(%lane)[4] {
      // expected-remark @below {{its result is used by 'affine.store'}}
      %at = affine.apply affine_map<(d)[s] -> (d + s)>(%k)[%lane]
      // expected-remark @below {{an index that comes from lane 0 is not an affine symbol}}
      scf.if %c {
        // expected-remark @below {{it is inside 'scf.if'}}
        affine.store %x, %m[%at] : memref<?xi32>
      }
    }
  }
  return
}

gpu.module @kernels {
  gpu.func @private_by_other_routes(%v: vector<4xi32>, %i: index) private(%own: memref<4xi32>) kernel {
    %lane = gpu.lane_id
    %yielded = gpu.warp_execute_on_lane_0(%lane)[4] -> (memref<4xi32>) {
      // expected-remark @below {{each lane would get a result of its own}}
      %stack = memref.alloca() : memref<4xi32>
      gpu.yield %stack : memref<4xi32>
    }
    gpu.warp_execute_on_lane_0(%lane)[4] {
      // expected-remark @below {{may be lane 0's own memory}}
      vector.store %v, %own[%i] : memref<4xi32>, vector<4xi32>
      // expected-remark @below {{may be lane 0's own memory}}
      vector.store %v, %yielded[%i] : memref<4xi32>, vector<4xi32>
    }
    gpu.return
  }
}

%lane = arith.constant 0 : index
%own_result = gpu.warp_execute_on_lane_0(%lane)[4] -> (i32) {
  // expected-remark @below {{it uses its own result}}
  %next = arith.addi %own_result, %own_result : i32
  gpu.yield %next : i32
}
