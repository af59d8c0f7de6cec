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

/// Which values of an op are the same as in an earlier version of it.
struct KeptValues {
  bool results = true;
  /// So many of the first.
  size_t bindings = ~size_t{0};
  bool arguments = true;
};

/// A name goes only to the value that had it, or to the same value of an op
/// that has been rebuilt. An edit may name more freely, since it claims
/// nothing. Refers to the file. Safe on any thread.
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

  /// The op of some step that is still one of `named`, and which of its values
  /// are still the written ones.
  struct Successor {
    OpIndex input = noId;
    OpIndex op = noId;
    KeptValues kept;
  };
  using Successors = std::shared_ptr<const std::vector<Successor>>;

  Successors successorsAt(const SourceMap &sources, size_t step) const;
  /// Takes each op through a step. It lives on as itself, or else as the last
  /// of those that are made from it, if only that one has its mnemonic.
  static Successors advance(const SourceMap &sources, size_t step,
                            const Successors &before);

  const Listing *file = nullptr;
  /// The ops of the input that have a name which the printer would not give.
  DenseMap<OpIndex, WrittenOp> named;
  /// The definitions of those names.
  DenseSet<Id> ownNames;
  mutable std::mutex mutex;
  /// By step, as far as they have been asked for.
  mutable std::vector<Successors> successors;
};

/// What the file calls a value that `op` defines, and that is printed as
/// `name`. Empty unless `op` is still the file's, or is like it.
std::string writtenNameOf(const SourceMap &sources, const Listing &file,
                          OpAt op, StringRef name);

} // namespace lens

#endif
