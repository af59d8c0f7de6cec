#include "server/viewer/ChunkList.h"
#include "lib/Support/Strings.h"

namespace lens {

constexpr size_t maxNameBytes = 80;

static StringRef firstSymbolIn(const Listing &listing, Range range) {
  Id op = llvm::partition_point(listing.ops,
                                [&](const OpSyntax &syntax) {
                                  return syntax.range.begin < range.begin;
                                }) -
          listing.ops.begin();
  for (; op < listing.ops.size() && listing.ops[op].range.begin < range.end;
       ++op)
    if (StringRef symbol = listing.symbolOf(op); !symbol.empty())
      return symbol;
  return "";
}

std::vector<ChunkSummary> listChunks(const Snapshot &file,
                                     PipelineChoice pipeline) {
  pipeline.chunk.reset();
  std::vector<Range> ranges =
      llvm::expectedToOptional(pipeline.parse())
          .value_or(Pipeline{.splitsChunks = pipeline.splitsChunks})
          .chunksOf(file.text());
  std::vector<ChunkSummary> chunks;
  if (ranges.size() > 1)
    for (Range range : ranges)
      chunks.push_back(
          {file.text().lineOf(range.begin),
           abbreviate(firstSymbolIn(file.listing(), range), maxNameBytes)});
  return chunks;
}

unsigned chunkOfLine(ArrayRef<ChunkSummary> chunks, unsigned line) {
  auto started = llvm::count_if(
      chunks, [&](const ChunkSummary &chunk) { return chunk.line <= line; });
  return started == 0 ? 0 : started - 1;
}

} // namespace lens
