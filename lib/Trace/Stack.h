// The stack of a crashed pass, as a reader wants it.

#ifndef LENS_TRACE_STACK_H
#define LENS_TRACE_STACK_H

#include "lib/Support/LLVM.h"

namespace lens {

/// What is not known is empty.
struct StackFrame {
  /// Demangled.
  std::string function;
  /// As in `Pass.cpp:12` or `libMLIR.so+0x1a2b`. In a gap, this says so.
  std::string place;

  bool operator==(const StackFrame &) const = default;
};

/// One line for each frame, innermost first. Leaves out how the C library
/// raises a signal, and all that has called the pass manager. Frames that
/// repeat are listed once.
std::vector<std::string> describeStack(ArrayRef<StackFrame> frames);

} // namespace lens

#endif
