// A printed module, as members that can be swapped one by one.

#ifndef LENS_TRACE_MODULELAYOUT_H
#define LENS_TRACE_MODULELAYOUT_H

#include "lib/Diff/Provenance.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

/// A use of `#map3` or `#set`. The printer numbers these across the module, so
/// a member's text is its own but for them.
struct AliasUse {
  Range range;
  /// Among the layout's `aliasValues`.
  Id value = 0;
};

struct ModuleLayout {
  /// An op at the top of the module.
  struct Member {
    std::string symbol;
    /// Whole lines.
    Range range;
    unsigned lineCount = 0;
    OpIndex firstOp = 0;
    OpIndex endOp = 0;
    Id firstAliasUse = 0;
    Id endAliasUse = 0;
    /// As a listing counts them.
    size_t opCount = 0;
    /// Hashes of its text, and of the part that another member's pass may read.
    uint64_t text = 0;
    uint64_t interface = 0;
    /// Hashes of the symbols that it names.
    SmallVector<uint64_t, 2> references;
  };

  /// The module's own text around its members, without the aliases.
  std::string head;
  std::string tail;
  std::vector<Member> members;
  std::vector<AliasUse> aliasUses;
  std::vector<std::string> aliasValues;

  /// Whether the two differ only inside their members.
  bool hasSameFrame(const ModuleLayout &other) const;
};

/// Gives nothing if the text of a member depends on the others in any other
/// way, as with resources, other kinds of alias, or the generic form.
std::optional<ModuleLayout> layOutModule(const Listing &listing,
                                         ArrayRef<OpLink> ops);

/// Names aliases as the printer does: by kind, in the order of their first use.
class AliasTable {
public:
  /// Adds a value, as in `affine_map<...>`, if it is new.
  Id idOf(StringRef value);
  const std::string &nameOf(Id id) const { return names[id]; }
  std::string definitions() const;

  std::vector<std::string> values;

private:
  llvm::StringMap<Id> ids;
  std::vector<std::string> names;
  size_t maps = 0;
  size_t sets = 0;
};

} // namespace lens

#endif
