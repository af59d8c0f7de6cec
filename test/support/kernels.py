"""Generated input: any number of tiled kernels, 20 lines each."""

_MATRIX = "memref<64x128xf32>"
_TILE = "memref<?x128xf32, strided<[128, 1], offset: ?>>"

FUNCTION_PASSES = (
    "func.func(fold-memref-alias-ops,lower-affine,canonicalize,cse,loop-invariant-code-motion)"
)
LOWER_TO_LLVM = (
    f"builtin.module({FUNCTION_PASSES},convert-scf-to-cf,finalize-memref-to-llvm,"
    "convert-arith-to-llvm,convert-cf-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts)"
)


def kernels(count: int) -> str:
    """A module of the functions @kernel0, @kernel1 and so on."""
    return "module {\n" + "".join(kernel(f"kernel{n}") for n in range(count)) + "}\n"


def kernel(name: str) -> str:
    """Squares a matrix, eight rows at a time."""
    return f"""\
  func.func @{name}(%in: {_MATRIX}, %out: {_MATRIX}) {{
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %stride = arith.constant 8 : index
    %rows = arith.constant 64 : index
    %columns = arith.constant 128 : index
    scf.for %i = %zero to %rows step %stride {{
      %height = affine.min affine_map<(d0) -> (8, 64 - d0)>(%i)
      %tile = memref.subview %in[%i, 0] [%height, 128] [1, 1] : {_MATRIX} to {_TILE}
      scf.for %r = %zero to %height step %one {{
        scf.for %j = %zero to %columns step %one {{
          %row = arith.addi %i, %r : index
          %x = memref.load %tile[%r, %j] : {_TILE}
          %square = arith.mulf %x, %x : f32
          memref.store %square, %out[%row, %j] : {_MATRIX}
        }}
      }}
    }}
    return
  }}
"""
