#ifndef LENS_RUN_PATTERNLOG_H
#define LENS_RUN_PATTERNLOG_H

#include "lib/Diff/Provenance.h"
#include "lib/Run/Words.h"
#include "mlir/IR/PatternMatch.h"
#include <deque>

namespace lens {

/// Records what patterns do during one step. Ops are known by any ids that the
/// caller likes. See `RewriteObserver` for the order of the calls.
class PatternLog {
public:
  explicit PatternLog(bool recordsDeclined)
      : recordsDeclined(recordsDeclined) {}

  /// `cause` is the event that created the op.
  void beginSearch(Id op, StringRef opName, Id cause,
                   mlir::PatternRewriter &rewriter);
  void beginPattern(const mlir::Pattern &pattern);
  void matchPattern();
  void failPattern();
  void endSearch(bool hasApplied);
  /// Adds the event of a fold or a transform op that has worked on `op`.
  Id addRewrite(StringRef name, Id op, StringRef opName, Id cause);
  void rollBackFrom(Id first, const Twine &reason);
  void beginConversion();
  void endConversion(bool hasFailed, bool isUndone);

  bool isInPattern() const { return !searches.empty(); }
  bool isInConversion() const { return !conversions.empty(); }
  /// These two are for the pattern that is running.
  Id currentOp() const { return searches.back().event.root; }
  Id currentEvent();

  /// Moves the events into `provenance`, and renumbers those in its links.
  void finish(Provenance &provenance, function_ref<OpIndex(Id)> indexOfOp) &&;

private:
  /// Records why patterns decline, and forwards all notifications.
  struct ReasonListener : mlir::RewriterBase::ForwardingListener {
    explicit ReasonListener(mlir::PatternRewriter &rewriter);
    ~ReasonListener() override { rewriter.setListener(replaced); }
    void
    notifyMatchFailure(mlir::Location location,
                       function_ref<void(mlir::Diagnostic &)> explain) override;

    mlir::PatternRewriter &rewriter;
    mlir::OpBuilder::Listener *replaced;
    std::string reason;
  };

  struct Search {
    /// For the pattern that is being tried.
    PatternEvent event;
    const mlir::Pattern *pattern = nullptr;
    /// Its place among the events, once it has needed one.
    Id id = noId;
    bool hasMatched = false;
    std::optional<ReasonListener> listener;
  };

  bool recordsDeclined;
  std::deque<Search> searches;
  std::vector<PatternEvent> events;
  /// The first event of each conversion that is running.
  SmallVector<Id> conversions;
  /// The root and the name of the op of the last search, if nothing applied.
  std::optional<std::pair<Id, Id>> unmatched;
  std::optional<std::pair<Id, Id>> illegal;
  /// A driver tries a pattern on an op many times, with the same reason.
  DenseSet<std::tuple<Id, Id, Id>> declines;
  Words words;
};

} // namespace lens

#endif
