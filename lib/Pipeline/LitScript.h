// Reads the RUN lines of a test as lit does.

#ifndef LENS_PIPELINE_LITSCRIPT_H
#define LENS_PIPELINE_LITSCRIPT_H

#include "lib/Pipeline/Shell.h"

namespace lens {

/// One of lit's keywords in a comment, such as `RUN:`, and what follows it.
struct Directive {
  /// Without its colon or full stop.
  StringRef name;
  StringRef argument;

  bool holdsCommand() const {
    return name == "RUN" || name.ends_with("DEFINE");
  }
};
std::optional<Directive> directiveOn(const Text &file, unsigned line);

struct ScriptLine {
  /// Its first line, if it is continued.
  Range range;
  /// With definitions and conditions filled in.
  std::string text;
  /// With paths filled in too. `%t` stays, as the name of a file.
  std::vector<Command> commands;
  /// Why it cannot be read.
  std::string problem;
  /// Which branch of each `%if` is taken.
  std::vector<std::string> notes;
};

struct LitScript {
  /// What `%s` stands for.
  std::string file;
  std::vector<ScriptLine> lines;
  /// The first `REQUIRES:`, `UNSUPPORTED:` or `XFAIL:` that leaves it open
  /// whether the test should pass here.
  std::string condition;
};

/// `path` is empty for a file that has none. Either all of lit's features are
/// on, or none.
LitScript readLitScript(const Text &file, StringRef path,
                        bool hasFeatures = false);

} // namespace lens

#endif
