#include "lib/Trace/FrontEndMap.h"
#include "lib/Support/Strings.h"
#include <numeric>

namespace lens {

static bool hasLocations(const Text &text) {
  StringRef all = text.str();
  for (size_t at = 0; (at = findFast(all, "loc(", at + 1)) != StringRef::npos;)
    if (llvm::isSpace(all[at - 1]))
      return true;
  return false;
}

/// Reads the location of each op of a listing once, and each alias once.
class FrontEndMap::Reader {
public:
  Reader(FrontEndMap &map, const Listing &listing)
      : map(map), listing(listing) {}

  /// An index into the map's lists.
  Id listOf(Id op) {
    if (op == noId)
      return 0;
    auto [known, isNew] = byOp.try_emplace(op);
    if (!isNew)
      return known->second;
    Id alias = aliasOf(op);
    if (alias == noId)
      return known->second = read(op);
    auto [shared, isFirst] = byAlias.try_emplace(alias);
    if (isFirst)
      shared->second = read(op);
    return known->second = shared->second;
  }

private:
  /// The definition of the alias that is all of the op's location, or `noId`.
  Id aliasOf(Id op) const {
    Range range = listing.ops[op].range;
    StringRef last = listing.text[range].rsplit(' ').second;
    Id use = last.starts_with("loc(#") ? listing.nameAt(range.end - 2) : noId;
    return use == noId ? noId : listing.names[use].definition;
  }

  Id read(Id op) {
    std::vector<FileLocation> locations = findFileLocations(listing, op);
    if (locations.empty())
      return 0;
    map.lists.push_back(std::move(locations));
    return map.lists.size() - 1;
  }

  FrontEndMap &map;
  const Listing &listing;
  DenseMap<Id, Id> byOp;
  DenseMap<Id, Id> byAlias;
};

FrontEndMap::FrontEndMap(const SourceMap &sources, const Listing &file,
                         size_t step) {
  const StepIR &own = *sources.trace.steps[step].ir;
  bool isFileRead = !sources.lacksSourceText() && hasLocations(file.text);
  if (!isFileRead && !hasLocations(own.text()) &&
      !hasLocations(sources.trace.input().ir->text()))
    return;

  listOfOp.resize(own.ops().size());
  // For each op that has no place yet, its ancestor at the step in hand.
  std::vector<OpIndex> ancestors(listOfOp.size());
  std::iota(ancestors.begin(), ancestors.end(), 0);
  auto readAncestors = [&](const Listing &listing, function_ref<Id(Id)> opOf) {
    Reader reader(*this, listing);
    for (auto [list, ancestor] : llvm::zip_equal(listOfOp, ancestors))
      if (ancestor != noId)
        list = reader.listOf(opOf(ancestor));
  };
  for (size_t earlier : llvm::reverse(llvm::seq(step + 1))) {
    ArrayRef<OpLink> links = sources.links()[earlier]->ops;
    if (links.empty())
      continue;
    if (const StepIR &ir = *sources.trace.steps[earlier].ir;
        hasLocations(ir.text()))
      readAncestors(ir.listing(),
                    [&](Id op) { return ir.listing().owner[links[op].line]; });
    for (auto [list, ancestor] : llvm::zip_equal(listOfOp, ancestors))
      ancestor = list == 0 && ancestor != noId ? links[ancestor].source : noId;
    if (llvm::all_of(ancestors, [](Id ancestor) { return ancestor == noId; }))
      return;
  }
  // The sources of the input's ops are offsets in the file.
  if (isFileRead)
    readAncestors(file, [&](Offset offset) { return file.opAt(offset); });
}

std::vector<OpIndex> FrontEndMap::opsOn(StringRef file, unsigned line) const {
  std::vector<OpIndex> ops;
  for (auto [op, list] : llvm::enumerate(listOfOp))
    if (llvm::any_of(lists[list], [&](const FileLocation &location) {
          return location.line == line && location.file == file;
        }))
      ops.push_back(op);
  return ops;
}

std::map<std::string, FrontEndMap::LineCounts> FrontEndMap::countOps() const {
  std::vector<size_t> uses(lists.size());
  for (Id list : listOfOp)
    ++uses[list];
  std::map<std::string, LineCounts> counts;
  for (auto [list, ops] : llvm::zip_equal(lists, uses)) {
    DenseSet<std::pair<StringRef, uint64_t>> seen;
    for (const FileLocation &location : list)
      if (seen.insert({location.file, location.line}).second)
        counts[location.file][location.line] += ops;
  }
  return counts;
}

} // namespace lens
