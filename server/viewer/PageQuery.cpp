#include "server/viewer/PageQuery.h"

namespace lens {

static Expected<size_t> stepWithResult(const SourceMap &sources, size_t step) {
  if (step >= sources.trace.steps.size())
    return createStringError("there is no such step");
  if (step > sources.lastStep())
    return createStringError("that step has no result");
  return step;
}

Expected<size_t> PageQuery::step() const {
  return stepWithResult(sources, params.at("step"));
}

static std::shared_ptr<const LazyDiff> compare(const SourceMap &sources,
                                               size_t base, size_t number) {
  const std::shared_ptr<const StepIR> &before = sources.trace.steps[base].ir;
  const TracedStep &step = sources.trace.steps[number];
  if (step.ir)
    return std::make_shared<LazyDiff>(before, step.ir,
                                      std::make_shared<Provenance>(linkAcross(
                                          sources.links(), base, number)));
  auto noLinks = std::make_shared<Provenance>(Provenance{.isObserved = false});
  return std::make_shared<LazyDiff>(
      before,
      step.failedText && !step.failedText->empty()
          ? std::make_shared<StepIR>(*step.failedText)
          : sources.trace.steps[number - 1].ir,
      noLinks);
}

Expected<std::shared_ptr<const ShownDiff>> PageQuery::shownDiff() const {
  auto number = params.at("step").get<size_t>();
  if (number != trace.ended)
    if (Error error = step().takeError())
      return error;
  size_t previous = std::max<size_t>(number, 1) - 1;
  size_t base = std::min(params.value("base", previous), previous);
  std::shared_ptr<const LazyDiff> lazyDiff = trace.steps[number].lazyDiff;
  if (base != previous || !lazyDiff)
    lazyDiff = caches.diffs.get({base, number},
                                [&] { return compare(sources, base, number); });
  const Diff &diff = lazyDiff->diff();
  std::string function = params.value("function", "");
  std::shared_ptr<const WrittenNames> names = writtenNames();
  return caches.excerpts.get({base, number, function, names != nullptr}, [&] {
    bool hasLinks = number <= sources.lastStep();
    auto show = [&](size_t step, const KeyedListing &listing) {
      // What a failed pass has left has no links, and both sides must agree.
      if (names && !hasLinks && &diff.after != &diff.before)
        return ShownListing(listing, ValueNames());
      return *listingOf(step);
    };
    ShownListing before = show(base, diff.before);
    ShownListing after =
        &diff.after == &diff.before ? before : show(number, diff.after);
    Excerpt excerpt(diff, function);
    excerpt.hideLines(before, after);
    if (hasLinks)
      excerpt.pairReplacements(trace.steps[base].ir->ops(),
                               lazyDiff->links().ops);
    return std::make_shared<ShownDiff>(base, number, lazyDiff,
                                       std::move(excerpt), std::move(before),
                                       std::move(after));
  });
}

DiffSide PageQuery::side() const {
  return params.at("side") == "before" ? DiffSide::Before : DiffSide::After;
}

std::shared_ptr<const WrittenNames> PageQuery::writtenNames() const {
  return params.value("asPrinted", false) ? nullptr : shown.writtenNames();
}

std::shared_ptr<const ShownListing> PageQuery::listingOf(size_t step) const {
  std::shared_ptr<const WrittenNames> names = writtenNames();
  auto make = [&] {
    return std::make_shared<ShownListing>(showStep(sources, step, names.get()));
  };
  // It must not outlive the IR, which a large log keeps only for a while.
  return names && trace.capabilities.holdsAllIR
             ? caches.listings.get(step, make)
             : make();
}

SourceMap PageQuery::mapSources() const {
  SourceMap map(trace, shown.file->text());
  map.showLine = [this](size_t step, unsigned line) {
    return listingOf(step)->textOf(line);
  };
  return map;
}

ShownListing showStep(const SourceMap &sources, size_t step,
                      const WrittenNames *names) {
  const KeyedListing &listing = *sources.trace.steps[step].listing();
  return names ? ShownListing(listing, names->at(sources, step))
               : ShownListing(listing);
}

Expected<OpAt> PageQuery::op(const Json &lineRef) const {
  Expected<size_t> number = stepWithResult(sources, lineRef.at("step"));
  if (!number)
    return number.takeError();
  const StepIR &ir = *trace.steps[*number].ir;
  unsigned line = lineRef.at("line").get<unsigned>() - 1;
  OpAt found{*number, findPrinted(ir.listing(), line, ir.ops())};
  if (found.op == noId)
    return createStringError("there is no op on that line");
  return found;
}

std::optional<OpAt> PageQuery::selectedOp() const {
  Json lineRef = params.value("op", Json());
  return lineRef.is_null() ? std::nullopt
                           : llvm::expectedToOptional(op(lineRef));
}

std::shared_ptr<const FrontEndMap> PageQuery::frontEndMap(size_t step) const {
  return caches.frontEndMaps.get(step, [&] {
    return std::make_shared<FrontEndMap>(sources, shown.file->listing(), step);
  });
}

std::shared_ptr<StepDocument> PageQuery::documentOf(size_t step) const {
  const std::shared_ptr<const StepIR> &ir = trace.steps[step].ir;
  std::shared_ptr<const Listing> listing(ir, &ir->listing());
  return caches.documents.get(&ir->text(), [&] {
    return std::make_shared<StepDocument>(
        std::make_shared<Snapshot>(shown.file->name, ir->shareText(), listing),
        workers);
  });
}

} // namespace lens
