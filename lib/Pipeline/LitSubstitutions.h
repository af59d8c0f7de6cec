// What lit fills in where a RUN line has a `%`.

#ifndef LENS_PIPELINE_LITSUBSTITUTIONS_H
#define LENS_PIPELINE_LITSUBSTITUTIONS_H

#include "lib/Pipeline/Shell.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

class LitSubstitutions {
public:
  /// `path` is absolute, or empty if the file has none.
  LitSubstitutions(StringRef path, bool hasFeatures)
      : path(path), hasFeatures(hasFeatures) {}

  /// What `%s` stands for.
  StringRef file() const { return path.empty() ? StringRef("%s") : path; }

  /// For an expression of lit's features.
  bool holds(StringRef condition) const;

  /// Takes the `%{name} = value` of a `DEFINE:` or `REDEFINE:`.
  void define(StringRef definition);
  /// Fills in definitions, and takes a branch of each `%if`.
  Expected<std::string> expand(StringRef line,
                               std::vector<std::string> &notes) const;
  /// lit does this before it splits words, and so trips over a space in a path.
  void fillInPaths(Command &command) const;

private:
  std::string fillInDefinitions(StringRef text, unsigned &budget) const;
  void fillInPaths(Word &word, bool holdsPassOptions) const;

  std::string path;
  bool hasFeatures;
  llvm::StringMap<std::string> definitions;
};

/// For `%(line)`, `%(line+1)` and `%(line-1)`.
std::string fillInLineNumbers(StringRef text, unsigned line);

} // namespace lens

#endif
