// Requests about the rows of a diff.

#include "lib/Support/Strings.h"
#include "lib/Syntax/Functions.h"
#include "server/viewer/PageQuery.h"
#include "server/viewer/Render.h"

namespace lens {

constexpr size_t maxRowsPerRequest = 1000;
constexpr size_t bytesPerPiece = 100'000;

Expected<Json> onDiff(const PageQuery &, const ShownDiff &shownDiff) {
  const Excerpt &excerpt = shownDiff.excerpt;
  Json hunks = Json::array();
  for (Hunk hunk : findHunks(excerpt.rows))
    hunks.push_back({hunk.begin, hunk.end});
  return Json{{"rows", excerpt.rows.size()},
              {"lines", std::max(excerpt.diff.before.lineCount(),
                                 excerpt.diff.after.lineCount())},
              {"hunks", std::move(hunks)}};
}

Expected<Json> onRows(const PageQuery &query, const ShownDiff &shownDiff) {
  auto indices = query.params.at("rows").get<std::vector<size_t>>();
  const Excerpt &excerpt = shownDiff.excerpt;
  if (indices.size() > maxRowsPerRequest)
    return createStringError("ask for at most " + Twine(maxRowsPerRequest) +
                             " rows");
  Json rows = Json::array();
  for (size_t index : indices) {
    if (index >= excerpt.rows.size())
      return createStringError("there is no such row");
    const Row &row = excerpt.rows[index];
    rows.push_back(renderRow(
        excerpt.diff, row,
        highlight(excerpt.diff, row, shownDiff.before, shownDiff.after)));
  }
  return rows;
}

/// The row that corresponds to a line of any step.
static size_t findRowFor(const SourceMap &sources, const ShownDiff &shownDiff,
                         size_t step, unsigned line) {
  DiffSide side = step <= shownDiff.base || shownDiff.step > sources.lastStep()
                      ? DiffSide::Before
                      : DiffSide::After;
  if (size_t wanted = shownDiff.stepOn(side); step != wanted) {
    ArrayRef<OpLink> ops = sources.trace.steps[step].ir->ops();
    size_t next =
        std::ranges::lower_bound(ops, line, {}, &OpLink::line) - ops.begin();
    OpAt op{step, static_cast<OpIndex>(std::min(next, ops.size() - 1))};
    line = sources.printedLineOf(
        {wanted, counterpartOf(sources.links(), op, wanted)});
  }
  return shownDiff.excerpt.rowNear(side, line);
}

static std::string functionOnLine(const Listing &listing, unsigned line) {
  Id op = opAtLineNumber(listing, line);
  for (FunctionSummary &function : listFunctions(listing))
    if (function.holds(op))
      return std::move(function.name);
  return "";
}

namespace {

/// The ops of one step that the selection lights.
struct Relatives {
  std::vector<OpIndex> ops;
  /// The op that best stands for the selection there, or `noId`.
  OpIndex nearest = noId;
};

} // namespace

static Relatives findRelatives(const PageQuery &query, size_t step) {
  if (step > query.sources.lastStep())
    return {};
  if (std::optional<OpAt> op = query.selectedOp())
    return {relativesOf(query.sources.links(), *op, step),
            counterpartOf(query.sources.links(), *op, step)};
  Json source = query.params.value("source", Json());
  if (source.is_null())
    return {};
  std::vector<OpIndex> ops = query.frontEndMap(step)->opsOn(
      source.at("file").get<std::string>(), source.at("line"));
  return {ops, ops.empty() ? noId : ops.back()};
}

static Json locateRelatives(const PageQuery &query,
                            const ShownDiff &shownDiff) {
  const SourceMap &sources = query.sources;
  Json result = {{"nearest", Json::object()}, {"function", ""}};
  std::vector<size_t> rows;
  for (DiffSide side : {DiffSide::Before, DiffSide::After}) {
    const char *name = side == DiffSide::Before ? "before" : "after";
    size_t step = shownDiff.stepOn(side);
    result[name] = Json::array();
    Relatives relatives = findRelatives(query, step);
    if (relatives.nearest == noId)
      continue;
    std::vector<unsigned> lines;
    for (OpIndex relative : relatives.ops) {
      lines.push_back(sources.printedLineOf({step, relative}));
      result[name].push_back(lines.back() + 1);
    }
    llvm::append_range(rows, shownDiff.excerpt.rowsOf(side, lines));
    unsigned nearest = sources.printedLineOf({step, relatives.nearest});
    result["nearest"][name] = nearest + 1;
    if (!lines.empty() || result["function"].get<std::string>().empty())
      result["function"] =
          functionOnLine(*sources.trace.steps[step].listing(), nearest);
  }
  llvm::sort(rows);
  rows.erase(llvm::unique(rows), rows.end());
  result["rows"] = rows;
  return result;
}

Expected<Json> onLocate(const PageQuery &query, const ShownDiff &shownDiff) {
  Json result = locateRelatives(query, shownDiff);
  result["anchorRow"] = nullptr;
  // It may be left over from an earlier trace.
  if (Json anchor = query.params.value("anchor", Json());
      !anchor.is_null() &&
      anchor.at("step").get<size_t>() <= query.sources.lastStep())
    result["anchorRow"] =
        findRowFor(query.sources, shownDiff, anchor.at("step"),
                   anchor.at("line").get<unsigned>() - 1);
  return result;
}

Expected<Json> onLine(const PageQuery &query, const ShownDiff &shownDiff) {
  const Text &text = shownDiff.on(query.side()).listing.text;
  unsigned line = query.params.at("line").get<unsigned>() - 1;
  if (line >= text.lineCount())
    return createStringError("there is no such line");
  StringRef whole = text[text.line(line)].ltrim();
  StringRef rest = whole.substr(query.params.at("offset").get<size_t>());
  StringRef piece = takeWholeCharacters(rest, bytesPerPiece);
  return Json{{"text", piece},
              {"end", whole.size() - rest.size() + piece.size()},
              {"size", whole.size()}};
}

} // namespace lens
