// A transform script that tiles a matmul, fuses the fill into the tiles, and vectorises them.
// RUN: mlir-opt %s --transform-interpreter --cse

func.func @product(%a: tensor<64x32xf32>, %b: tensor<32x48xf32>) -> tensor<64x48xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<64x48xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<64x48xf32>) -> tensor<64x48xf32>
  %c = linalg.matmul ins(%a, %b : tensor<64x32xf32>, tensor<32x48xf32>)
                     outs(%start : tensor<64x48xf32>) -> tensor<64x48xf32>
  return %c : tensor<64x48xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_forall %matmul tile_sizes [8, 16]
      : (!op) -> (!op, !op)
    %fused, %both = transform.structured.fuse_into_containing_op %fill into %loop
      : (!op, !op) -> (!op, !op)
    transform.structured.vectorize %tile : !op
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %function {
      transform.apply_patterns.vector.reduction_to_contract
    } : !op
    transform.yield
  }
}
