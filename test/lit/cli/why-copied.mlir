#id = affine_map<(i) -> (i)>
// The lines of this function are those of the manual's example.
func.func @f(%a: tensor<64xf32>, %v: f32, %i: index) -> (tensor<64xf32>, f32) {
  %relu = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%a : tensor<64xf32>) {
  ^bb0(%x: f32):
    %m = arith.maximumf %x, %v : f32
    linalg.yield %m : f32
  } -> tensor<64xf32>
  %upd = tensor.insert %v into %relu[%i] : tensor<64xf32>
  %c3 = arith.constant 3 : index
  %old = tensor.extract %relu[%c3] : tensor<64xf32>
  return %upd, %old : tensor<64xf32>, f32
}

// DEFINE: %{options} = bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map
// DEFINE: %{trace} = mlir-lens trace %s -p 'one-shot-bufferize{%{options}},canonicalize'

// RUN: %{trace} --follow 9 | FileCheck %s --check-prefix=TENSOR
// TENSOR:      Copied because line 9 overwrites %relu, which line 11 still reads.
// TENSOR-NEXT:   1:10 memref.copy

// RUN: %{trace} --follow 1:10 | FileCheck %s --check-prefix=COPY
// RUN: %{trace} --follow last:11 | FileCheck %s --check-prefix=COPY
// COPY:      memref.copy
// COPY-NEXT: Made by step 1, one-shot-bufferize.
// COPY-NEXT: Copied because line 9 overwrites %relu, which line 11 still reads.

// RUN: %{trace} --follow 9 --json | FileCheck %s --check-prefix=JSON
// JSON:      "copies": [
// JSON:      "kind": "conflict",
// JSON-NEXT: "link": "exact",
// JSON-NEXT: "read": {
// JSON-NEXT: "line": 11,
// JSON:      "reason": "line 9 overwrites %relu, which line 11 still reads",
// JSON-NEXT: "write": {
// JSON-NEXT: "line": 9,

// Neither the op that reads nor the store that the insert became has a copy.
// RUN: %{trace} --follow 11 | not grep because
// RUN: %{trace} --follow 1:11 | not grep because

// Earlier steps may renumber values and drop locations, and later ones may lower the copy.
// RUN: mlir-lens trace %s --follow 9 -p 'strip-debuginfo,canonicalize,one-shot-bufferize{%{options}}' \
// RUN:   | FileCheck %s --check-prefix=EARLIER
// EARLIER: Copied because line 9 overwrites %relu, which line 11 still reads
// RUN: mlir-lens trace %s -p 'one-shot-bufferize{%{options}},finalize-memref-to-llvm' --print last \
// RUN:   | grep -n llvm.intr.memcpy | cut -d: -f1 | xargs -I@ mlir-lens trace %s --follow last:@ \
// RUN:   -p 'one-shot-bufferize{%{options}},finalize-memref-to-llvm' | FileCheck %s --check-prefix=EARLIER

// The analysis has the step's own options.
// RUN: mlir-lens trace %s -p one-shot-bufferize --follow 4 | FileCheck %s --check-prefix=ARGUMENT
// ARGUMENT: Copied because line 4 overwrites %a, an argument that is not writable without bufferize-function-boundaries.
// RUN: mlir-lens trace %s -p 'one-shot-bufferize{%{options} copy-before-write}' --follow 4 \
// RUN:   | FileCheck %s --check-prefix=ALWAYS
// RUN: mlir-lens trace %s -p 'one-shot-bufferize{%{options} no-analysis-func-filter=f}' --follow 4 \
// RUN:   | FileCheck %s --check-prefix=ALWAYS
// ALWAYS: Copied because line 4 overwrites %a, and the pass's options turn its analysis off.

// A copy that an op asks for is not blamed on the layout of its user.
// RUN: echo -e 'func.func @g(%in: tensor<8xf32>) -> tensor<8xf32> {\n%a = bufferization.alloc_tensor() copy(%in) : tensor<8xf32>\nreturn %a : tensor<8xf32> }' \
// RUN:   | mlir-lens trace - -p 'one-shot-bufferize{bufferize-function-boundaries}' --follow 2 \
// RUN:   | FileCheck %s --check-prefix=ASKED
// ASKED: Copied because line 2 itself copies one tensor into another.
