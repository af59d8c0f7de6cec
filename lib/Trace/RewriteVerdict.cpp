#include "lib/Trace/RewriteVerdict.h"

namespace lens {

StringRef nameOf(RewriteVerdict verdict) {
  constexpr std::array<StringRef, 6> names = {
      "notRun", "noPattern", "declined", "rewritten", "failed", "unavailable"};
  return names[llvm::to_underlying(verdict)];
}

/// The printer leaves out the default dialect.
static bool isPrintedAs(StringRef name, StringRef printed) {
  return name == printed || name.split('.').second == printed;
}

static bool isUnderAnchor(const Listing &listing, Id op, StringRef anchor) {
  SmallVector<StringRef> path;
  for (; op != noId && listing.ops[op].parent != noId;
       op = listing.ops[op].parent)
    path.push_back(listing.opName(op));
  SmallVector<StringRef> wanted;
  anchor.split(wanted, '/', -1, /*KeepEmpty=*/false);
  return wanted.size() <= path.size() &&
         llvm::all_of(llvm::zip(wanted, llvm::reverse(path)), [](auto names) {
           auto [name, printed] = names;
           return name == "any" || isPrintedAs(name, printed);
         });
}

RewriteVerdict judgeStep(const StepName &name, const StepOutcome &outcome,
                         const Provenance *provenance, const Listing &input,
                         unsigned line, OpIndex op, bool isErased) {
  if (!outcome.succeeded())
    return RewriteVerdict::Failed;
  Id syntax = opAtLineNumber(input, line);
  if (!isUnderAnchor(input, syntax, name.anchor))
    return RewriteVerdict::NotRun;
  if (!provenance->isObserved)
    return RewriteVerdict::Unavailable;
  if (isErased)
    return RewriteVerdict::Rewritten;

  RewriteVerdict verdict = RewriteVerdict::NoPattern;
  for (const PatternEvent &event : eventsOn(*provenance, op)) {
    if (syntax == noId || !isDirect(*provenance, event, input.opName(syntax)))
      continue;
    if (event.outcome == PatternOutcome::Applied)
      return RewriteVerdict::Rewritten;
    verdict = RewriteVerdict::Declined;
  }
  return verdict;
}

ArrayRef<PatternEvent> eventsOn(const Provenance &step, OpIndex op) {
  auto [begin, end] =
      std::ranges::equal_range(step.events, op, {}, &PatternEvent::root);
  return {std::to_address(begin), std::to_address(end)};
}

bool isDirect(const Provenance &step, const PatternEvent &event,
              StringRef printedName) {
  return event.cause == noId &&
         isPrintedAs(step.words[event.opName], printedName);
}

std::string reasonOf(const Provenance &step, const PatternEvent &event) {
  return (event.outcome == PatternOutcome::RolledBack ? "rolled back: " : "") +
         step.words[event.reason];
}

} // namespace lens
