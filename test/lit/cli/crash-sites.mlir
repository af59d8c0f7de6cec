// Where a pass was when it crashed, or was stopped.

// DEFINE: %{trace} = %status mlir-lens-faulty trace %s

// RUN: %{trace} -p test-crash-in-pattern | FileCheck %s --check-prefixes=CRASH,PATTERN
// RUN: %{trace} -p test-hang-in-pattern --time-limit=3 | FileCheck %s --check-prefixes=HANG,PATTERN
// CRASH:        Where it crashed:
// HANG:         Where it was stopped:
// PATTERN-NEXT:   function @square
// PATTERN-NEXT:   pattern FaultyPattern
// PATTERN-NEXT:   op arith.muli, line [[@LINE+16]]
// PATTERN-NEXT:   stack, innermost frame first:
// CRASH-NEXT:       {{raise|gsignal}} (
// CRASH-NEXT:       crash(mlir::Operation*) (
// HANG:             hang(mlir::Operation*) (
// PATTERN:          mlir::PatternApplicator::matchAndRewrite({{.*}} (libMLIR
// PATTERN-NOT:      mlir::PatternApplicator::matchAndRewrite
// PATTERN:          mlir::applyPatternsGreedily({{.*}} (libMLIR
// PATTERN-NEXT:     inPattern
// PATTERN:      status 1

func.func @first() {
  return
}

func.func @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// RUN: %{trace} -p 'func.func(test-assert)' | FileCheck %s --check-prefix=ASSERT
// ASSERT:      Assertion `op->getNumRegions() == 0 && "it must have no regions"' failed
// ASSERT:      Where it crashed:
// ASSERT-NEXT:   function @first
// ASSERT-NEXT:   stack
// ASSERT:        failAssertion(mlir::Operation*)

// The second pipeline is the file's own, and so is confined.
// RUN: %{trace} -p test-overflow | FileCheck %s --check-prefix=OVERFLOW
// RUN: echo '// R''UN: mlir-opt %%s --test-overflow' > %t.confined.mlir
// RUN: %status mlir-lens-faulty trace %t.confined.mlir | FileCheck %s --check-prefix=OVERFLOW
// OVERFLOW:      recurse(unsigned long) (
// OVERFLOW:      (the frame above {{[0-9]+}} more times)
// OVERFLOW-NEXT: ({{[0-9,]+}} frames are left out)
// OVERFLOW:      mlir::PassManager::run(

// Each chunk has its own.
// RUN: printf '// --''---\nmodule {}\n// --''---\n' > %t.between
// RUN: cat %s %t.between %s > %t.chunks.mlir
// RUN: %status mlir-lens-faulty trace %t.chunks.mlir -p test-crash-in-pattern | FileCheck %s --check-prefix=CHUNKS
// CHUNKS: Where it crashed on chunk 1:
// CHUNKS: op arith.muli, line 27
// CHUNKS: Where it crashed on chunk 3:
// CHUNKS: op arith.muli, line {{[0-9][0-9]+}}

// A tool gives only its stack, with or without a symbolizer.
// DEFINE: %{tool} = %status mlir-lens trace %s --opt mlir-lens-opt-faulty --json
// RUN: %{tool} -p test-crash-in-pattern | FileCheck %s --check-prefix=TOOL --implicit-check-not=PrintStackTrace
// RUN: env LLVM_DISABLE_SYMBOLIZATION=1 %{tool} -p test-crash-in-pattern \
// RUN:   | FileCheck %s --check-prefix=TOOL --implicit-check-not=PrintStackTrace
// RUN: %{tool} -p test-hang-in-pattern --time-limit=3 | FileCheck %s --check-prefix=TOOL
// TOOL:      "crash": {
// TOOL:      "function": null,
// TOOL:      "op": null,
// TOOL-NEXT: "pattern": null,
// TOOL-NEXT: "stack": [
// TOOL:      "mlir::PatternApplicator::matchAndRewrite(
// TOOL:      "mlir::PassManager::run(
// TOOL-NEXT: ]
