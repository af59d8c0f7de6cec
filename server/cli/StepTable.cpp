#include "server/cli/StepTable.h"
#include "lib/Diff/Highlight.h"
#include "llvm/Support/Locale.h"
#include "llvm/Support/WithColor.h"

namespace lens {

using llvm::WithColor;

constexpr size_t contextRows = 3;
/// Leaves room for inner steps, which are not known in advance.
constexpr size_t minLabelWidth = 26;
constexpr size_t maxLabelWidth = 44;

static size_t widthOf(StringRef text) {
  int columns = llvm::sys::locale::columnWidth(text);
  return columns < 0 ? text.size() : columns;
}

std::string labelOf(const StepName &step) {
  std::string label = step.pass;
  SmallVector<StringRef> anchors;
  StringRef(step.anchor).split(anchors, '/', -1, /*KeepEmpty=*/false);
  for (StringRef anchor : llvm::reverse(anchors)) {
    size_t room = anchor.data() == anchors.front().data() ? 2 : 5;
    if (label.size() + anchor.size() + room > maxLabelWidth)
      return "…(" + label + ")";
    label = (anchor + "(" + label + ")").str();
  }
  return label;
}

static std::string summarize(const OpCounts &counts) {
  std::vector<std::string> parts;
  for (auto [count, word] :
       {std::pair(counts.added, "added"), std::pair(counts.removed, "removed"),
        std::pair(counts.changed, "changed"), std::pair(counts.moved, "moved")})
    if (count > 0)
      parts.push_back(formatv("{0:N} {1}", count, word));
  return llvm::join(parts, ", ");
}

StepTable::StepTable(const Trace &trace, const StepFilter &filter)
    : filter(filter), width(minLabelWidth),
      isTimed(trace.capabilities.hasTimes) {
  for (const TracedStep &step : trace.steps)
    width =
        std::max(width, std::min(widthOf(labelOf(step.name)), maxLabelWidth));
}

/// The cells are the number, pass, status, time, ops and changes.
void StepTable::printRow(ArrayRef<StringRef> cells, raw_ostream &os) const {
  std::string row = formatv("{0,4}  {1}", cells[0], cells[1]);
  row.append(6 + width - std::min(6 + width, widthOf(row)), ' ');
  row += formatv("  {0,-9}", cells[2]);
  if (isTimed)
    row += formatv("  {0,10}", cells[3]);
  row += formatv("  {0,7}  {1}", cells[4], cells[5]);
  os << StringRef(row).rtrim() << '\n';
}

static std::string spellCount(std::optional<size_t> count) {
  return count ? formatv("{0:N}", *count).str() : "";
}

static std::string describeFailedChunks(const StepOutcome &outcome) {
  StringRef expected = outcome.isAnnounced ? "as expected" : "";
  if (!outcome.succeeded() || outcome.failedChunks.empty())
    return expected.str();
  auto numbers = llvm::map_range(outcome.failedChunks, [](unsigned chunk) {
    return std::to_string(chunk + 1);
  });
  return formatv("{0} {1} failed{2}{3}",
                 outcome.failedChunks.size() == 1 ? "chunk" : "chunks",
                 llvm::join(numbers, ", "), expected.empty() ? "" : " ",
                 expected);
}

static StringRef describeStatus(StepStatus status, ExceededLimit limit) {
  constexpr std::array<StringRef, 4> excesses = {
      "", "timed out", "out of memory", "too much output"};
  return limit == ExceededLimit::None ? nameOf(status)
                                      : excesses[llvm::to_underlying(limit)];
}

void StepTable::printInput(const TracedStep &input, raw_ostream &os) const {
  std::optional<FilteredStep> shown =
      StepFilter{.function = filter.function}.apply(input);
  printRow({"step", "pass", "status", "time", "ops", ""}, os);
  printRow({"0", "(input)", "", "", spellCount(shown ? shown->ops : 0),
            describeFailedChunks(input.outcome)},
           os);
}

void StepTable::print(const std::string &number, const TracedStep &step,
                      raw_ostream &os, function_ref<void()> afterRow) const {
  std::optional<FilteredStep> shown = filter.apply(step);
  if (!shown)
    return;
  size_t depth = llvm::count(number, '.');
  bool hasTime = depth == 0 && step.provenance;
  std::string changes = summarize(shown->changes.value_or(OpCounts()));
  if (step.outcome.isPartlyKnown)
    changes = "not shown in full by the log";
  if (std::string failures = describeFailedChunks(step.outcome);
      !failures.empty())
    changes += (changes.empty() ? "" : "; ") + failures;
  printRow(
      {number, std::string(2 * depth, ' ') + labelOf(step.name),
       describeStatus(shown->status, step.outcome.limit),
       hasTime ? formatv("{0:F1} ms", step.outcome.milliseconds).str() : "",
       spellCount(shown->ops), changes},
      os);
  if (StringRef output = StringRef(step.outcome.output).rtrim();
      !output.empty())
    for (StringRef line : llvm::split(output, '\n'))
      os << "      | " << line << '\n';
  if (afterRow)
    afterRow();
  // The step's diff has all that its inner steps did.
  if (depth == 0 && !shown->rows.empty())
    printDiff(*step.diff(), shown->rows, os);
  for (size_t inner = 1; step.inner && inner <= step.inner->ended; ++inner)
    print(number + "." + std::to_string(inner), step.inner->steps[inner], os);
}

static void printLine(char sign, ArrayRef<Span> spans,
                      raw_ostream::Colors color, raw_ostream &os) {
  bool isColored = os.has_colors() && sign != ' ';
  if (isColored)
    os.changeColor(color);
  os << sign;
  for (const Span &span : spans) {
    if (isColored && span.isMarked)
      (os.reverseColor() << span.text).resetColor().changeColor(color);
    else
      os << span.text;
  }
  if (isColored)
    os.resetColor();
  os << '\n';
}

static void printDiffRow(const Diff &diff, const Row &row, raw_ostream &os) {
  HighlightedRow text = highlight(diff, row);
  if (row.kind == RowKind::Same)
    return printLine(' ', text.after, raw_ostream::SAVEDCOLOR, os);
  bool isMoved = row.kind == RowKind::Moved;
  if (row.before != noId)
    printLine(isMoved ? '<' : '-', text.before,
              isMoved ? raw_ostream::MAGENTA : raw_ostream::RED, os);
  if (row.after != noId)
    printLine(isMoved ? '>' : '+', text.after,
              isMoved ? raw_ostream::MAGENTA : raw_ostream::GREEN, os);
}

void printDiff(const Diff &diff, ArrayRef<Row> rows, raw_ostream &os) {
  std::vector<Hunk> hunks = findHunks(rows);
  size_t next = 0;
  for (auto [index, hunk] : llvm::enumerate(hunks)) {
    size_t begin = hunk.begin - std::min(hunk.begin, contextRows);
    if (index == 0 || begin > next) {
      next = begin;
      const Row &first = rows[begin];
      // Only the top of the listing can lack a line of context.
      WithColor(os, raw_ostream::CYAN) << formatv(
          "@@ -{0} +{1} @@", first.before == noId ? 1 : first.before + 1,
          first.after == noId ? 1 : first.after + 1);
      os << '\n';
    }
    for (; next < std::min(hunk.end + contextRows, rows.size()); ++next)
      printDiffRow(diff, rows[next], os);
  }
  if (!hunks.empty())
    os << '\n';
}

} // namespace lens
