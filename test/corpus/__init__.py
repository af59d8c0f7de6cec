"""Compares mlir-lens with mlir-opt on a folder of real files and pipelines."""
