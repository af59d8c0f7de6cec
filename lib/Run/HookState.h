// What the hooks share.
//
// libMLIR calls its own exported functions through the dynamic linker, which
// prefers a definition in the program. Each hook is such a definition: it tells
// the observers, and calls the library's. This depends on ELF.

#ifndef LENS_RUN_HOOKSTATE_H
#define LENS_RUN_HOOKSTATE_H

#include "lib/Run/Hooks.h"
#include <dlfcn.h>

/// Calls the library's function of that mangled name. A method takes `this`
/// first, and a reference is given as a pointer.
#define CALL_LIBRARY(Result, symbol, ...)                                      \
  []<typename... Arguments>(Arguments... arguments) {                          \
    static auto *function =                                                    \
        reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, symbol));  \
    return function(arguments...);                                             \
  }(__VA_ARGS__)

namespace lens {

/// Those of one thread, and where that thread is.
struct Observers {
  template <typename Method, typename... Arguments>
  void tell(Method method, Arguments &&...arguments) const {
    for (RewriteObserver *each = latest; each; each = each->earlier)
      (each->*method)(arguments...);
  }
  void pause(mlir::Operation *next = nullptr) {
    isHoisting = false;
    if (rewrites == 0)
      tell(&RewriteObserver::onPause, next);
  }
  bool isSkipping() const { return skips && rewrites == 0; }

  RewriteObserver *latest = nullptr;
  /// The one whose own code is running, and none of its patterns or folds.
  std::optional<Driver> driver;
  /// The patterns and folds that are at work.
  unsigned rewrites = 0;
  /// The op that the last fold has given replacements for, while it exists.
  mlir::Operation *folded = nullptr;
  /// The greedy driver has looked at a constant since the last pause.
  bool isHoisting = false;
  bool skips = false;
};

constinit inline thread_local Observers observers;

/// Each file of hooks defines one. The linker would otherwise leave the file in
/// its archive, since nothing of ours calls a hook.
extern const char driverHooksAnchor;
extern const char transformHookAnchor;

} // namespace lens

#endif
