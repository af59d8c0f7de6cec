// What the editor shows of a lit test, and does to its CHECK lines.

#include "lib/Checks/CheckLines.h"
#include "lib/Pipeline/LitScript.h"
#include "lib/Support/Markdown.h"
#include "lib/Support/Strings.h"
#include "server/lit/CheckMessages.h"
#include "server/lit/WriteChecks.h"
#include "server/lsp/Handlers.h"

namespace lens {

constexpr size_t maxTitleBytes = 200;
constexpr size_t maxMatchesShown = 10;

static std::shared_ptr<const TestResult> awaitResult(const Query &query) {
  if (!query.session.options.runsTests)
    return nullptr;
  return query.test->resultFor(query.snapshot, query.deadline, query.stop);
}

static std::string titleOf(const LineResult &line) {
  if (line.verdict == TestVerdict::Passes)
    return "Test passes";
  return abbreviate((line.verdict == TestVerdict::Fails
                         ? "Test fails: "
                         : "Cannot be run here: ") +
                        line.reason,
                    maxTitleBytes);
}

void appendVerdicts(const Query &query, Json &lenses) {
  LitScript script =
      readLitScript(query.snapshot->text(), query.snapshot->name);
  if (script.lines.empty() || !query.session.options.runsTests)
    return;
  std::shared_ptr<const TestResult> result = awaitResult(query);
  for (auto [index, line] : llvm::enumerate(script.lines))
    lenses.push_back(
        {{"range", query.convert.range(line.range)},
         {"command",
          {{"title", result ? titleOf((*result)[index]) : "Test is running…"},
           {"command", ""}}}});
}

static std::string describeResults(const CheckLine &check,
                                   const CheckRun &run) {
  std::string text;
  size_t count = 0;
  for (const CheckResult &result : run.results) {
    if (result.checkLine != check.line || ++count > maxMatchesShown)
      continue;
    if (result.kind != CheckResult::Kind::Matched) {
      // Its diagnostic says why.
      text += "Fails.\n";
      continue;
    }
    text +=
        formatv("Matches output line {0}:\n{1}\n", result.inputLine + 1,
                markdown::codeBlock(quoteLine(*run.input, result.inputLine)));
    if (!result.notes.empty())
      text +=
          markdown::codeBlock(llvm::join(result.notes, "\n"), "text") + "\n";
  }
  if (count > 0)
    return text;
  return llvm::all_of(run.results,
                      [](const CheckResult &result) {
                        return result.kind == CheckResult::Kind::Matched;
                      })
             ? "Matches nothing, as it should.\n"
             : "Has no match. FileCheck stops at the first check that fails "
               "after each label.\n";
}

static std::optional<CheckLine>
checkAt(const Text &text, const FileCheckCommand &command, Offset cursor) {
  for (CheckLine &check : findCheckLines(text, command))
    if (check.range.touches(cursor))
      return std::move(check);
  return std::nullopt;
}

static bool isInComment(const Text &text, Offset cursor) {
  return text[{text.line(text.lineOf(cursor)).begin, cursor}].contains("//");
}

std::optional<Hover> hoverOnCheck(const Query &query) {
  const Text &text = query.snapshot->text();
  Offset cursor = query.cursor();
  if (!isInComment(text, cursor) ||
      llvm::none_of(findFileCheckCommands(text, query.snapshot->name),
                    [&](const FileCheckCommand &command) {
                      return checkAt(text, command, cursor).has_value();
                    }))
    return std::nullopt;
  std::shared_ptr<const TestResult> result = awaitResult(query);
  if (!result)
    return std::nullopt;
  std::optional<Hover> hover;
  for (const LineResult &line : *result)
    for (const CheckRun &run : line.checkRuns)
      if (std::optional<CheckLine> check = checkAt(text, run.command, cursor)) {
        std::string &shown = (hover ? *hover : hover.emplace()).markdown;
        hover->range = check->range;
        if (result->size() > 1)
          shown += formatv("**The RUN line on line {0}**\n\n",
                           text.lineOf(line.range.begin) + 1);
        shown += describeResults(*check, run) + "\n";
      }
  return hover;
}

std::vector<CheckVariable> checkVariablesAt(const Query &query) {
  const Text &text = query.snapshot->text();
  Offset cursor = query.cursor();
  if (!isInComment(text, cursor) ||
      !text[text.line(text.lineOf(cursor))].contains("[["))
    return {};
  return findOccurrences(text, query.snapshot->name, cursor);
}

void appendCheckActions(const Query &query, Json &actions) {
  const Json &position = query.params.at("range").at("start");
  Offset cursor = query.convert.offsetOf(position);
  Id function = functionForChecks(*query.snapshot, cursor);
  if (function == noId)
    return;
  for (const CheckOffer &offer : offerChecks(*query.snapshot, function)) {
    std::string title = formatv(
        "{0} the {1} lines of @{2}", offer.hasChecks ? "Update" : "Write",
        offer.prefix, query.listing().symbolOf(function));
    Json argument = {{"uri", query.uri},
                     {"position", position},
                     {"prefix", offer.prefix},
                     {"version", query.snapshot->version}};
    actions.push_back(
        {{"title", title},
         {"kind", rewriteKind},
         {"command", makeCommand(title, writeChecksCommand, argument)}});
  }
}

Expected<Json> onWriteChecks(const Query &query) {
  if (query.isForOtherVersion())
    return textHasChanged();
  Id function = functionForChecks(*query.snapshot, query.cursor());
  if (function == noId)
    return createStringError(
        "there is no function at the cursor, or no FileCheck in a RUN line");
  std::string prefix = query.params.value("prefix", "CHECK");
  Expected<std::vector<TextEdit>> edits =
      writeChecks(query.session.workers, *query.test, *query.snapshot, function,
                  prefix, query.stop);
  if (!edits)
    return edits.takeError();
  if (!query.isCurrent())
    return textHasChanged();
  return Json{{"applied", applyEdit(query.session, "Write " + prefix + " lines",
                                    query.workspaceEdit(*edits), query.stop)}};
}

} // namespace lens
