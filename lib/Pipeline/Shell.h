// Reads a command line as lit's shell does. Nothing is ever run.

#ifndef LENS_PIPELINE_SHELL_H
#define LENS_PIPELINE_SHELL_H

#include "lib/Syntax/Text.h"

namespace lens {

struct Word {
  /// Without the shell's quoting.
  std::string text;
  /// With it.
  std::string spelling;
  Range range;
  /// The first substitution of lit's in it that we cannot fill in.
  std::string unknownSubstitution;
};

/// Where a command's output or errors go.
struct Sink {
  enum class Kind : uint8_t { Output, Errors, File };

  Kind kind = Kind::Output;
  std::string file;
  bool appends = false;

  bool operator==(const Sink &) const = default;
};

struct Command {
  /// What stands before it: `;` or nothing, `|`, `&&` or `||`.
  enum class Link : uint8_t { Sequence, Pipe, And, Or };

  Link link = Link::Sequence;
  /// The program and its arguments, without `not` and `env`. Never empty.
  std::vector<Word> words;
  /// As in `NAME=value`.
  std::vector<std::string> variables;
  unsigned negations = 0;
  /// `not --crash`.
  bool expectsCrash = false;
  /// The file after `<`.
  std::string input;
  Sink output{Sink::Kind::Output};
  Sink errors{Sink::Kind::Errors};

  /// Without a folder, or the `%` of a substitution.
  StringRef program() const;
  ArrayRef<Word> arguments() const { return ArrayRef(words).drop_front(); }
};

/// Fails with a `PipelineError`.
Expected<std::vector<Command>> parseShell(StringRef line);

std::string quoteForShell(StringRef word);

} // namespace lens

#endif
