// Why `one-shot-bufferize` has made an allocation or a copy, as plain data.

#ifndef LENS_TRACE_BUFFERCAUSE_H
#define LENS_TRACE_BUFFERCAUSE_H

#include "lib/Diff/Provenance.h"

namespace lens {

constexpr StringLiteral bufferizePass = "one-shot-bufferize";

/// A tensor in the step's input.
struct TensorValue {
  /// The op that has it as a result, or as an argument of a region.
  OpIndex op = noId;
  /// As it is printed, such as `%0#1`.
  std::string name;

  bool operator==(const TensorValue &) const = default;
};

struct TensorUse {
  OpIndex op = noId;
  TensorValue value;
};

enum class BufferReason : uint8_t {
  Unknown,
  /// `write` would change what `read` reads afterwards.
  Conflict,
  /// Or what it reads in a later iteration of a loop.
  LoopConflict,
  /// `write` would change the value of `read`, which has no op and is
  /// read-only.
  Constant,
  ReadOnlyArgument,
  ReadOnly,
  /// The threads of a parallel loop would all do `write` to one buffer.
  Parallel,
  /// The pass was told to copy before each `write`.
  NoAnalysis,
  /// The op's result is a tensor of its own.
  NewTensor,
  /// The op's own work is to copy.
  CopyingOp,
  /// The op needs another layout than its operand has.
  Layout,
  /// The op ends an iteration with a buffer that the loop did not give it.
  LoopResult,
};

/// Its ops are those of the step's input, apart from the two that were made.
struct BufferCause {
  /// In the step's result. One of them may be `noId`.
  OpIndex allocation = noId;
  OpIndex copy = noId;
  /// The op that they were made for, if that is known.
  OpIndex op = noId;
  BufferReason reason = BufferReason::Unknown;
  TensorUse write;
  TensorUse read;
};

} // namespace lens

#endif
