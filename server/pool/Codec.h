// Bulky data crosses the socket as plain bytes. A model has a million small
// facts, which took longer to pass through JSON than to find.

#ifndef LENS_SERVER_POOL_CODEC_H
#define LENS_SERVER_POOL_CODEC_H

#include "lib/Assist/Facts.h"
#include "lib/Diff/Provenance.h"
#include "lib/Trace/Checkpoint.h"

namespace lens {

struct TraceInput {
  std::string file;
  /// One for each chunk, to start from in place of the file's own IR.
  std::vector<Assembly> checkpoint;
};

/// All but the provenance is empty unless there is new IR.
struct StepProduct {
  std::string text;
  Provenance provenance;
  /// These two are there if checkpoints are kept. The places are those of the
  /// ops' locations, by `OpIndex`.
  std::vector<std::string> bytecode;
  std::vector<Place> places;
};

/// For `Facts` and the two above.
template <typename T>
std::string encode(T value);
/// `bytes` must come from `encode`, in this same program.
template <typename T>
T decode(StringRef bytes);

} // namespace lens

#endif
