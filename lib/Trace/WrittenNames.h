// Carries the names in the user's file through the steps of a trace.

#ifndef LENS_TRACE_WRITTENNAMES_H
#define LENS_TRACE_WRITTENNAMES_H

#include "lib/Diff/ShownListing.h"
#include "lib/Trace/SourceMap.h"

namespace lens {

/// The values that one op defines, as names of a listing.
struct OpValues {
  SmallVector<Id, 1> results;
  /// Those of its header, such as a loop's variable.
  SmallVector<Id, 0> bindings;
  /// By label, for the labels that have any.
  SmallVector<SmallVector<Id, 2>, 0> arguments;
};

/// A name goes only to the value that had it, or to the same value of an op
/// that has been rebuilt. An edit may name more freely, since it claims
/// nothing. Refers to the file.
class WrittenNames {
public:
  WrittenNames() = default;
  WrittenNames(const TracedStep &input, const Listing &file);

  /// For the result of a step. No two values in one scope get the same name.
  ValueNames at(const SourceMap &sources, size_t step) const;

private:
  struct WrittenOp {
    Id op = noId;
    OpValues values;
  };

  /// For each of `named`, the op of the step's listing that is still it. That
  /// is the op itself, or else the last of those that were made from it, if
  /// only that one has its mnemonic.
  std::vector<std::pair<OpIndex, Id>> findSuccessors(const SourceMap &sources,
                                                     size_t step) const;

  const Listing *file = nullptr;
  /// The ops of the input that have a name which the printer would not give.
  DenseMap<OpIndex, WrittenOp> named;
  /// The definitions of those names.
  DenseSet<Id> ownNames;
};

/// What the file calls a value that `op` defines, and that is printed as
/// `name`. Empty unless `op` is still the file's, or is like it.
std::string writtenNameOf(const SourceMap &sources, const Listing &file,
                          OpAt op, StringRef name);

} // namespace lens

#endif
