#include "server/workspace/ToolChecker.h"
#include "lib/Syntax/Lexer.h"
#include "llvm/Support/xxhash.h"
#include <unordered_set>

namespace lens {

Expected<std::vector<Diagnostic>> ToolChecker::check(const ToolSession &session,
                                                     const Text &file) {
  std::vector<Diagnostic> all;
  std::unordered_set<uint64_t> current;
  for (Range range : splitChunks(file)) {
    ChunkText chunk(file, range);
    uint64_t key = llvm::xxh3_64bits(chunk.text.str());
    current.insert(key);
    if (!results.contains(key))
      if (Error error = session.workers.checks.run(session.stop, [&] {
            Expected<ToolSession::Result> result = session.run(chunk.text);
            if (result)
              results[key] = std::move(result->outcome.diagnostics);
            return result.takeError();
          }))
        return error;

    std::vector<Diagnostic> found = results[key];
    for (Diagnostic &diagnostic : found)
      if (!diagnostic.range)
        diagnostic.range =
            Lexer(chunk.text, {0, chunk.text.size()}).next().range;
    chunk.placeInFile(found);
    llvm::append_range(all, found);
  }
  std::erase_if(results, [&](const auto &entry) {
    return !current.contains(entry.first);
  });
  return all;
}

} // namespace lens
