// The text through which functions depend on one another without naming a
// symbol or an alias. All that treats a function by itself must look for it.

#ifndef LENS_SYNTAX_DEPENDENCIES_H
#define LENS_SYNTAX_DEPENDENCIES_H

#include "lib/Syntax/Text.h"

namespace lens {

enum class Dependency : uint8_t {
  /// Whether other functions are valid depends on this body.
  Verification,
  /// Whether a rewrite of this function is safe depends on its callers.
  Callers,
  /// The printer numbers this across the whole module.
  Numbering,
  /// An `MLIRContext` remembers this, which affects all that it parses later.
  Context,
};

/// `llvm.blockaddress` is verified against these ops in another function.
constexpr StringLiteral blockTagOp = "llvm.blocktag";

bool hasDependency(StringRef text, Dependency kind);

/// Two different spellings of one named struct or `distinct` attribute. Only a
/// parser that sees both can tell whether they agree.
struct Redefinition {
  Offset first;
  Offset later;
};

std::vector<Redefinition> findRedefinitions(const Text &text, Range chunk);

} // namespace lens

#endif
