// Follows IR through the pipes and files of shell commands, to find the passes
// that it goes through.

#ifndef LENS_PIPELINE_OPTCHAIN_H
#define LENS_PIPELINE_OPTCHAIN_H

#include "lib/Pipeline/OptCommand.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

/// `*-opt` commands that each read what the one before has written.
struct OptChain {
  /// The passes and settings of one command that would do the same.
  std::vector<OptFlag> flags;
  /// The first tool that is neither `mlir-opt` nor ours.
  std::string otherTool;
  /// What of the commands is left out.
  std::vector<std::string> notes;
  /// Why no single command would do, and the place that shows it.
  std::string problem;
  Range problemRange;

  /// The last of that name, unless it is off.
  const OptFlag *find(StringRef name) const;
  bool hasPasses() const;
};

class ChainFinder {
public:
  /// Chains start at `file`. With no name, they start at any file.
  ChainFinder(std::string file, bool mayHaveChunks)
      : file(std::move(file)), mayHaveChunks(mayHaveChunks) {}

  /// The chains that end in a line. They may start in earlier ones.
  std::vector<OptChain> addLine(ArrayRef<Command> commands);

private:
  /// IR that comes from the file.
  struct Stream {
    OptChain chain;
    unsigned commands = 0;
    /// Its place among the line's chains, while it is there.
    std::optional<size_t> index;
  };

  std::optional<Stream> read(StringRef name,
                             const std::optional<Stream> &piped);
  std::optional<Stream> run(const Command &command,
                            const std::optional<Stream> &piped);
  std::optional<Stream> runOpt(const Command &command, ArrayRef<Word> words,
                               const std::optional<Stream> &piped);
  std::string whyNotJoin(const OptChain &before, const OptChain &next) const;

  std::string file;
  bool mayHaveChunks;
  /// What the commands have written to files so far.
  llvm::StringMap<std::optional<Stream>> written;
  std::vector<OptChain> chains;
};

} // namespace lens

#endif
