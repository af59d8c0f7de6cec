#include "lib/Graph/Graph.h"
#include "lib/Graph/ControlFlow.h"
#include "lib/Graph/Dataflow.h"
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

static Expected<Id> findFunction(const Listing &listing, StringRef name) {
  std::vector<FunctionSummary> functions = listFunctions(listing);
  if (functions.empty())
    return createStringError("there is no function with a body to draw");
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

Expected<GraphPage> buildGraph(const Listing &listing,
                               const GraphRequest &request) {
  Expected<Id> function = findFunction(listing, request.function);
  if (!function)
    return function.takeError();

  // The things that are paged are ops or blocks, which both have running ids.
  const OpSyntax &syntax = listing.ops[*function];
  llvm::iota_range<Id> all = request.controlFlow
                                 ? blocksIn(listing, *function)
                                 : llvm::seq(*function + 1, syntax.nestedEnd);
  size_t largestPage = request.controlFlow ? 120 : 250;
  auto pages = static_cast<unsigned>(llvm::divideCeil(all.size(), largestPage));
  if (request.page < 1 || request.page > pages)
    return createStringError(formatv("there is no page {0}: the graph has {1}",
                                     request.page, countOf(pages, "page")));
  size_t pageSize = llvm::divideCeil(all.size(), pages);
  size_t first = (request.page - 1) * pageSize;
  size_t end = std::min(first + pageSize, all.size());
  auto shown = llvm::seq<Id>(*all.begin() + first, *all.begin() + end);

  GraphPage page;
  page.pages = pages;
  page.dot = request.controlFlow ? drawControlFlow(listing, shown)
                                 : drawDataflow(listing, *function, shown);
  if (pages > 1)
    page.hidden = formatv("Showing {0} {1:N} to {2:N} of {3:N}.",
                          request.controlFlow ? "blocks" : "ops", first + 1,
                          end, all.size());
  return page;
}

} // namespace lens
