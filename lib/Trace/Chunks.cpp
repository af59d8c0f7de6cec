#include "lib/Trace/Chunks.h"
#include "lib/Expectations/Expectations.h"

namespace lens {

void markAnnounced(const Pipeline &pipeline, const Text &file,
                   StepOutcome &outcome) {
  if (!pipeline.verifiesDiagnostics())
    return;
  outcome.diagnostics = markExpected(file, outcome.diagnostics);
  outcome.isAnnounced = outcome.isFailure() &&
                        !findError(outcome.diagnostics) &&
                        outcome.status != StepStatus::Crashed;
}

std::string outputOf(const Pipeline &pipeline, const Text &file, std::string ir,
                     ArrayRef<unsigned> failedChunks) {
  auto marker = pipeline.settings.find("output-split-marker");
  if (failedChunks.empty() && marker == pipeline.settings.end())
    return ir;
  std::vector<StringRef> pieces;
  Text whole(std::move(ir));
  for (Range chunk : splitChunks(whole))
    pieces.push_back(whole[chunk].ltrim('\n'));
  pieces.resize(pipeline.chunksOf(file).size());
  for (unsigned chunk : failedChunks)
    pieces[chunk] = "";
  return llvm::join(
      pieces,
      (marker == pipeline.settings.end() ? chunkMarker.str() : marker->second) +
          "\n");
}

} // namespace lens
