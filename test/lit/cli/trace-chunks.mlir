// RUN: mlir-opt %s --split-input-file --cse --mlir-print-debuginfo > %t.expected
// RUN: mlir-lens trace %s -o %t.out && diff %t.expected %t.out

// Each chunk has its own symbols and resources, and locations count the file's lines.

func.func @same() -> tensor<1xi8> {
  %weights = arith.constant dense_resource<weights> : tensor<1xi8>
  return %weights : tensor<1xi8>
}
{-# dialect_resources: { builtin: { weights: "0x0100000005" } } #-}

// -----

func.func @same() -> tensor<1xi8> {
  %dead = arith.constant 0 : i8
  %weights = arith.constant dense_resource<weights> : tensor<1xi8>
  return %weights : tensor<1xi8>
}
{-# dialect_resources: { builtin: { weights: "0x0100000007" } } #-}
