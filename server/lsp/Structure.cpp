// Requests about the shape of a document.

#include "lib/Navigation/Coloring.h"
#include "lib/Navigation/Folding.h"
#include "lib/Navigation/Outline.h"
#include "lib/Navigation/Selection.h"
#include "server/lsp/Handlers.h"

namespace lens {

static int symbolKindOf(const OutlineEntry &entry) {
  // The protocol's Function, Class and Namespace.
  constexpr std::array kinds = {12, 5, 3};
  return kinds[llvm::to_underlying(entry.kind)];
}

static Json nestedSymbols(const Converter &convert,
                          ArrayRef<OutlineEntry> entries) {
  Json symbols = Json::array();
  for (const OutlineEntry &entry : entries) {
    Json symbol = {{"name", entry.name},
                   {"kind", symbolKindOf(entry)},
                   {"selectionRange", convert.range(entry.focus)},
                   {"range", convert.range(entry.range)}};
    if (!entry.children.empty())
      symbol["children"] = nestedSymbols(convert, entry.children);
    symbols.push_back(std::move(symbol));
  }
  return symbols;
}

static void appendFlatSymbols(const Converter &convert,
                              ArrayRef<OutlineEntry> entries,
                              const std::string &container, Json &symbols) {
  for (const OutlineEntry &entry : entries) {
    symbols.push_back({{"name", entry.name},
                       {"kind", symbolKindOf(entry)},
                       {"location", convert.location(entry.range)},
                       {"containerName", container}});
    appendFlatSymbols(convert, entry.children, entry.name, symbols);
  }
}

Expected<Json> onDocumentSymbol(const Query &query) {
  std::vector<OutlineEntry> outline = buildOutline(query.listing());
  if (query.session.client.has(
          "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"))
    return nestedSymbols(query.convert, outline);
  Json symbols = Json::array();
  appendFlatSymbols(query.convert, outline, "", symbols);
  return symbols;
}

Expected<Json> onFoldingRange(const Query &query) {
  Json ranges = Json::array();
  for (const Fold &fold : findFolds(query.listing())) {
    ranges.push_back(
        {{"startLine", fold.firstLine}, {"endLine", fold.lastLine}});
    if (fold.isComment)
      ranges.back()["kind"] = "comment";
  }
  return ranges;
}

static Json selectionChain(const Converter &convert,
                           ArrayRef<Range> selections) {
  // All ends and then all starts, so as to sweep a huge line only twice.
  std::vector<Json> ends;
  for (Range range : selections)
    ends.push_back(convert.position(range.end));
  Json chain;
  for (auto [range, end] :
       llvm::zip_equal(llvm::reverse(selections), llvm::reverse(ends))) {
    Json inner = {
        {"range", {{"start", convert.position(range.begin)}, {"end", end}}}};
    if (!chain.is_null())
      inner["parent"] = std::move(chain);
    chain = std::move(inner);
  }
  return chain;
}

Expected<Json> onSelectionRange(const Query &query) {
  Json chains = Json::array();
  for (const Json &position : query.params.at("positions")) {
    if (query.stop.stop_requested())
      return llvm::make_error<Cancelled>();
    chains.push_back(selectionChain(
        query.convert,
        findSelections(query.listing(), query.convert.offsetOf(position))));
  }
  return chains;
}

Json semanticTokensLegend() {
  // In the order of `TokenClass`.
  return {{"tokenTypes",
           {"function", "variable", "parameter", "namespace", "class", "type",
            "macro", "property", "keyword", "string", "number", "comment"}},
          {"tokenModifiers", Json::array({"definition"})}};
}

static Json semanticTokens(const Query &query, Range range) {
  Json::array_t data;
  Converter::Position previous;
  classifyTokens(query.listing(), range, [&](const ClassifiedToken &token) {
    Converter::Position start = query.convert.locate(token.range.begin);
    Converter::Position end = query.convert.locate(token.range.end);
    if (start.line != previous.line)
      previous.character = 0;
    for (unsigned number :
         {start.line - previous.line, start.character - previous.character,
          end.character - start.character, static_cast<unsigned>(token.kind),
          static_cast<unsigned>(token.isDefinition)})
      data.emplace_back(number);
    previous = start;
  });
  Json tokens;
  tokens["data"] = std::move(data);
  return tokens;
}

Expected<Json> onSemanticTokens(const Query &query) {
  return semanticTokens(query, {0, query.snapshot->text().size()});
}

Expected<Json> onSemanticTokensInRange(const Query &query) {
  return semanticTokens(query, query.selection());
}

} // namespace lens
