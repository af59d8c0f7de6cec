#include "server/lsp/Documents.h"
#include "lib/Expectations/Expectations.h"
#include "lib/Syntax/Dialects.h"
#include "server/lit/TestMarks.h"
#include "server/lsp/Progress.h"
#include "server/support/Pause.h"
#include "llvm/Support/Path.h"

using namespace std::chrono_literals;

namespace lens {

/// The source of the diagnostics that `mlir-opt` would not give.
constexpr StringRef ownSource = "mlir-lens";

StringRef parserSource(const Toolchain &toolchain) {
  return toolchain.opt ? toolchain.opt->name() : "mlir";
}

/// One file has many URIs, which differ in what they escape.
static auto findDocument(auto &byUri, const std::string &uri) {
  if (auto found = byUri.find(uri); found != byUri.end())
    return found;
  auto isUntitled = [](StringRef uri) { return uri.starts_with("untitled:"); };
  std::string name = nameOfUri(uri);
  return llvm::find_if(byUri, [&](const auto &entry) {
    return entry.second.snapshot->name == name &&
           isUntitled(entry.first) == isUntitled(uri);
  });
}

void Documents::open(const Json &params) {
  const Json &item = params.at("textDocument");
  update(item.at("uri"),
         std::make_shared<Text>(item.at("text").get<std::string>()),
         item.value("version", int64_t{0}));
}

/// Each change applies to the result of the one before. Editors send them from
/// the bottom up, so that many can share one pass over the text.
static std::shared_ptr<const Text>
applyChanges(const Text &original, const Json &changes, Encoding encoding) {
  std::shared_ptr<const Text> changed;
  const Text *text = &original;
  std::vector<TextEdit> pending;
  auto flush = [&] {
    std::ranges::reverse(pending);
    changed = std::make_shared<Text>(
        applyEdits(text->str(), std::exchange(pending, {})));
    text = changed.get();
  };
  auto rangeOf = [&](const Json &change) {
    return change.contains("range") && !change["range"].is_null()
               ? Converter("", *text, encoding).rangeOf(change["range"])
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
  auto found = findDocument(byUri, item.at("uri"));
  if (found == byUri.end())
    return;
  const Snapshot &old = *found->second.snapshot;
  const Json &changes = params.at("contentChanges");
  if (Json start = changes.empty()
                       ? Json()
                       : changes[0].value("/range/start"_json_pointer, Json());
      !start.is_null())
    found->second.factsCache->prefer(
        Converter("", old.text(), client.encoding).offsetOf(start));
  update(found->first, applyChanges(old.text(), changes, client.encoding),
         item.value("version", old.version + 1));
}

void Documents::close(const Json &params) {
  auto found = findDocument(byUri, params.at("textDocument").at("uri"));
  if (found == byUri.end())
    return;
  std::unique_lock lock(mutex);
  auto closed = byUri.extract(found);
  lock.unlock();
  const std::string &uri = closed.key();
  int64_t version = closed.mapped().snapshot->version;

  viewers.close(uri);
  connection.notify(
      "textDocument/publishDiagnostics",
      {{"uri", uri}, {"version", version}, {"diagnostics", Json::array()}});
}

Expected<Documents::Current> Documents::find(const std::string &uri) {
  std::scoped_lock lock(mutex);
  auto found = findDocument(byUri, uri);
  if (found == byUri.end())
    return rpcError(ErrorCode::InvalidParams, uri + " is not open");
  return Current{found->first, found->second.snapshot, found->second.factsCache,
                 found->second.test, found->second.scripts};
}

void Documents::waitForDiagnostics() {
  for (Document &document : llvm::make_second_range(byUri)) {
    document.checking.waitUntilIdle();
    document.analysing.waitUntilIdle();
    document.testing.waitUntilIdle();
  }
}

void Documents::update(const std::string &uri, std::shared_ptr<const Text> text,
                       int64_t version) {
  std::unique_lock lock(mutex);
  Document &document = byUri.try_emplace(uri, workers).first->second;
  auto snapshot = document.snapshot
                      ? std::make_shared<Snapshot>(*document.snapshot,
                                                   std::move(text), version)
                      : std::make_shared<Snapshot>(nameOfUri(uri),
                                                   std::move(text), version);
  SnapshotPtr replaced = std::exchange(document.snapshot, snapshot);
  lock.unlock();
  document.analysing.cancel();
  document.testing.cancel();
  document.checking.run(std::bind_front(&Documents::check, this,
                                        Version{uri, document, snapshot}));
  viewers.show(uri, snapshot);
}

static std::string titleOf(StringRef work, const Snapshot &snapshot) {
  return (work + " " + llvm::sys::path::filename(snapshot.name)).str();
}

void Documents::check(const Version &version, const std::stop_token &stop) {
  const auto &[uri, document, snapshot] = version;
  auto start = std::chrono::steady_clock::now();
  Progress progress(connection, client, titleOf("Checking", *snapshot));
  std::vector<Diagnostic> errors;
  if (Error error = document.checker
                        .check(*snapshot, stop,
                               std::bind_front(&Progress::report, &progress))
                        .moveInto(errors))
    errors = {makeErrorDiagnostic(toString(std::move(error)))};
  if (stop.stop_requested())
    return;
  // The warnings of untouched functions are sent too, so that they do not
  // flicker.
  std::vector<Diagnostic> warnings = document.factsCache->warnings(*snapshot);
  publish(version, [&](Findings &findings) { findings = {errors, warnings}; });

  // The longer the check took, the longer we wait for the next keystroke.
  auto pause = std::min<std::chrono::nanoseconds>(
      4 * (std::chrono::steady_clock::now() - start), 250ms);
  std::scoped_lock lock(mutex);
  if (document.snapshot != snapshot)
    return;
  if (runsTests)
    document.testing.run(std::bind_front(&Documents::runTest, this, version));
  document.analysing.run([=, this](const std::stop_token &stopSweep) {
    if (pauseFor(pause, stopSweep))
      analyze(version, warnings, stopSweep);
  });
}

void Documents::analyze(const Version &version, std::vector<Diagnostic> shown,
                        const std::stop_token &stop) {
  const Snapshot &snapshot = *version.snapshot;
  FactsCache &factsCache = *version.document.factsCache;
  auto showChanges = [&] {
    if (std::vector<Diagnostic> warnings = factsCache.warnings(snapshot);
        warnings != shown)
      publish(version, [&](Findings &findings) {
        findings.warnings = shown = std::move(warnings);
      });
  };
  Progress progress(connection, client, titleOf("Finding bounds in", snapshot));
  size_t total = snapshot.units().all().size();
  factsCache.sweep(snapshot, stop, [&](size_t left, bool hasNewWarnings) {
    progress.report(total - left, total);
    if (hasNewWarnings)
      showChanges();
  });
  // A hover, or the sweep of an earlier version, may have found the rest.
  showChanges();
}

std::vector<Diagnostic> Documents::runScripts(const Version &version,
                                              const TestResult &test,
                                              const std::stop_token &stop) {
  std::vector<Diagnostic> failures;
  for (Range chunk : ScriptRuns::findScripts(*version.snapshot)) {
    auto mayFail = [&](const LineResult &line) {
      return llvm::any_of(line.errors, [&](const Diagnostic &error) {
        return chunk.contains(error.range->begin);
      });
    };
    if (!test.empty() && llvm::none_of(test, mayFail))
      continue;
    std::vector<Diagnostic> errors =
        version.document.scripts
            ->get(*version.snapshot, chunk, Deadline::max(), stop)
            ->errors;
    shiftDiagnostics(errors, chunk.begin);
    llvm::append_range(failures, errors);
  }
  return failures;
}

void Documents::runTest(const Version &version, const std::stop_token &stop) {
  std::shared_ptr<const TestResult> result =
      version.document.test->follow(version.snapshot, stop);
  if (!result)
    return;
  std::vector<Diagnostic> failures = runScripts(version, *result, stop);
  if (!failures.empty() ||
      llvm::is_contained(
          llvm::map_range(*result, std::mem_fn(&LineResult::verdict)),
          TestVerdict::Fails))
    publish(version, [&](Findings &findings) {
      findings.test = result;
      findings.failures = failures;
    });
  if (!result->empty() && version.document.test->takeMissed() &&
      client.has("/workspace/codeLens/refreshSupport"))
    connection.request("workspace/codeLens/refresh", nullptr);
}

Json Documents::convert(const Version &version,
                        const Findings &findings) const {
  const Text &text = version.snapshot->text();
  Converter convert(version.uri, text, client.encoding);
  Json converted = Json::array();
  std::vector<Diagnostic> errors = markExpected(text, findings.errors);
  for (const Diagnostic &error : errors)
    converted.push_back(convert.diagnostic(
        error, StringRef(error.message).ends_with(notLoadedWarning)
                   ? ownSource
                   : parserSource(workers.toolchain)));
  for (const Diagnostic &warning : markExpected(text, findings.warnings))
    converted.push_back(convert.diagnostic(warning, ownSource));
  if (!findings.test)
    return converted;
  llvm::append_range(errors, findings.failures);
  TestMarks marks = marksOf(*findings.test, text, errors);
  llvm::append_range(marks.errors, findings.failures);
  for (const Diagnostic &error : marks.errors)
    converted.push_back(
        convert.diagnostic(error, parserSource(workers.toolchain)));
  for (const Diagnostic &check : marks.checks)
    converted.push_back(convert.diagnostic(check, "FileCheck"));
  for (const Diagnostic &line : marks.lines)
    converted.push_back(convert.diagnostic(line, ownSource));
  return converted;
}

void Documents::publish(const Version &version,
                        function_ref<void(Findings &)> change) {
  auto isCurrent = [&] {
    auto found = byUri.find(version.uri);
    return found != byUri.end() && found->second.snapshot == version.snapshot;
  };
  std::scoped_lock publishing(version.document.publishing);
  std::unique_lock lock(mutex);
  if (!isCurrent())
    return;
  lock.unlock();
  change(version.document.findings);
  Json converted = convert(version, version.document.findings);
  lock.lock();
  if (isCurrent())
    connection.notify("textDocument/publishDiagnostics",
                      {{"uri", version.uri},
                       {"version", version.snapshot->version},
                       {"diagnostics", std::move(converted)}});
}

} // namespace lens
