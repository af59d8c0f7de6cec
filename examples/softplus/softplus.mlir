// Its locations name softplus.py, which the viewer shows beside the IR.
// RUN: mlir-opt %s --convert-elementwise-to-linalg --linalg-fuse-elementwise-ops \
// RUN:   --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops \
// RUN:   --convert-math-to-llvm --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @softplus(%x: tensor<64xf32>, %scale: tensor<64xf32>) -> tensor<64xf32> {
  %scaled = arith.mulf %x, %scale : tensor<64xf32> loc("softplus.py":7:14)
  %grown = math.exp %scaled : tensor<64xf32> loc("softplus.py":8:13)
  %soft = math.log1p %grown : tensor<64xf32> loc("softplus.py":9:12)
  %result = arith.divf %soft, %scale : tensor<64xf32> loc("softplus.py":9:28)
  return %result : tensor<64xf32> loc("softplus.py":9:5)
} loc("softplus.py":6:1)
