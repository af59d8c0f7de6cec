#ifndef LENS_PASSES_WARPDISTRIBUTE_CALLSITES_H
#define LENS_PASSES_WARPDISTRIBUTE_CALLSITES_H

#include "lib/Support/LLVM.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include <map>

namespace lens::warp {

struct Callers {
  SmallVector<mlir::CallOpInterface, 1> calls;
  /// The function's module may hold further calls.
  bool areSomeHidden = false;
  /// The function is private, and these are all of its calls.
  bool areAllKnown = false;
};

/// The calls of the functions under a root.
class CallSites {
public:
  explicit CallSites(mlir::Operation *root) : root(root) {}

  /// A kernel has none.
  const Callers &callersOf(mlir::Operation *body);

private:
  void collect();

  mlir::Operation *root;
  bool isCollected = false;
  std::map<mlir::Operation *, Callers> callers;
};

} // namespace lens::warp

#endif
