#ifndef LENS_ASSIST_NEXTTOKENS_H
#define LENS_ASSIST_NEXTTOKENS_H

#include "lib/Support/LLVM.h"

namespace lens {

/// What may come next in some text. Several things may.
struct NextTokens {
  /// The name of each, and a description of its definition and type.
  using Values = std::vector<std::pair<std::string, std::string>>;

  std::vector<std::string> keywords;
  std::vector<std::string> optionalKeywords;
  Values values;
  /// The dialect whose ops may follow without a prefix, if any.
  std::string dialectOfOps;
  bool op = false;
  bool block = false;
  bool type = false;
  bool attribute = false;
};

} // namespace lens

#endif
