// Puts the cause of an allocation or a copy into the terms of the user's file.

#ifndef LENS_TRACE_COPYEXPLANATION_H
#define LENS_TRACE_COPYEXPLANATION_H

#include "lib/Trace/BufferCause.h"
#include "lib/Trace/SourceMap.h"

namespace lens {

/// A piece of a sentence.
struct Phrase {
  std::string text;
  /// It is a name from the IR.
  bool isCode = false;
  /// The op that it mentions, if any.
  OpAt op;
};

struct CopyExplanation {
  size_t step = 0;
  BufferCause cause;
  /// As in "line 9 overwrites %relu, which line 11 still reads".
  std::vector<Phrase> reason;
  /// A line in that, or the way from the op that was asked about, rests on an
  /// inferred link.
  bool isInferred = false;

  /// The copy, or else the allocation.
  OpAt made() const {
    return {step, cause.copy == noId ? cause.allocation : cause.copy};
  }
  /// The reason as plain text.
  std::string text() const;
  /// The reason in a whole sentence, as in "Copied because ...".
  std::vector<Phrase> phrases() const;
  std::string sentence() const;
};

StringRef nameOf(BufferReason reason);

/// `step` is the one that has bufferized.
CopyExplanation explainCause(const SourceMap &sources, const Listing &file,
                             size_t step, const BufferCause &cause);

} // namespace lens

#endif
