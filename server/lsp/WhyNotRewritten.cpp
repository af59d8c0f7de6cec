#include "server/lsp/WhyNotRewritten.h"
#include "lib/Edit/LikelyPasses.h"
#include "lib/Support/Markdown.h"
#include "lib/Support/Strings.h"
#include "server/viewer/RenderOps.h"

namespace lens {

constexpr size_t maxRunLinesOffered = 2;
constexpr size_t maxConversionsOffered = 2;
constexpr size_t maxTriesShown = 15;
constexpr size_t maxErrorBytes = 500;

namespace {

/// Writes an explanation in Markdown, or as plain text for a message.
class ExplanationWriter {
public:
  ExplanationWriter(const OpExplanation &explanation, bool isMarkdown)
      : explanation(explanation), isMarkdown(isMarkdown) {}

  std::string tell() const;

private:
  std::string headline(const StepExplanation &step) const;
  std::string describeRewrite(const StepExplanation &step) const;
  std::string describeFailure(const StepExplanation &step) const;
  std::string listTries(const StepExplanation &step) const;
  std::string listCode(ArrayRef<std::string> names) const;
  std::string code(StringRef text) const {
    return isMarkdown ? markdown::code(text) : "'" + text.str() + "'";
  }
  std::string prose(StringRef text) const {
    return isMarkdown ? markdown::plain(text) : text.str();
  }

  const OpExplanation &explanation;
  bool isMarkdown;
};

} // namespace

std::string ExplanationWriter::tell() const {
  std::vector<std::string> parts;
  if (isMarkdown)
    parts.push_back(markdown::codeBlock(explanation.text));
  // Most passes of a long pipeline are about other ops.
  std::vector<std::string> idle;
  for (const StepExplanation &step : explanation.steps) {
    if (explanation.steps.size() > 1 &&
        step.verdict == RewriteVerdict::NoPattern && step.fate == Fate::Kept &&
        step.tries.empty()) {
      idle.push_back(step.step.pass);
      continue;
    }
    parts.push_back(headline(step));
    if (!step.tries.empty())
      parts.push_back(listTries(step));
  }
  if (!idle.empty())
    parts.push_back("No pattern was tried on it by " + listCode(idle) + ".");
  if (explanation.steps.empty())
    parts.emplace_back("The pipeline has no passes.");
  return llvm::join(parts, isMarkdown ? "\n\n" : "\n");
}

std::string ExplanationWriter::headline(const StepExplanation &step) const {
  std::string pass = code(step.step.pass);
  std::string op = code(explanation.name);
  bool isWithoutPattern = step.verdict == RewriteVerdict::NoPattern ||
                          step.verdict == RewriteVerdict::Declined;
  if (isWithoutPattern && step.fate == Fate::Moved)
    return formatv("{0} moved this {1}. No pattern applied to it.", pass, op);
  if (isWithoutPattern && step.fate == Fate::Changed)
    return formatv(
        "{0} changed the operands, attributes or types of this {1}, "
        "by a fold or along with other ops. No pattern applied to it.",
        pass, op);
  switch (step.verdict) {
  case RewriteVerdict::NotRun:
    return formatv("{0} does not run here. It runs on each {1} directly under "
                   "the top module.",
                   pass, code(step.step.anchor));
  case RewriteVerdict::NoPattern:
    return formatv("{0} tried no pattern on this {1}. It has none for it{2}.",
                   pass, op,
                   StringRef(step.step.pass).contains("-to-")
                       ? ", or holds it to be legal as it is"
                       : "");
  case RewriteVerdict::Declined:
    return formatv("{0} left this {1}, since no pattern applied.", pass, op);
  case RewriteVerdict::Rewritten:
    return describeRewrite(step);
  case RewriteVerdict::Failed:
    return describeFailure(step);
  case RewriteVerdict::Unavailable:
    return formatv("The reasons of {0} are unavailable: its patterns cannot be "
                   "watched with --opt, nor in some builds of MLIR.",
                   pass);
  }
  llvm_unreachable("every verdict is handled");
}

std::string
ExplanationWriter::describeRewrite(const StepExplanation &step) const {
  std::string text = code(step.step.pass);
  if (step.fate != Fate::Erased)
    text += " did rewrite this " + code(explanation.name) + ", in place";
  else if (step.replacements.empty())
    text += " erased this " + code(explanation.name);
  else
    text += " did rewrite this " + code(explanation.name) + ", to " +
            listCode(step.replacements);
  if (llvm::none_of(step.tries, std::mem_fn(&PatternTry::hasApplied)))
    text += ". No pattern applied to it: it was folded, unused, or rewritten "
            "by the pass itself or along with another op";
  return text + ".";
}

std::string
ExplanationWriter::describeFailure(const StepExplanation &step) const {
  std::string pass = code(step.step.pass);
  if (!step.isIllegal)
    return pass + " failed: " + prose(abbreviate(step.error, maxErrorBytes));
  return formatv("{0} failed to legalize this {1}{2}.", pass,
                 code(explanation.name),
                 step.tries.empty() ? ", and has no pattern for it" : "");
}

std::string ExplanationWriter::listTries(const StepExplanation &step) const {
  std::vector<std::string> items;
  std::vector<std::string> silent;
  for (const PatternTry &tried : step.tries) {
    if (!tried.hasApplied && tried.reason.empty()) {
      if (tried.isDirect && !llvm::is_contained(silent, tried.pattern))
        silent.push_back(tried.pattern);
      continue;
    }
    std::string item = "- " + code(tried.pattern) +
                       (tried.hasApplied ? " applied" : " declined");
    if (!tried.isDirect)
      item += " on the " + code(tried.op) + " that came of it";
    if (!tried.hasApplied)
      item += ": " + prose(tried.reason);
    if (!llvm::is_contained(items, item))
      items.push_back(std::move(item));
  }
  if (size_t count = items.size(); count > maxTriesShown) {
    items.resize(maxTriesShown);
    items.push_back(formatv("- and {0} more", count - maxTriesShown));
  }
  if (!silent.empty())
    items.push_back("- " + listCode(silent) + " declined without a reason");
  return llvm::join(items, "\n");
}

std::string ExplanationWriter::listCode(ArrayRef<std::string> names) const {
  std::string list = llvm::join(
      llvm::map_range(names.take_front(maxTriesShown),
                      [&](const std::string &name) { return code(name); }),
      ", ");
  if (names.size() > maxTriesShown)
    list += formatv(" and {0} more", names.size() - maxTriesShown);
  return list;
}

/// A RUN line is read from the file again, so that its passes stay confined.
static Expected<PipelineChoice> pipelineOf(const Query &query) {
  Json runLine = query.params.value("runLine", Json());
  if (runLine.is_null())
    return PipelineChoice{query.params.at("pipeline"), PipelineSource::User};
  std::vector<RunLine> runLines = findRunLines(query.snapshot->text());
  if (runLine.get<size_t>() >= runLines.size())
    return createStringError("the file has no such RUN line");
  return runLines[runLine.get<size_t>()].pipeline;
}

Expected<Json> onWhyNotRewritten(const Query &query) {
  Id op = opOnLine(query.listing(), query.cursor());
  if (op == noId)
    return createStringError("there is no op at the cursor");
  Expected<PipelineChoice> pipeline = pipelineOf(query);
  if (!pipeline)
    return pipeline.takeError();
  Expected<OpExplanation> explanation = explainOp(
      query.session.workers, *query.snapshot, op, *pipeline, query.stop);
  if (!explanation)
    return explanation.takeError();

  if (query.params.value("showMessage", false))
    query.session.connection.showMessage(
        MessageType::Information,
        ExplanationWriter(*explanation, /*isMarkdown=*/false).tell());
  Json steps = Json::array();
  for (const StepExplanation &step : explanation->steps)
    steps.push_back(renderFinding(step));
  return Json{{"op", explanation->name},
              {"steps", std::move(steps)},
              {"markdown",
               ExplanationWriter(*explanation, /*isMarkdown=*/true).tell()}};
}

static std::vector<std::string> likelyRewriters(const Listing &listing, Id op) {
  StringRef dialect = listing.opName(op).split('.').first;
  std::vector<std::string> passes = {"canonicalize"};
  for (StringRef pass : likelyPasses(listing, op, listing.ops[op].range.begin))
    if (passes.size() <= maxConversionsOffered &&
        (pass.contains((dialect + "-to-").str()) ||
         pass == ("lower-" + dialect).str()))
      passes.push_back(pass.str());
  return passes;
}

/// The first and the last pass. Empty if the pipeline is wrong.
static std::string labelOf(const PipelineChoice &choice) {
  std::optional<Pipeline> pipeline = llvm::expectedToOptional(choice.parse());
  if (!pipeline || pipeline->passes.empty())
    return "";
  if (pipeline->passes.size() == 1)
    return pipeline->passes.front().name;
  return formatv("{0}, …, {1}", pipeline->passes.front().name,
                 pipeline->passes.back().name);
}

void appendQuestions(const Query &query, Json &actions) {
  // These actions fit every op, so they are given only when asked for.
  // Otherwise the editor would show its light bulb on each line.
  constexpr int automatic = 2;
  if (query.params.value("/context/triggerKind"_json_pointer, Json()) ==
          automatic ||
      query.params.value("/context/only"_json_pointer, Json()).is_array())
    return;
  const Listing &listing = query.listing();
  Id op = opOnLine(listing, query.selection().begin);
  if (op == noId || listing.ops[op].kind != OpKind::Plain)
    return;

  auto offer = [&](const std::string &label, Json argument) {
    std::string title = "Why was this op not rewritten by " + label + "?";
    argument["uri"] = query.uri;
    argument["position"] = query.params.at("range").at("start");
    argument["showMessage"] = true;
    actions.push_back({{"title", title},
                       {"command",
                        {{"title", title},
                         {"command", whyNotRewrittenCommand},
                         {"arguments", Json::array({argument})}}}});
  };
  std::vector<RunLine> runLines =
      findRunLines(listing.text, maxRunLinesOffered);
  for (auto [index, runLine] : llvm::enumerate(runLines))
    if (std::string label = labelOf(runLine.pipeline); !label.empty())
      offer(formatv("{0} (line {1})", label,
                    listing.text.lineOf(runLine.range.begin) + 1),
            {{"runLine", index}});
  if (runLines.empty())
    for (const std::string &pass : likelyRewriters(listing, op))
      offer(pass, {{"pipeline", pass}});
}

} // namespace lens
