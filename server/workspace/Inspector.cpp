#include "server/workspace/Inspector.h"
#include "lib/Assist/Structure.h"

namespace lens {

Inspection Inspector::inspect(const SnapshotPtr &snapshot, Id op,
                              Deadline deadline, const std::stop_token &stop) {
  const Listing &listing = snapshot->listing();
  const OpSyntax &syntax = listing.ops[op];
  const Unit &unit = snapshot->units().at(syntax.range.begin);
  // The key of the unit outside of functions does not cover the functions. So
  // an offset in that unit means the same only within one version.
  uint64_t key = unit.function == noId
                     ? llvm::hash_combine(unit.key, op, syntax.range.begin,
                                          snapshot->version)
                     : llvm::hash_combine(unit.key, op - unit.function);

  auto work = [this, snapshot, unit, op](auto publish,
                                         const std::stop_token &stopWork) {
    const Listing &listing = snapshot->listing();
    const OpSyntax &syntax = listing.ops[op];
    bool isAlias = syntax.kind == OpKind::Declaration;
    Slice slice = isAlias
                      ? sliceOfAlias(listing, op)
                      : snapshot->units().slice(unit, Units::Symbols::Omitted);
    InspectJob job{slice.fromSource(placeOfOp(listing, op).begin)};
    // Text that crashes the parser has its diagnostic already.
    llvm::consumeError(workers.run(job, slice.text, stopWork,
                                   [&](Inspection found, const std::string &) {
                                     publish(std::move(found));
                                   }));
  };
  return *answers.get(key, work, deadline, stop);
}

} // namespace lens
