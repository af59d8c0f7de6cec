// What the editor offers to do, at the cursor and above lines.

#include "lib/Catalog/Catalog.h"
#include "lib/Expectations/Expectations.h"
#include "lib/Pipeline/FilePipeline.h"
#include "server/lsp/Handlers.h"

namespace lens {

/// A kind also stands for those below it, as `refactor` for `refactor.rewrite`.
static bool isWanted(const Query &query, std::string_view kind) {
  Json only = query.params.value("/context/only"_json_pointer, Json());
  return !only.is_array() || llvm::any_of(only, [&](const Json &wanted) {
    return wanted == kind || wanted == kind.substr(0, kind.find('.'));
  });
}

/// An error or a warning of MLIR's, from what the client has sent back.
static std::optional<Diagnostic> readDiagnostic(const Query &query,
                                                const Json &sent) {
  Json severity = sent.value("severity", Json());
  if (sent.value("source", Json()) !=
          parserSource(query.session.workers.toolchain).str() ||
      (severity != 1 && severity != 2))
    return std::nullopt;
  Diagnostic diagnostic{severity == 1 ? Severity::Error : Severity::Warning,
                        sent.at("message"),
                        query.convert.rangeOf(sent.at("range")),
                        {}};
  for (const Json &note : sent.value("relatedInformation", Json::array()))
    if (const Json &location = note.at("location");
        nameOfUri(location.at("uri")) == nameOfUri(query.uri))
      diagnostic.notes.push_back(
          {note.at("message"), query.convert.rangeOf(location.at("range"))});
  return diagnostic;
}

static void appendQuickFixes(const Query &query, Json &actions) {
  for (const Json &sent :
       query.params.value("/context/diagnostics"_json_pointer, Json::array())) {
    std::optional<Diagnostic> diagnostic = readDiagnostic(query, sent);
    if (!diagnostic)
      continue;
    std::vector<TextEdit> edits =
        addExpectations(query.snapshot->text(), *diagnostic);
    if (!edits.empty())
      actions.push_back({{"title", "Add expected-* diagnostic checks"},
                         {"kind", quickFixKind},
                         {"diagnostics", Json::array({sent})},
                         {"edit", query.workspaceEdit(edits)}});
  }
}

static void appendPasses(const Query &query, Json &actions) {
  const Json &position = query.params.at("range").at("start");
  for (const OfferedPass &pass : query.session.trials.passesAt(
           query.snapshot, query.convert.offsetOf(position), query.deadline,
           query.stop)) {
    std::string title = "Apply pass: " + pass.name;
    Json argument = {{"uri", query.uri},
                     {"pipeline", pass.name},
                     {"position", position},
                     {"version", query.snapshot->version}};
    if (pass.needsWholeModule) {
      title += " (whole module)";
      argument["wholeModule"] = true;
    }
    actions.push_back(
        {{"title", title},
         {"kind", rewriteKind},
         {"command", makeCommand(title, applyPipelineCommand, argument)}});
  }
}

Expected<Json> onCodeAction(const Query &query) {
  Json actions = Json::array();
  if (isWanted(query, quickFixKind))
    appendQuickFixes(query, actions);
  if (isWanted(query, rewriteKind)) {
    appendCheckActions(query, actions);
    appendPasses(query, actions);
  }
  appendQuestions(query, actions);
  return actions;
}

Expected<Json> onPasses(const Query &query) {
  Json passes = Json::array();
  for (const PassTopic &pass : catalog().passes)
    passes.push_back({{"name", pass.name}, {"summary", pass.summary}});
  Id function = query.listing().functionAt(query.cursor());
  return Json{{"passes", std::move(passes)},
              {"function", function == noId
                               ? Json()
                               : Json(query.listing().symbolOf(function))}};
}

Expected<Json> onCodeLens(const Query &query) {
  std::vector<RunLine> runLines =
      findRunLines(query.snapshot->text(), query.snapshot->name);
  Json lenses = Json::array();
  for (auto [index, runLine] : llvm::enumerate(runLines)) {
    Json argument = {{"uri", query.uri},
                     {"pipeline", runLine.pipeline.text},
                     {"runLine", index}};
    lenses.push_back({{"range", query.convert.range(runLine.range)},
                      {"command", makeCommand("Show lowering",
                                              openViewerCommand, argument)}});
  }
  appendVerdicts(query, lenses);
  return lenses;
}

} // namespace lens
