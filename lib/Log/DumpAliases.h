// The printer numbers aliases anew in each dump, and uses none in the dump of a
// single function. This gives each value one name through a whole compilation.

#ifndef LENS_LOG_DUMPALIASES_H
#define LENS_LOG_DUMPALIASES_H

#include "lib/Log/DistinctRenumbering.h"
#include "lib/Syntax/Listing.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

class DumpAliases {
public:
  /// `hasLocalScope` says whether some dumps spell their aliases out. Locations
  /// are then spelled out in all of them.
  explicit DumpAliases(bool hasLocalScope) : hasLocalScope(hasLocalScope) {}

  /// Names the values that a dump defines. A value keeps the first name that it
  /// is printed with, unless another has taken that.
  void learn(StringRef dump);
  /// The dump without its definitions, and with our names in place of its own
  /// aliases and of the values that it spells out.
  std::string normalize(std::string dump) const;
  /// Adds the definitions that normalized text needs.
  std::string define(std::string ir) const;

private:
  struct Alias {
    std::string name;
    std::string value;
    /// Most locations are defined after the ops.
    bool precedesOps = false;
  };
  /// What to write for each alias of one dump.
  using Spellings = llvm::StringMap<std::string>;

  struct Definition {
    StringRef name;
    /// With our names, and the dump's own numbers of `distinct` attributes.
    std::string value;
    /// Equal for one value in all dumps. It has no such numbers, so values that
    /// differ only in those are told apart by their order.
    std::string key;
    bool precedesOps = false;
  };

  Spellings readDefinitions(StringRef dump,
                            function_ref<Id(const Definition &)> idOf) const;
  void addSpelling(StringRef value, Id id);
  std::string unusedName(StringRef printed);
  void appendAbbreviated(StringRef line, std::string &result) const;

  const bool hasLocalScope;
  bool hasDefinitions = false;
  /// Each uses only those before it.
  std::vector<Alias> aliases;
  llvm::StringMap<Id> byName;
  llvm::StringMap<Id> byKey;
  /// By how a value may be spelled out: whole, or as the `<...>` that is all
  /// that is printed where its kind is implied. This is `noId` if several
  /// values are spelled so.
  llvm::StringMap<Id> bySpelling;
  /// Those in the values of `aliases`.
  std::set<uint64_t> distinctNumbers;
  /// By a name without its number, the last number that was tried for it.
  llvm::StringMap<unsigned> lastNumbers;
};

} // namespace lens

#endif
