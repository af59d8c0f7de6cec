#include "server/viewer/ExplanationWriter.h"
#include "lib/Support/Markdown.h"
#include "lib/Support/Strings.h"

namespace lens {

constexpr size_t maxTriesShown = 15;
constexpr size_t maxErrorBytes = 500;

std::string
ExplanationWriter::describe(const OpExplanation &explanation) const {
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
    parts.push_back(describeVerdict(step, explanation.name));
    if (!step.tries.empty())
      parts.push_back(listTries(step.tries));
  }
  if (!idle.empty())
    parts.push_back("No pattern was tried on it by " + listCode(idle) + ".");
  if (explanation.steps.empty())
    parts.emplace_back("The pipeline has no passes.");
  return llvm::join(parts, isMarkdown ? "\n\n" : "\n");
}

std::string ExplanationWriter::describeVerdict(const StepExplanation &step,
                                               StringRef opName) const {
  std::string pass = code(step.step.pass);
  std::string op = code(opName);
  switch (step.verdict) {
  case RewriteVerdict::NotRun:
    return formatv("{0} does not run here. It runs on each {1} directly under "
                   "the top module.",
                   pass, code(step.step.anchor));
  case RewriteVerdict::NoPattern:
  case RewriteVerdict::Declined:
    if (step.fate == Fate::Moved)
      return formatv("{0} moved this {1}. No pattern applied to it.", pass, op);
    if (step.fate == Fate::Changed)
      return formatv("{0} changed the operands, attributes or types of this "
                     "{1}. No pattern applied to it.",
                     pass, op);
    if (step.verdict == RewriteVerdict::Declined)
      return formatv("{0} left this {1}, since no pattern applied.", pass, op);
    return formatv("{0} tried no pattern on this {1}{2}.", pass, op,
                   StringRef(step.step.pass).contains("-to-")
                       ? ". It has none for it, or treats it as legal"
                       : "");
  case RewriteVerdict::Rewritten:
    return pass + " " + describeRewrite(step, op) + ".";
  case RewriteVerdict::Failed:
    if (!step.isIllegal)
      return pass + " failed: " + prose(abbreviate(step.error, maxErrorBytes));
    return formatv("{0} failed to legalize this {1}{2}.", pass, op,
                   step.tries.empty() ? ", and has no pattern for it" : "");
  case RewriteVerdict::Unavailable:
    return formatv("The reasons of {0} are unavailable: its patterns cannot be "
                   "watched with --opt, nor in some builds of MLIR.",
                   pass);
  }
  llvm_unreachable("every verdict is handled");
}

std::string ExplanationWriter::describeRewrite(const StepExplanation &step,
                                               const std::string &op) const {
  if (step.fate != Fate::Erased)
    return "rewrote this " + op + " in place";
  bool hasApplied = llvm::any_of(step.tries, [](const PatternTry &tried) {
    return tried.hasApplied && tried.isDirect;
  });
  if (step.replacements.empty())
    return "erased this " + op +
           (hasApplied
                ? ""
                : ". No pattern applied to it, so the reason is not known");
  return "rewrote this " + op + " to " + listCode(step.replacements) +
         (step.areReplacementsInferred ? " (inferred)" : "") +
         (hasApplied ? "" : ". No pattern applied to it");
}

std::string ExplanationWriter::listTries(ArrayRef<PatternTry> tries) const {
  std::vector<std::string> items;
  std::vector<std::string> silent;
  for (const PatternTry &tried : tries) {
    if (!tried.hasApplied && tried.reason.empty()) {
      if (tried.isDirect && !llvm::is_contained(silent, tried.pattern))
        silent.push_back(tried.pattern);
      continue;
    }
    std::string item = "- " + code(tried.pattern) +
                       (tried.hasApplied ? " applied" : " declined");
    if (!tried.isDirect)
      item += " on the " + code(tried.op) + " that came from it";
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

std::string ExplanationWriter::code(StringRef text) const {
  return isMarkdown ? markdown::code(text) : "'" + text.str() + "'";
}

std::string ExplanationWriter::prose(StringRef text) const {
  return isMarkdown ? markdown::plain(text) : text.str();
}

} // namespace lens
