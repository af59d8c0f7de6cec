// Turns printed IR into FileCheck's patterns.

#ifndef LENS_CHECKS_CHECKPATTERNS_H
#define LENS_CHECKS_CHECKPATTERNS_H

#include "lib/Syntax/Listing.h"
#include "llvm/ADT/StringSet.h"

namespace lens {

/// A function of a pipeline's output, and the file that it was made from.
struct PrintedFunction {
  const Listing &output;
  Id op = noId;
  const Listing &file;
  /// For the function and each op in it, the file's op that it stems from, or
  /// `noId`.
  std::vector<Id> sources;
};

/// The variable that each name's definition is captured in.
using Captures = DenseMap<Id, std::string>;

/// `name` as a variable that is not yet `taken`.
std::string takeVariable(StringRef name, llvm::StringSet<> &taken);

/// A value is named after the user's, or else after its op.
Captures nameValues(const PrintedFunction &function, llvm::StringSet<> &taken);

/// Spells one part of the output after another. A name's first occurrence
/// defines its variable. An alias without a variable matches any.
class PatternSpeller {
public:
  explicit PatternSpeller(const Listing &output, Captures captures = Captures(),
                          DenseSet<Id> defined = DenseSet<Id>())
      : output(output), captures(std::move(captures)),
        defined(std::move(defined)) {}

  std::string spell(Range range, StringRef regex = ".*");

private:
  const Listing &output;
  Captures captures;
  DenseSet<Id> defined;
};

} // namespace lens

#endif
