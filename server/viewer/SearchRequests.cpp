// Requests that look for text in the IR as the page shows it.

#include "server/viewer/PageQuery.h"

using namespace std::chrono_literals;

namespace lens {

/// The page shows what is known by then, and asks again.
constexpr auto maxWaitForCounts = 200ms;

/// The op of a row, on the later side if that has one.
static Json renderOpOf(const SourceMap &sources, const ShownDiff &shownDiff,
                       const Row &row) {
  for (auto [step, line] : {std::pair(shownDiff.step, row.after),
                            std::pair(shownDiff.base, row.before)})
    if (line != noId && step <= sources.lastStep() &&
        opAtLineNumber(*sources.trace.steps[step].listing(), line) != noId)
      return {{"step", step}, {"line", line + 1}};
  return nullptr;
}

Expected<Json> onSearch(const PageQuery &query, const ShownDiff &shownDiff) {
  std::string text = query.params.at("text");
  std::string function = query.params.at("function");
  auto rowsOn = [&](DiffSide side) {
    const ShownListing &shown = shownDiff.on(side);
    return shownDiff.excerpt.rowsOf(
        side, shown.linesWith(text, linesOf(shown.listing, function)));
  };
  std::vector<size_t> after = rowsOn(DiffSide::After);
  std::vector<size_t> rows;
  std::ranges::set_union(rowsOn(DiffSide::Before), after,
                         std::back_inserter(rows));
  if (rows.empty())
    return Json{{"total", 0}, {"match", nullptr}};

  auto next = llvm::lower_bound(rows, query.params.at("from").get<size_t>());
  auto count = static_cast<int64_t>(rows.size());
  int64_t index = (next - rows.begin() + count +
                   (query.params.at("skip").get<int32_t>() % count)) %
                  count;
  Row row = shownDiff.excerpt.rows[rows[index]];
  if (!llvm::binary_search(after, rows[index]))
    row.after = noId;
  return Json{{"total", count},
              {"match",
               {{"index", index},
                {"row", rows[index]},
                {"op", renderOpOf(query.sources, shownDiff, row)}}}};
}

namespace {

/// Counts the matching lines of each step. It owns all that it reads, since it
/// outlives the request.
struct StepSearch {
  using Counts = std::map<std::string, size_t>;
  using Publish = function_ref<void(PartialResult<Counts>)>;

  SnapshotPtr file;
  std::shared_ptr<const TraceSource> source;
  Trace trace;
  std::map<size_t, std::shared_ptr<const ShownTrace>> inner;
  std::shared_ptr<const WrittenNames> names;
  std::string text;
  std::string function;

  void operator()(Publish publish, const std::stop_token &stop) const {
    Counts counts;
    size_t count = 0;
    SourceMap sources(trace, file->text());
    for (size_t step : llvm::seq(sources.links().size())) {
      if (stop.stop_requested())
        return;
      const TracedStep &listed = trace.steps[step];
      if (step == 0 || listed.outcome.status != StepStatus::Unchanged) {
        Trace loaded = source->loadSteps(trace, step, /*withNeighbours=*/false);
        count = countIn({loaded, file->text()}, step, names.get());
        publish({counts, false});
      }
      counts[std::to_string(step)] = count;
      if (auto inside = inner.find(step); inside != inner.end())
        countInside(*inside->second, std::to_string(step), counts);
    }
    publish({counts, true});
  }

  size_t countIn(const SourceMap &sources, size_t step,
                 const WrittenNames *written) const {
    ShownListing shown = showStep(sources, step, written);
    return shown.linesWith(text, linesOf(shown.listing, function)).size();
  }

  void countInside(const ShownTrace &inside, const std::string &parent,
                   Counts &counts) const {
    if (!inside.trace.capabilities.holdsAllIR)
      return;
    SourceMap sources(inside.trace, file->text());
    size_t input = std::max<size_t>(inside.outerSteps, 1) - 1;
    for (size_t step : llvm::seq(input, sources.links().size())) {
      std::string number = parent + "." + std::to_string(step - input);
      counts[number] =
          countIn(sources, step, names ? inside.writtenNames().get() : nullptr);
      if (auto deeper = inside.inner.find(step); deeper != inside.inner.end())
        countInside(*deeper->second, number, counts);
    }
  }
};

} // namespace

Expected<Json> onSearchSteps(const PageQuery &query) {
  if (!query.shown.source)
    return createStringError("inner steps are searched with their parent");
  StepSearch search{
      query.shown.file,           query.shown.source,   query.trace,
      query.shown.inner,          query.writtenNames(), query.params.at("text"),
      query.params.at("function")};
  uint64_t key = llvm::hash_combine(search.text, search.function,
                                    search.names.get(), query.trace.next());
  auto counts = query.caches.searches.get(
      key, std::move(search),
      std::chrono::steady_clock::now() + maxWaitForCounts, query.stop);
  return Json{{"counts", counts->value}, {"isComplete", counts->isComplete}};
}

} // namespace lens
