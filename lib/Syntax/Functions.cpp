#include "lib/Syntax/Functions.h"
#include "lib/Support/Strings.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

static std::string qualifiedName(const Listing &listing, Id op) {
  std::string name = listing.symbolOf(op).str();
  for (Id outer = listing.ops[op].parent; outer != noId;
       outer = listing.ops[outer].parent)
    if (StringRef symbol = listing.symbolOf(outer); !symbol.empty())
      name = (symbol + "::" + name).str();
  return name;
}

std::vector<FunctionSummary> listFunctions(const Listing &listing) {
  std::vector<FunctionSummary> functions;
  auto add = [&](Id op, StringRef name) {
    if (size_t ops = listing.ops[op].nestedEnd - op - 1; ops > 0)
      functions.push_back({name.str(), op, ops});
  };
  for (Id op : llvm::seq<Id>(listing.ops.size()))
    if (listing.ops[op].kind != OpKind::Container &&
        listing.ops[op].symbol != noId)
      add(op, listing.symbolOf(op));
  if (functions.empty())
    for (Id op : listing.siblings(0, listing.ops.size()))
      add(op, listing.opName(op));

  llvm::StringMap<unsigned> namesakes;
  for (const FunctionSummary &function : functions)
    ++namesakes[function.name];
  llvm::StringMap<unsigned> seen;
  for (FunctionSummary &function : functions) {
    if (namesakes[function.name] > 1 && listing.ops[function.op].symbol != noId)
      function.name = qualifiedName(listing, function.op);
    if (unsigned number = ++seen[function.name]; number > 1)
      function.name += formatv(" ({0})", number);
  }
  return functions;
}

std::optional<FunctionSummary> functionNamed(const Listing &listing,
                                             StringRef name) {
  for (FunctionSummary &function : listFunctions(listing))
    if (function.name == name)
      return std::move(function);
  return std::nullopt;
}

Expected<Id> findFunction(const Listing &listing, StringRef name) {
  std::vector<FunctionSummary> functions = listFunctions(listing);
  if (functions.empty())
    return createStringError("there is no function with a body");
  std::string wanted = llvm::join(llvm::split(name.ltrim('@'), "::@"), "::");
  std::vector<std::string> names;
  for (const FunctionSummary &function : functions) {
    if (name.empty() || function.name == name || function.name == wanted ||
        qualifiedName(listing, function.op) == wanted)
      return function.op;
    names.push_back(function.name);
  }
  return createStringError("there is no function '" + name + "' with a body." +
                           suggestNearest(wanted, names));
}

std::string symbolsAround(const Listing &listing, Id op) {
  std::string path;
  for (; op != noId; op = listing.ops[op].parent)
    if (listing.ops[op].symbol != noId)
      path += "@" + listing.symbolOf(op).str();
  return path;
}

} // namespace lens
