// Runs a pipeline over a file, one step at a time.

#ifndef LENS_RUN_STEPPER_H
#define LENS_RUN_STEPPER_H

#include "lib/Diff/Provenance.h"
#include "lib/Pipeline/Pipeline.h"
#include "lib/Run/InnerPasses.h"
#include "lib/Run/PrintedIR.h"
#include "lib/Trace/BufferCause.h"
#include "lib/Trace/Checkpoint.h"
#include "lib/Trace/Step.h"

namespace lens {

class Stepper {
public:
  /// Called as each of several chunks begins.
  using OnChunk = function_ref<void(unsigned)>;

  /// `contents` is text or bytecode, and `name` is the file's in locations.
  Stepper(std::string contents, std::string name, Pipeline pipeline);
  ~Stepper();

  /// Parses and verifies the input. The provenance leads to places in it.
  StepOutcome parse(Provenance &provenance, OnChunk onChunk = {});
  /// Starts from the checkpoints of an earlier run, one for each chunk.
  bool restore(ArrayRef<Assembly> chunks, Provenance &provenance);
  /// Before either: keeps only these members of a file with one chunk.
  void narrowTo(std::vector<std::string> symbols) { only = std::move(symbols); }
  /// Before either: has these chunks fail in these steps without running them.
  void avoid(std::vector<ChunkCrash> known) { crashes = std::move(known); }
  /// Loads those that parsing the whole file would have.
  void loadDialects(const LoadedDialects &dialects);
  LoadedDialects loadedDialects() const;

  /// Needs IR, as all below do. Fails with a `PipelineError`.
  Expected<std::vector<StepName>> schedule();
  /// Steps count from 1. They must run in order, and none may follow a failure.
  StepOutcome run(size_t step, bool recordsDeclined, Provenance &provenance,
                  OnChunk onChunk);

  /// Runs a step only for its observers, and may leave the IR in any state.
  /// Returns whether it has succeeded on all chunks.
  bool replay(size_t step);
  /// Whether the step runs on ops inside the top module.
  bool isNested(size_t step) const;

  /// The log of the passes that the last step has run inside itself, if the
  /// file has one chunk.
  std::string takeInnerDumps() { return std::move(innerDumps.log); }

  /// Tries each pipeline in turn, and leaves the IR as it is. See `Trials`.
  void tryOut(ArrayRef<std::string> pipelines,
              function_ref<void(std::optional<PassEffect>)> onEffect);

  /// Runs a step that bufferizes. No step may follow, since this changes the
  /// locations.
  Expected<std::vector<BufferCause>> explainBuffers(size_t step,
                                                    OnChunk onChunk);

  /// The IR as it is now, as `mlir-opt` would print it.
  const std::string &text() const { return printed.text; }
  ArrayRef<PrintedOp> ops() const { return printed.ops; }
  /// The IR in the middle of a step, in custom form even if it is not valid.
  PrintedIR printUnverified() const;
  /// The IR after a failure, when it may be invalid.
  std::string printBroken() const;
  bool hasFailedChunks() const;
  /// Whether the last step changed anything at all, printed or not.
  bool hasTouchedIR() const { return isTouched; }
  /// Where in the file each printed op's location is, or else line 0.
  std::vector<Place> places() const;
  /// The bytecode of each chunk; or nothing, if any cannot be written.
  std::vector<std::string> checkpoint() const;
  /// A file with which `mlir-opt --run-reproducer` runs `step` on a chunk.
  std::string reproducer(size_t step, unsigned chunk) const;

private:
  struct Part;

  void addParts();
  bool hasCrashed(size_t step, size_t chunk) const;
  /// `remarks` are ours, and so are no concern of the file's expectations.
  bool runPart(Part &part, size_t step, StepOutcome &outcome,
               std::vector<Diagnostic> &remarks) const;
  PrintedIR printParts(const mlir::OpPrintingFlags &flags) const;
  /// Ends the chunks' runs that the outcome lists, and says if any is left.
  bool endFailedParts(const StepOutcome &outcome);
  void prepareForPasses();
  /// Returns whether the text has changed.
  bool print();

  Text input;
  Offset bomSize;
  std::string name;
  Pipeline pipeline;
  /// The defaults if the pipeline's are wrong, which `schedule` then says.
  mlir::OpPrintingFlags printingFlags;
  std::vector<std::string> only;
  std::vector<ChunkCrash> crashes;
  /// One for each chunk.
  std::vector<std::unique_ptr<Part>> parts;
  PrintedIR printed;
  /// Of the parts, when they were printed.
  std::vector<mlir::OperationFingerPrint> fingerprints;
  InnerDumps innerDumps;
  bool isTouched = false;
};

} // namespace lens

#endif
