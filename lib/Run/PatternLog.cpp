#include "lib/Run/PatternLog.h"
#include "lib/Support/Strings.h"

using namespace mlir;

namespace lens {

/// A reason can hold a whole printed op.
constexpr size_t maxReasonBytes = 500;

PatternLog::ReasonListener::ReasonListener(PatternRewriter &rewriter)
    : ForwardingListener(rewriter.getListener()), rewriter(rewriter),
      replaced(rewriter.getListener()) {
  rewriter.setListener(this);
}

void PatternLog::ReasonListener::notifyMatchFailure(
    Location location, function_ref<void(Diagnostic &)> explain) {
  Diagnostic diagnostic(location, DiagnosticSeverity::Remark);
  explain(diagnostic);
  std::string text = StringRef(diagnostic.str()).trim().str();
  if (reason.size() < maxReasonBytes && !StringRef(reason).contains(text))
    reason += (reason.empty() ? "" : "; ") + text;
  ForwardingListener::notifyMatchFailure(location, explain);
}

void PatternLog::beginSearch(Id op, StringRef opName, Id cause,
                             PatternRewriter &rewriter) {
  Search &search = searches.emplace_back();
  search.event = {.opName = words.add(opName), .root = op, .cause = cause};
  if (recordsDeclined)
    search.listener.emplace(rewriter);
}

void PatternLog::beginPattern(const Pattern &pattern) {
  Search &search = searches.back();
  search.pattern = &pattern;
  search.id = noId;
  search.hasMatched = false;
  if (search.listener)
    search.listener->reason.clear();
}

Id PatternLog::currentEvent() {
  Search &search = searches.back();
  if (search.id == noId && search.pattern) {
    search.id = events.size();
    search.event.pattern = words.add(*search.pattern);
    events.push_back(search.event);
  }
  return search.id;
}

void PatternLog::matchPattern() {
  currentEvent();
  searches.back().hasMatched = true;
  unmatched.reset();
}

void PatternLog::failPattern() {
  Search &search = searches.back();
  if (search.hasMatched) {
    rollBackFrom(search.id, unmatched
                                ? "the '" + words[unmatched->second] +
                                      "' that came of it could not be legalized"
                                : "what came of it could not be legalized");
  } else if (search.listener) {
    Id reason = words.add(abbreviate(search.listener->reason, maxReasonBytes));
    if (!declines
             .insert({search.event.root, words.add(*search.pattern), reason})
             .second &&
        search.id == noId)
      return;
    PatternEvent &event = events[currentEvent()];
    event.outcome = PatternOutcome::Declined;
    event.reason = reason;
  } else if (search.id != noId) {
    events[search.id].outcome = PatternOutcome::Declined;
  }
}

void PatternLog::endSearch(bool hasApplied) {
  const PatternEvent &event = searches.back().event;
  unmatched = hasApplied ? std::nullopt
                         : std::optional(std::pair(event.root, event.opName));
  searches.pop_back();
}

Id PatternLog::addRewrite(StringRef name, Id op, StringRef opName, Id cause) {
  events.push_back({.pattern = words.add(name),
                    .opName = words.add(opName),
                    .root = op,
                    .cause = cause});
  return events.size() - 1;
}

void PatternLog::beginConversion() {
  conversions.push_back(events.size());
  unmatched.reset();
}

void PatternLog::endConversion(bool hasFailed, bool isUndone) {
  // This log may have started inside the conversion.
  Id first = conversions.empty() ? 0 : conversions.pop_back_val();
  if (hasFailed)
    illegal = unmatched;
  if (isUndone)
    rollBackFrom(first, unmatched ? "the conversion failed later, at a '" +
                                        words[unmatched->second] + "'"
                                  : "the conversion failed later");
}

void PatternLog::rollBackFrom(Id first, const Twine &reason) {
  Id word = words.add(reason.str());
  for (PatternEvent &event : llvm::drop_begin(events, first)) {
    if (event.outcome == PatternOutcome::Applied) {
      event.outcome = PatternOutcome::RolledBack;
      event.reason = word;
    }
  }
}

void PatternLog::finish(Provenance &provenance,
                        function_ref<OpIndex(Id)> indexOfOp) && {
  std::vector<Id> order;
  for (auto [id, event] : llvm::enumerate(events)) {
    if (recordsDeclined || event.outcome == PatternOutcome::Applied) {
      event.root = indexOfOp(event.root);
      order.push_back(id);
    }
  }
  std::ranges::stable_sort(order, {}, [&](Id id) { return events[id].root; });
  std::vector<Id> places(events.size(), noId);
  for (auto [place, id] : llvm::enumerate(order))
    places[id] = place;
  auto renumber = [&](Id &id) { id = id == noId ? noId : places[id]; };

  for (Id id : order)
    renumber(provenance.events.emplace_back(events[id]).cause);
  for (OpLink &link : provenance.ops)
    renumber(link.event);
  if (illegal) {
    provenance.illegalOp = indexOfOp(illegal->first);
    provenance.illegalOpName = illegal->second;
  }
  provenance.words = std::move(words).take();
}

} // namespace lens
