// Maps the ops of a trace to the lines of the user's file.

#ifndef LENS_TRACE_SOURCEMAP_H
#define LENS_TRACE_SOURCEMAP_H

#include "lib/Trace/Lineage.h"
#include "lib/Trace/Trace.h"

namespace lens {

/// Covers the steps that had succeeded when it was made. For bytecode or a
/// log, the lines are those of the trace's input.
class SourceMap {
public:
  SourceMap(const Trace &trace, const Text &file);

  const Trace &trace;
  const Text &file;
  /// Gives a line of a step for `textOf`, unless that is to be as printed.
  std::function<std::string(size_t step, unsigned line)> showLine;

  TraceLinks links() const { return provenances; }
  size_t lastStep() const { return provenances.size() - 1; }
  bool lacksSourceText() const;

  /// The line that the op stems from, counted from 1.
  std::optional<unsigned> sourceLineOf(OpAt op) const;
  /// Such a line, abbreviated.
  std::string sourceText(unsigned line) const;
  /// Where the op starts in its step's result, from 0.
  unsigned printedLineOf(OpAt op) const;
  StringRef nameOf(OpAt op) const;
  /// Its first line, abbreviated.
  std::string textOf(OpAt op) const;

private:
  std::vector<const Provenance *> provenances;
};

} // namespace lens

#endif
