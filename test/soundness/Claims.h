// What the analysis says, in a form that can be checked during a run.

#ifndef LENS_TEST_SOUNDNESS_CLAIMS_H
#define LENS_TEST_SOUNDNESS_CLAIMS_H

#include "lib/Assist/Facts.h"
#include "lib/Document/ParsedSlice.h"
#include "test/soundness/Sum.h"
#include "llvm/ADT/MapVector.h"

namespace lens::soundness {

constexpr StringLiteral claimForms[] = {"min", "max", "stride", "equals",
                                        "relation"};
constexpr StringLiteral subjectKinds[] = {"value", "size", "use"};

/// Compares a subject with a sum.
struct Claim {
  /// One of `claimForms`.
  StringRef form;
  std::string text;
  /// Is given the subject less the sum.
  std::function<bool(const DynamicAPInt &)> accepts;
  Sum sum;
};

/// A quantity at one place in the function.
struct Subject {
  /// One of `subjectKinds`.
  StringRef kind;
  std::string name;
  Quantity quantity;
  Bound bound;
  std::vector<Claim> claims;
};

struct Claims {
  std::vector<Subject> subjects;
  /// The positions of the subjects to check just before each op runs. For a
  /// value that is the op after its definition, when its siblings are set too.
  DenseMap<mlir::Operation *, SmallVector<unsigned>> subjectsAt;
  llvm::MapVector<mlir::Operation *, AccessFacts> accesses;

  /// Fails if a fact cannot be read, or names what is not there.
  static Expected<Claims> from(const Facts &facts, const ParsedSlice &slice,
                               const Text &text);
};

} // namespace lens::soundness

#endif
