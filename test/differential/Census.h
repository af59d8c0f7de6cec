// Finds out which accesses a pass has rewritten, by their lines.

#ifndef LENS_TEST_DIFFERENTIAL_CENSUS_H
#define LENS_TEST_DIFFERENTIAL_CENSUS_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/BuiltinOps.h"
#include <map>

namespace lens::differential {

enum class Goal {
  /// No access goes through a subview, an expand_shape or a collapse_shape.
  NoViews,
  /// No access or allocation has a rank above 1.
  Flat,
};

struct Share {
  /// Those that fell short of the goal before the pass.
  int64_t candidates = 0;
  /// Those that the pass brought nearer to it.
  int64_t rewritten = 0;
  /// Those that it brought all the way.
  int64_t finished = 0;

  Share &operator+=(const Share &other);
};

/// By the name of the op.
using Shares = std::map<std::string, Share>;

class Census {
public:
  Census(mlir::ModuleOp module, Goal goal);

  Shares compareWith(const Census &after) const;
  /// Describes an attribute that an access no longer has, if there is one.
  std::string findLostAttribute(const Census &after) const;

private:
  struct Access {
    std::string op;
    /// How many views, or memrefs of a higher rank, lie before the goal.
    unsigned distance = 0;
    SmallVector<StringRef, 1> attributes;
  };

  std::map<unsigned, Access> accessOnLine;
};

} // namespace lens::differential

#endif
