// RUN: mlir-opt %s --tally-fold

func.func @weight(%mask: i32) -> i32 {
  %seven = arith.constant 7 : i32
  %known = tally.count %seven : i32
  %unknown = tally.count %mask : i32
  %sum = arith.addi %known, %unknown : i32
  return %sum : i32
}
