// The chunks of a file, from which the page lets the user choose.

#ifndef LENS_SERVER_VIEWER_CHUNKLIST_H
#define LENS_SERVER_VIEWER_CHUNKLIST_H

#include "lib/Pipeline/FilePipeline.h"
#include "server/workspace/Snapshot.h"

namespace lens {

struct ChunkSummary {
  /// Where it starts, from 0.
  unsigned line = 0;
  /// Its first symbol, or empty.
  std::string name;
};

/// As the pipeline splits the file. Empty if it does not.
std::vector<ChunkSummary> listChunks(const Snapshot &file,
                                     PipelineChoice pipeline);

/// 0 if there are no chunks.
unsigned chunkOfLine(ArrayRef<ChunkSummary> chunks, unsigned line);

} // namespace lens

#endif
