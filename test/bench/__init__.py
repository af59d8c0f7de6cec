"""Times mlir-lens beside MLIR's own tools. docs/benchmark.md gives the method."""
