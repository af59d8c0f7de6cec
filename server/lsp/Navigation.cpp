// Requests that lead from one place in the text to others.

#include "lib/Navigation/FileLocations.h"
#include "lib/Navigation/References.h"
#include "lib/Navigation/Rename.h"
#include "server/lsp/Handlers.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LSP/Protocol.h"
#include "llvm/Support/Path.h"

using llvm::lsp::URIForFile;

namespace lens {

/// A relative path is tried in the workspace's folders, and then beside the
/// document. If it is in none, the first is only a guess.
static std::optional<std::string> uriOfFile(const Query &query, StringRef file,
                                            bool mayGuess) {
  namespace path = llvm::sys::path;

  auto document = llvm::expectedToOptional(URIForFile::fromURI(query.uri));
  SmallVector<llvm::SmallString<128>, 2> candidates;
  if (path::is_absolute(file)) {
    candidates.emplace_back(file);
  } else {
    for (const std::string &uri : query.session.client.folderUris)
      if (auto folder = llvm::expectedToOptional(URIForFile::fromURI(uri)))
        path::append(candidates.emplace_back(folder->file()), file);
    if (document)
      path::append(candidates.emplace_back(path::parent_path(document->file())),
                   file);
  }
  auto *chosen = llvm::find_if(candidates, [](StringRef candidate) {
    return llvm::sys::fs::is_regular_file(candidate);
  });
  if (chosen == candidates.end() && (mayGuess || path::is_absolute(file)))
    chosen = candidates.begin();
  if (chosen == candidates.end())
    return std::nullopt;
  path::remove_dots(*chosen, /*remove_dot_dot=*/true);
  auto uri = llvm::expectedToOptional(
      URIForFile::fromFile(*chosen, document ? document->scheme() : "file"));
  return uri ? std::optional(uri->uri().str()) : std::nullopt;
}

static void appendOrigins(const Query &query, Id op, Json &locations) {
  // A guess must not stand in the way of a jump to a definition.
  bool mayGuess = locations.empty();
  auto fromZero = [](unsigned number) {
    return std::clamp<unsigned>(number, 1, INT32_MAX) - 1;
  };
  for (const FileLocation &origin : findFileLocations(query.listing(), op)) {
    Json position = {{"line", fromZero(origin.line)},
                     {"character", fromZero(origin.column)}};
    if (std::optional<std::string> uri =
            uriOfFile(query, origin.file, mayGuess))
      locations.push_back(
          {{"uri", *uri}, {"range", {{"start", position}, {"end", position}}}});
  }
}

Expected<Json> onDefinition(const Query &query) {
  const Listing &listing = query.listing();
  Offset cursor = query.cursor();
  Json locations = Json::array();
  for (const CheckVariable &variable : checkVariablesAt(query))
    if (variable.definition == variable.range)
      locations.push_back(query.convert.location(variable.range));
  Id name = nameAtCursor(listing, cursor);
  if (name == noId) {
    if (Id op = opNamedAt(listing, cursor); op != noId)
      appendOrigins(query, op, locations);
  } else if (Id id = findDefinition(listing, name); id != noId) {
    const Name &definition = listing.names[id];
    locations.push_back(query.convert.location(definition.range));
    bool isResult =
        definition.kind == NameKind::Value && definition.op != noId &&
        definition.range.end < listing.ops[definition.op].name.begin;
    if (isResult || definition.kind == NameKind::Symbol)
      appendOrigins(query, definition.op, locations);
  }
  return locations;
}

Expected<Json> onReferences(const Query &query) {
  bool wantsDefinition =
      query.params.value("/context/includeDeclaration"_json_pointer, true);
  const Listing &listing = query.listing();
  Json locations = Json::array();
  for (const CheckVariable &variable : checkVariablesAt(query))
    if (wantsDefinition || variable.definition != variable.range)
      locations.push_back(query.convert.location(variable.range));
  for (Id name : findReferences(listing, query.cursor()))
    if (wantsDefinition || listing.names[name].definition != name)
      locations.push_back(query.convert.location(listing.names[name].range));
  return locations;
}

Expected<Json> onDocumentHighlight(const Query &query) {
  constexpr int read = 2;
  constexpr int write = 3;
  const Listing &listing = query.listing();
  // This is the nearest that the protocol comes to telling where the cursor is.
  // An editor with a panel reports its cursor itself.
  if (std::shared_ptr<Viewer> viewer = query.session.viewers.find(query.uri);
      viewer && !viewer->hasListener(&query.session))
    viewer->moveCursor(listing.text.lineOf(query.cursor()));
  Json highlights = Json::array();
  for (const CheckVariable &variable : checkVariablesAt(query))
    highlights.push_back(
        {{"range", query.convert.range(variable.range)},
         {"kind", variable.definition == variable.range ? write : read}});
  for (Id name : findReferences(listing, query.cursor()))
    highlights.push_back(
        {{"range", query.convert.range(listing.names[name].range)},
         {"kind", listing.names[name].isUse() ? read : write}});
  return highlights;
}

Expected<Json> onPrepareRename(const Query &query) {
  const Listing &listing = query.listing();
  auto offer = [&](Range range) {
    return Json{{"range", query.convert.range(range)},
                {"placeholder", listing.text[range].str()}};
  };
  for (const CheckVariable &variable : checkVariablesAt(query))
    if (variable.range.touches(query.cursor()))
      return offer(variable.range);
  Expected<Id> name = findRenamable(listing, query.cursor());
  if (!name)
    return name.takeError();
  return offer(listing.names[*name].range);
}

static Expected<std::vector<TextEdit>> renameAtCursor(const Query &query,
                                                      StringRef newName) {
  const Text &text = query.snapshot->text();
  if (!checkVariablesAt(query).empty())
    return renameVariable(text, query.snapshot->name, query.cursor(), newName);
  Expected<Id> name = findRenamable(query.listing(), query.cursor());
  if (!name)
    return name.takeError();
  return renameEverywhere(query.listing(), *name, newName);
}

Expected<Json> onRename(const Query &query) {
  std::string newName = query.params.at("newName");
  Expected<std::vector<TextEdit>> edits = renameAtCursor(query, newName);
  if (!edits)
    return edits.takeError();
  return query.workspaceEdit(*edits);
}

} // namespace lens
