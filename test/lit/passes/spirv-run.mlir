// Each kernel is validated, and run on the device and in the interpreter. Upstream's conversion
// gives other values for these, or refuses them. The targets have no narrow types unless they say so.

// RUN: lens-differential --pass=lens-gpu-to-spirv --run=%s | FileCheck %s --match-full-lines
// CHECK-COUNT-14: same

// Bytes with and without a sign, a vector of them, and a bool that is neither 0 nor 1.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @k(%bytes: memref<16xi8>, %unsigned: memref<16xui8>, %quads: memref<8xvector<4xi8>>,
                %bools: memref<16xi1>, %floats: memref<8xf32>, %numbers: memref<8xindex>) kernel attributes {
        known_block_size = array<i32: 4, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %i = gpu.thread_id x
      %c4 = arith.constant 4 : index
      %j = arith.addi %i, %c4 : index
      %c16 = arith.constant 16 : i8
      %old = memref.atomic_rmw addi %c16, %bytes[%i] : (i8, memref<16xi8>) -> i8
      %real = arith.uitofp %old : i8 to f32
      memref.store %real, %floats[%i] : memref<8xf32>
      %number = arith.index_castui %old : i8 to index
      memref.store %number, %numbers[%i] : memref<8xindex>
      %u = memref.load %unsigned[%i] : memref<16xui8>
      memref.store %u, %unsigned[%j] : memref<16xui8>
      %quad = memref.load %quads[%i] : memref<8xvector<4xi8>>
      memref.store %quad, %quads[%j] : memref<8xvector<4xi8>>
      %bool = memref.load %bools[%j] : memref<16xi1>
      %chosen = arith.select %bool, %old, %c16 : i8
      memref.store %chosen, %bytes[%j] : memref<16xi8>
      gpu.return
    }
  }
}

// -----

// The atomics that upstream lacks, an aligned vector, and a vector of three.
module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, AtomicFloat32AddEXT], [SPV_EXT_shader_atomic_float_add]>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @k(%ints: memref<64xi32>, %floats: memref<4xf32>, %quads: memref<64xvector<4xi32>>,
                %triples: memref<64xvector<3xi32>>) kernel attributes {
        known_block_size = array<i32: 32, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %c1 = arith.constant 1 : index
      %c32 = arith.constant 32 : index
      %c33 = arith.constant 33 : index
      %j = arith.addi %i, %c32 : index
      %three = arith.constant 3 : i32
      %half = arith.constant 0.5 : f32
      %sum = memref.atomic_rmw addf %half, %floats[%c1] : (f32, memref<4xf32>) -> f32
      %old = memref.atomic_rmw assign %three, %ints[%i] : (i32, memref<64xi32>) -> i32
      %product = memref.atomic_rmw muli %three, %ints[%c32] : (i32, memref<64xi32>) -> i32
      %parity = memref.atomic_rmw xori %old, %ints[%c33] : (i32, memref<64xi32>) -> i32
      %quad = memref.load %quads[%i] {alignment = 16} : memref<64xvector<4xi32>>
      memref.store %quad, %quads[%j] : memref<64xvector<4xi32>>
      %triple = memref.load %triples[%i] : memref<64xvector<3xi32>>
      memref.store %triple, %triples[%j] : memref<64xvector<3xi32>>
      gpu.return
    }
  }
}

// -----

// Bytes can be stored but not added. They pass through a variable, casts and a vector.
module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, StorageBuffer8BitAccess], [SPV_KHR_8bit_storage]>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @k(%in: memref<?xi8>, %out: memref<32xi8>) kernel attributes {
        known_block_size = array<i32: 4, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %i = gpu.thread_id x
      %c3 = arith.constant 3 : index
      %own = memref.alloca() : memref<4xi8, #gpu.address_space<private>>
      %far = memref.reinterpret_cast %in to offset: [9], sizes: [4], strides: [1] : memref<?xi8> to memref<4xi8, strided<[1], offset: 9>>
      %near = memref.reinterpret_cast %far to offset: [2], sizes: [4], strides: [1]
          : memref<4xi8, strided<[1], offset: 9>> to memref<4xi8, strided<[1], offset: 2>>
      %unsized = memref.cast %out : memref<32xi8> to memref<?xi8, strided<[?], offset: ?>>
      %x = memref.load %near[%i] : memref<4xi8, strided<[1], offset: 2>>
      %twice = arith.addi %x, %x : i8
      memref.store %twice, %own[%i] : memref<4xi8, #gpu.address_space<private>>
      %y = memref.load %own[%i] : memref<4xi8, #gpu.address_space<private>>
      affine.store %y, %unsized[symbol(%i) + 20] : memref<?xi8, strided<[?], offset: ?>>
      %at = arith.muli %i, %c3 : index
      %three = vector.load %in[%i] : memref<?xi8>, vector<3xi8>
      vector.store %three, %out[%at] : memref<32xi8>, vector<3xi8>
      gpu.return
    }
  }
}

// -----

// Any bits as 16-bit floats: subnormal, infinite, and rounded from an f32 that is near one.
module attributes {lens.any_bits, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @k(%halves: memref<16384xf16>, %brains: memref<16384xbf16>, %wide: memref<16384xf32>,
                %copies: memref<16384xi16>) kernel attributes {
        known_block_size = array<i32: 64, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
      %first = gpu.thread_id x
      %c64 = arith.constant 64 : index
      %end = arith.constant 16384 : index
      %low = arith.constant 0x1f01800 : i32
      scf.for %i = %first to %end step %c64 {
        %half = memref.load %halves[%i] : memref<16384xf16>
        %bits = arith.bitcast %half : f16 to i16
        memref.store %bits, %copies[%i] : memref<16384xi16>
        %any = memref.load %wide[%i] : memref<16384xf32>
        %brain = arith.truncf %any : f32 to bf16
        memref.store %brain, %brains[%i] : memref<16384xbf16>
        %exact = arith.extf %half : f16 to f32
        memref.store %exact, %wide[%i] : memref<16384xf32>
        %exact_bits = arith.bitcast %exact : f32 to i32
        %any_bits = arith.bitcast %any : f32 to i32
        %noise = arith.andi %any_bits, %low : i32
        %near_bits = arith.xori %exact_bits, %noise : i32
        %near = arith.bitcast %near_bits : i32 to f32
        %rounded = arith.truncf %near : f32 to f16
        memref.store %rounded, %halves[%i] : memref<16384xf16>
      }
      gpu.return
    }
  }
}

// -----

// The least and the greatest of floats, NaNs among them.
module attributes {lens.any_bits, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @k(%in: memref<512xf16>, %out: memref<4x512xf16>) kernel attributes {
        known_block_size = array<i32: 64, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
      %first = gpu.thread_id x
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %c64 = arith.constant 64 : index
      %end = arith.constant 512 : index
      scf.for %i = %first to %end step %c64 {
        %x = memref.load %in[%i] : memref<512xf16>
        %0 = memref.atomic_rmw maximumf %x, %out[%c0, %i] : (f16, memref<4x512xf16>) -> f16
        %1 = memref.atomic_rmw minimumf %x, %out[%c1, %i] : (f16, memref<4x512xf16>) -> f16
        %2 = memref.atomic_rmw maxnumf %x, %out[%c2, %i] : (f16, memref<4x512xf16>) -> f16
        %3 = memref.atomic_rmw minnumf %x, %out[%c3, %i] : (f16, memref<4x512xf16>) -> f16
      }
      gpu.return
    }
  }
}

// -----

// The ops on narrow integers that give two results.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @k(%a: memref<64xi8>, %b: memref<64xi8>, %carries: memref<64xi1>) kernel attributes {
        known_block_size = array<i32: 64, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
      %i = gpu.thread_id x
      %x = memref.load %a[%i] : memref<64xi8>
      %y = memref.load %b[%i] : memref<64xi8>
      %sum, %carry = arith.addui_extended %x, %y : i8, i1
      %low, %signed = arith.mulsi_extended %sum, %y : i8
      %again, %unsigned = arith.mului_extended %low, %x : i8
      memref.store %carry, %carries[%i] : memref<64xi1>
      memref.store %signed, %a[%i] : memref<64xi8>
      memref.store %unsigned, %b[%i] : memref<64xi8>
      gpu.return
    }
  }
}

// -----

// Bytes that have carried into their high bits are reduced, divided and regrouped, and bound
// two loops, of which one never runs.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @k(%bytes: memref<16xi8>, %out: memref<16xi8>, %words: memref<4xi32>) kernel attributes {
        known_block_size = array<i32: 1, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c4 = arith.constant 4 : index
      %aligned = memref.assume_alignment %bytes, 4 : memref<16xi8>
      %quad = vector.load %aligned[%c0] : memref<16xi8>, vector<4xi8>
      %square = arith.muli %quad, %quad : vector<4xi8>
      %greatest = vector.reduction <maxsi>, %square : vector<4xi8> into i8
      memref.store %greatest, %out[%c0] : memref<16xi8>
      %least = vector.reduction <minui>, %square, %greatest : vector<4xi8> into i8
      %seven = arith.constant 7 : i8
      %quotient = arith.ceildivui %least, %seven : i8
      memref.store %quotient, %out[%c1] : memref<16xi8>

      %hundred = arith.constant 100 : i8
      %wrapped = arith.muli %hundred, %greatest : i8
      %limit = arith.minsi %wrapped, %hundred : i8
      %start = arith.addi %hundred, %hundred : i8
      %last = scf.for %i = %start to %limit step %seven iter_args(%sum = %seven) -> i8 : i8 {
        %next = arith.addi %sum, %i : i8
        scf.yield %next : i8
      }
      memref.store %last, %out[%c2] : memref<16xi8>
      %untouched = scf.for %i = %hundred to %limit step %seven iter_args(%sum = %seven) -> i8 : i8 {
        scf.yield %i : i8
      }
      %c3 = arith.constant 3 : index
      memref.store %untouched, %out[%c3] : memref<16xi8>

      %pair = vector.bitcast %square : vector<4xi8> to vector<2xi16>
      %doubled = arith.addi %pair, %pair : vector<2xi16>
      %word = vector.bitcast %doubled : vector<2xi16> to vector<1xi32>
      vector.store %word, %words[%c0] : memref<4xi32>, vector<1xi32>
      %again = vector.bitcast %word : vector<1xi32> to vector<4xi8>
      vector.store %again, %out[%c4] : memref<16xi8>, vector<4xi8>
      gpu.return
    }
  }
}

// -----

// The index dialect's casts read only the bits of a byte, after a product has carried past them.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @k(%bytes: memref<16xi8>, %signed: memref<16xindex>, %unsigned: memref<16xindex>) kernel attributes {
        known_block_size = array<i32: 16, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 1, 1]>} {
      %i = gpu.thread_id x
      %c100 = arith.constant 100 : i8
      %byte = memref.load %bytes[%i] : memref<16xi8>
      %product = arith.muli %byte, %c100 : i8
      %s = index.casts %product : i8 to index
      memref.store %s, %signed[%i] : memref<16xindex>
      %u = index.castu %product : i8 to index
      memref.store %u, %unsigned[%i] : memref<16xindex>
      gpu.return
    }
  }
}

// -----

// Constant tables, and an array in Uniform memory.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    memref.global "private" constant @weights : memref<4xf32> = dense<[0.5, 1.5, 2.5, 3.5]>
    gpu.func @k(%floats: memref<4xf32>, %halves: memref<4xf16>, %uniform: memref<4xf16, #spirv.storage_class<Uniform>>) kernel attributes {
        known_block_size = array<i32: 4, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %i = gpu.thread_id x
      %weights = memref.get_global @weights : memref<4xf32>
      %weight = memref.load %weights[%i] : memref<4xf32>
      memref.store %weight, %floats[%i] : memref<4xf32>
      %biases = memref.get_global @biases : memref<2x4xf16>
      %c1 = arith.constant 1 : index
      %bias = memref.load %biases[%c1, %i] : memref<2x4xf16>
      %given = memref.load %uniform[%i] : memref<4xf16, #spirv.storage_class<Uniform>>
      %sum = arith.addf %bias, %given : f16
      memref.store %sum, %halves[%i] : memref<4xf16>
      gpu.return
    }
    memref.global constant @biases : memref<2x4xf16> = dense<[[1.0, 2.0, 3.0, 4.0], [0.1, -0.2, 0.3, 6.0e-8]]>
  }
}

// -----

// Remainders and rounded quotients of negative numbers, the lowest among them. True is -1 as an index.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    memref.global constant @dividends : memref<4xi32> = dense<[-7, 7, -7, -2147483648]>
    memref.global constant @divisors : memref<4xi32> = dense<[2, -2, -2, 3]>
    gpu.func @k(%ints: memref<4xi32>, %rests: memref<4xindex>, %floors: memref<4xindex>, %ceilings: memref<4xindex>,
                %signs: memref<4xindex>) kernel attributes {
        known_block_size = array<i32: 4, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %i = gpu.thread_id x
      %dividends = memref.get_global @dividends : memref<4xi32>
      %divisors = memref.get_global @divisors : memref<4xi32>
      %a = memref.load %dividends[%i] : memref<4xi32>
      %b = memref.load %divisors[%i] : memref<4xi32>
      %int = arith.remsi %a, %b : i32
      memref.store %int, %ints[%i] : memref<4xi32>
      %x = index.casts %a : i32 to index
      %y = index.casts %b : i32 to index
      %rest = index.rems %x, %y
      memref.store %rest, %rests[%i] : memref<4xindex>
      %floor = index.floordivs %x, %y
      memref.store %floor, %floors[%i] : memref<4xindex>
      %ceiling = index.ceildivs %x, %y
      memref.store %ceiling, %ceilings[%i] : memref<4xindex>
      %is_less = arith.cmpi slt, %a, %b : i32
      %sign = arith.index_cast %is_less : i1 to index
      memref.store %sign, %signs[%i] : memref<4xindex>
      gpu.return
    }
  }
}

// -----

// 2048 + 1 - 2048 is 0 in an f16. The other numbers are so near a tie that an f32 takes them for one.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int64, Float64], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    memref.global constant @doubles : memref<4xf64> = dense<[1.00048828125001, 1.00146484374999, -1.00048828125001, 1.0e300]>
    memref.global constant @longs : memref<4xi64> = dense<[0x40400001, -0x40400001, 0x40BFFFFF, 0x4040000000000001]>
    gpu.func @k(%halves: memref<4xf16>, %brains: memref<4xbf16>, %floats: memref<4xf32>) kernel attributes {
        known_block_size = array<i32: 4, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %i = gpu.thread_id x
      %doubles = memref.get_global @doubles : memref<4xf64>
      %double = memref.load %doubles[%i] : memref<4xf64>
      %half = arith.truncf %double : f64 to f16
      memref.store %half, %halves[%i] : memref<4xf16>
      %longs = memref.get_global @longs : memref<4xi64>
      %long = memref.load %longs[%i] : memref<4xi64>
      %brain = arith.sitofp %long : i64 to bf16
      memref.store %brain, %brains[%i] : memref<4xbf16>
      %big = arith.constant 2048.0 : f16
      %int = index.casts %i : index to i32
      %small = arith.sitofp %int : i32 to f16
      %sum = arith.addf %big, %small : f16
      %difference = arith.subf %sum, %big : f16
      %float = arith.extf %difference : f16 to f32
      memref.store %float, %floats[%i] : memref<4xf32>
      gpu.return
    }
  }
}

// -----

// With variable pointers, a buffer is passed, chosen and returned.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, VariablePointers], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    func.func @either(%isFirst: i1, %first: memref<4xi32>, %second: memref<4xi32>) -> memref<4xi32> {
      %chosen = arith.select %isFirst, %first, %second : memref<4xi32>
      return %chosen : memref<4xi32>
    }
    gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>, %out: memref<4xi32>) kernel attributes {
        known_block_size = array<i32: 4, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %i = gpu.thread_id x
      %c2 = arith.constant 2 : index
      %isLow = arith.cmpi ult, %i, %c2 : index
      %chosen = func.call @either(%isLow, %a, %b) : (i1, memref<4xi32>, memref<4xi32>) -> memref<4xi32>
      %x = memref.load %chosen[%i] : memref<4xi32>
      memref.store %x, %out[%i] : memref<4xi32>
      gpu.return
    }
  }
}

// -----

// A function asks for the size of its kernel's workgroup.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    func.func @width() -> index {
      %width = gpu.block_dim x
      return %width : index
    }
    gpu.func @k(%out: memref<4xindex>) kernel attributes {
        known_block_size = array<i32: 4, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %i = gpu.thread_id x
      %width = func.call @width() : () -> index
      memref.store %width, %out[%i] : memref<4xindex>
      gpu.return
    }
  }
}

// -----

// Each direction, on numbers between two floats, beyond the largest, below the smallest, and exact.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float16], []>, #spirv.resource_limits<>>} {
  gpu.module @m {
    memref.global constant @floats : memref<8xf32> = dense<[2051.5, -2049.5, 70000.0, -70000.0, 1.0e-9, -1.0e-9, -0.0, 2048.0]>
    gpu.func @k(%up: memref<8xf16>, %down: memref<8xf16>, %inward: memref<8xbf16>) kernel attributes {
        known_block_size = array<i32: 8, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
      %i = gpu.thread_id x
      %floats = memref.get_global @floats : memref<8xf32>
      %float = memref.load %floats[%i] : memref<8xf32>
      %above = arith.truncf %float upward : f32 to f16
      memref.store %above, %up[%i] : memref<8xf16>
      %below = arith.truncf %float downward : f32 to f16
      memref.store %below, %down[%i] : memref<8xf16>
      %smaller = arith.truncf %float toward_zero : f32 to bf16
      memref.store %smaller, %inward[%i] : memref<8xbf16>
      gpu.return
    }
  }
}
