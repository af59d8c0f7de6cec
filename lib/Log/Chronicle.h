// Turns a row of dumps into steps, each with the way to put its IR together.

#ifndef LENS_LOG_CHRONICLE_H
#define LENS_LOG_CHRONICLE_H

#include "lib/Log/Collage.h"
#include "lib/Trace/Step.h"

namespace lens {

/// A dump, and a stretch of the chronicle's pastes.
struct CollagePlan {
  Id base = noId;
  size_t firstPaste = 0;
  size_t endPaste = 0;
  /// A rough count of its bytes.
  uint64_t size = 0;
};

struct LoggedStep {
  StepName name;
  StepOutcome outcome;
  CollagePlan result;
  /// Its result stands in for all or a part of an input that was not dumped.
  bool lacksInput = false;
};

struct Chronicle {
  CollagePlan input;
  std::vector<LoggedStep> steps;
  std::vector<Paste> pastes;
};

/// `order` lists dumps of the shelf. It runs backwards through a log that has
/// only what came before each pass, and the chronicle then does too.
Chronicle writeChronicle(const DumpShelf &shelf, ArrayRef<Id> order,
                         bool isBackwards);

} // namespace lens

#endif
