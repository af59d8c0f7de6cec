#include "server/lsp/Documents.h"
#include "server/lsp/Convert.h"

namespace lens {

void Documents::open(const Json &params) {
  const Json &item = params.at("textDocument");
  update(item.at("uri"),
         std::make_shared<Text>(item.at("text").get<std::string>()),
         item.value("version", int64_t{0}));
}

/// Each change applies to the result of the one before. Editors send them from
/// the bottom up, so that many can share one pass over the text.
static std::shared_ptr<const Text> applyChanges(const Text &original,
                                                const Json &changes) {
  std::shared_ptr<const Text> changed;
  const Text *text = &original;
  std::vector<Edit> pending;
  auto flush = [&] {
    std::ranges::reverse(pending);
    changed = std::make_shared<Text>(
        applyEdits(text->str(), std::exchange(pending, {})));
    text = changed.get();
  };
  auto rangeOf = [&](const Json &change) {
    return change.contains("range") && !change["range"].is_null()
               ? rangeFromLsp(*text, change["range"])
               : Range{0, text->size()};
  };
  for (const Json &change : changes) {
    if (!pending.empty() && rangeOf(change).end >= pending.back().range.begin)
      flush();
    pending.push_back({rangeOf(change), change.at("text")});
  }
  flush();
  return changed;
}

void Documents::change(const Json &params) {
  const Json &item = params.at("textDocument");
  auto found = byUri.find(item.at("uri"));
  if (found == byUri.end())
    return;
  const Snapshot &old = *found->second.snapshot;
  update(found->first, applyChanges(old.text(), params.at("contentChanges")),
         item.value("version", old.version + 1));
}

void Documents::close(const Json &params) {
  std::string uri = params.at("textDocument").at("uri");
  std::unique_lock lock(mutex);
  auto closed = byUri.extract(uri);
  lock.unlock();
  if (!closed)
    return;
  int64_t version = closed.mapped().snapshot->version;
  // This waits for the check, so that nothing is published after the clearing.
  closed = {};
  viewers.close(uri);
  connection.notify(
      "textDocument/publishDiagnostics",
      {{"uri", uri}, {"version", version}, {"diagnostics", Json::array()}});
}

Expected<SnapshotPtr> Documents::find(const std::string &uri) {
  std::scoped_lock lock(mutex);
  auto found = byUri.find(uri);
  if (found == byUri.end())
    return rpcError(ErrorCode::InvalidParams, uri + " is not open");
  return found->second.snapshot;
}

void Documents::waitForDiagnostics() {
  for (Document &document : llvm::make_second_range(byUri))
    document.checking.waitUntilIdle();
}

void Documents::update(const std::string &uri, std::shared_ptr<const Text> text,
                       int64_t version) {
  auto snapshot =
      std::make_shared<Snapshot>(nameOfUri(uri), std::move(text), version);
  std::unique_lock lock(mutex);
  Document &document = byUri.try_emplace(uri, workers).first->second;
  SnapshotPtr replaced = std::exchange(document.snapshot, snapshot);
  lock.unlock();
  document.checking.run(std::bind_front(&Documents::publishDiagnostics, this,
                                        uri, std::ref(document.checker),
                                        snapshot));
  viewers.show(uri, snapshot);
}

void Documents::publishDiagnostics(const std::string &uri, Checker &checker,
                                   const SnapshotPtr &snapshot,
                                   const std::stop_token &stop) {
  std::vector<Diagnostic> diagnostics;
  if (Error error = checker.check(*snapshot, stop).moveInto(diagnostics))
    diagnostics = {makeErrorDiagnostic(toString(std::move(error)))};
  if (stop.stop_requested())
    return;
  Json converted = Json::array();
  for (const Diagnostic &diagnostic : diagnostics)
    converted.push_back(diagnosticToLsp(uri, snapshot->text(), diagnostic));
  connection.notify("textDocument/publishDiagnostics",
                    {{"uri", uri},
                     {"version", snapshot->version},
                     {"diagnostics", std::move(converted)}});
}

} // namespace lens
