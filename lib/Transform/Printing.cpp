#include "lib/Transform/Printing.h"
#include "lib/Diff/InferredLinks.h"
#include "lib/Edit/Locations.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace lens {

static void dropParserLocations(Operation *op) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FileLineColLoc location) -> Attribute {
    if (location.getFilename() == bufferName)
      return UnknownLoc::get(op->getContext());
    return location;
  });
  replacer.recursivelyReplaceElementsIn(op, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/true);
}

/// A bare `vector.print` would take the next line's result for its operand.
static std::string completeBarePrints(StringRef text) {
  return llvm::join(llvm::split(text, " vector.print\n"),
                    " vector.print punctuation <newline>\n");
}

std::string printOp(Operation *op, PrintStyle style,
                    AsmState::LocationMap *places) {
  OwningOpRef<Operation *> copy;
  IRMapping mapping;
  if (style.withLocations) {
    copy = op->clone(mapping);
    dropParserLocations(*copy);
  }
  Operation *shown = copy ? *copy : op;
  AsmState::LocationMap placesInCopy;
  AsmState state(shown,
                 OpPrintingFlags()
                     .enableDebugInfo(style.withLocations)
                     .printGenericOpForm(style.isGeneric)
                     .useLocalScope()
                     .assumeVerified(),
                 copy && places ? &placesInCopy : places);
  std::string text =
      (style.numbers ? *style.numbers : DistinctNumbers())
          .print(state, [&](raw_ostream &os) { shown->print(os, state); });
  if (!copy)
    return completeBarePrints(text);
  for (auto [own, copied] : mapping.getOperationMap())
    if (auto found = placesInCopy.find(copied); found != placesInCopy.end())
      (*places)[own] = found->second;
  return completeBarePrints(withoutUnknownLocations(Text(std::move(text))));
}

PrintedModule::PrintedModule(ModuleOp module, PrintStyle style) {
  AsmState::LocationMap places;
  listing = std::make_shared<KeyedListing>(printOp(module, style, &places));
  // The printer miscounts lines where an op breaks one by itself, so only the
  // order is of use.
  std::vector<std::pair<Operation *, std::pair<unsigned, unsigned>>> ops(
      places.begin(), places.end());
  llvm::sort(ops, llvm::less_second());
  auto names = llvm::map_to_vector(ops, [](const auto &entry) {
    return entry.first->getName().getStringRef();
  });
  locations.resize(listing->ops.size());
  for (Match match : matchByName(names, opNamesOf(*listing)))
    locations[match.after] = ops[match.before].first->getLoc();
}

/// An op with a fused location belongs to the last of the fused ops.
static Id findOwner(LocationAttr location,
                    const DenseMap<Attribute, Id> &owners) {
  if (!location || owners.contains(location))
    return owners.lookup_or(location, noId);
  if (auto call = dyn_cast<CallSiteLoc>(location))
    return findOwner(call.getCaller(), owners);
  Id last = noId;
  if (auto fused = dyn_cast<FusedLoc>(location))
    for (Location part : fused.getLocations())
      if (Id owner = findOwner(part, owners); owner != noId)
        last = last == noId ? owner : std::max(last, owner);
  return last;
}

std::vector<Id> PrintedModule::sourcesIn(const PrintedModule &input) const {
  // A location that the user gave to several ops identifies none of them.
  DenseMap<Attribute, Id> owners;
  for (auto [op, location] : llvm::enumerate(input.locations))
    if (location && !isa<UnknownLoc>(location))
      if (auto [entry, isFirst] = owners.try_emplace(location, op); !isFirst)
        entry->second = noId;

  std::vector<Id> sources;
  for (LocationAttr location : locations)
    sources.push_back(findOwner(location, owners));
  return sources;
}

Aliases collectAliases(const AsmParserState &state,
                       const DistinctNumbers &numbers,
                       function_ref<Offset(llvm::SMLoc)> offsetOf) {
  Aliases aliases;
  auto add = [&](StringRef sigil, const auto &alias) {
    if (!alias.value || DistinctNumbers::isProbe(alias.name))
      return;
    AsmState printer(alias.value.getContext());
    std::string value = numbers.print(
        printer, [&](raw_ostream &os) { alias.value.print(os, printer); });
    aliases.add((sigil + alias.name).str(), value,
                offsetOf(alias.definition.loc.End));
  };
  for (const auto &alias : state.getAttributeAliasDefs())
    add("#", alias);
  for (const auto &alias : state.getTypeAliasDefs())
    add("!", alias);
  return aliases;
}

std::string printResourceSection(ModuleOp module,
                                 const llvm::StringSet<> &names) {
  std::string whole;
  llvm::raw_string_ostream os(whole);
  module.print(os, OpPrintingFlags().assumeVerified());
  SmallVector<StringRef> entries;
  for (StringRef line :
       llvm::split(StringRef(whole).rsplit("{-#").second, '\n'))
    if (names.contains(line.split(": \"").first.ltrim()))
      entries.push_back(line.rtrim(','));
  if (entries.empty())
    return "";
  return "{-#\n  dialect_resources: {\n    builtin: {\n" +
         llvm::join(entries, ",\n") + "\n    }\n  }\n#-}\n";
}

} // namespace lens
