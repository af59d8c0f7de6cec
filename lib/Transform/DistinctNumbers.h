// A printer numbers `distinct[N]` attributes as it meets them. Text that is
// merged into the user's must have the user's numbers.

#ifndef LENS_TRANSFORM_DISTINCTNUMBERS_H
#define LENS_TRANSFORM_DISTINCTNUMBERS_H

#include "lib/Syntax/Text.h"
#include "mlir/IR/AsmState.h"

namespace mlir {
class AsmParserState;
} // namespace mlir

namespace lens {

class DistinctNumbers {
public:
  /// Aliases to put after `text`, by which the parser tells which attribute
  /// has which number.
  static std::string probesFor(const Text &text);
  static bool isProbe(StringRef alias);

  DistinctNumbers() = default;
  /// New attributes get numbers that `written` does not have.
  DistinctNumbers(const Text &written, const mlir::AsmParserState &probed);

  /// What `print` writes with a `state` that is unused so far, renumbered.
  std::string print(mlir::AsmState &state,
                    function_ref<void(raw_ostream &)> print) const;

private:
  std::vector<std::pair<mlir::Attribute, uint64_t>> known;
  uint64_t firstFree = 0;
};

} // namespace lens

#endif
