#include "server/cli/TraceReport.h"
#include "lib/Diff/Highlight.h"
#include "server/cli/PatternReport.h"
#include "server/viewer/Render.h"
#include "llvm/Support/WithColor.h"

using llvm::WithColor;

namespace lens {

constexpr size_t contextRows = 3;

std::string labelOf(const StepName &step) {
  std::string label = step.pass;
  SmallVector<StringRef> anchors;
  StringRef(step.anchor).split(anchors, '/', -1, /*KeepEmpty=*/false);
  for (StringRef anchor : llvm::reverse(anchors))
    label = (anchor + "(" + label + ")").str();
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

StepTable::StepTable(const Trace &trace)
    : width(StringRef("(input)").size()), isTimed(trace.capabilities.hasTimes) {
  for (const TracedStep &step : llvm::drop_begin(trace.steps))
    width = std::max(width, labelOf(step.name).size());
}

void StepTable::print(size_t number, const TracedStep &step,
                      raw_ostream &os) const {
  auto printRow = [&](StringRef index, StringRef label, StringRef status,
                      StringRef time, StringRef ops, StringRef changes) {
    std::string row = formatv(
        "{0,4}  {1}{2}  {3,-9}  {4,10}  {5,9}  {6}", index, label,
        std::string(width - label.size(), ' '), status, time, ops, changes);
    os << StringRef(row).rtrim() << '\n';
  };

  std::string ops = step.ir ? formatv("{0:N}", step.counts.ops).str() : "";
  if (number == 0) {
    printRow("step", "pass", "status", isTimed ? "time" : "", "ops", "");
    printRow("0", "(input)", "", "", ops, "");
    return;
  }
  bool hasTime = isTimed && step.provenance;
  printRow(std::to_string(number), labelOf(step.name),
           nameOf(step.outcome.status),
           hasTime ? formatv("{0:F1} ms", step.outcome.milliseconds).str() : "",
           ops, summarize(step.counts.changes));
  if (StringRef output = StringRef(step.outcome.output).rtrim();
      !output.empty())
    for (StringRef line : llvm::split(output, '\n'))
      os << "      | " << line << '\n';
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

static void printRow(const Diff &diff, const Row &row, raw_ostream &os) {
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

void printDiff(const Diff &diff, raw_ostream &os) {
  std::vector<Hunk> hunks = diff.hunks();
  size_t next = 0;
  for (auto [index, hunk] : llvm::enumerate(hunks)) {
    size_t begin = hunk.begin - std::min(hunk.begin, contextRows);
    if (index == 0 || begin > next) {
      next = begin;
      const Row &first = diff.rows[begin];
      // Only the top of the listing can lack a line of context.
      WithColor(os, raw_ostream::CYAN) << formatv(
          "@@ -{0} +{1} @@", first.before == noId ? 1 : first.before + 1,
          first.after == noId ? 1 : first.after + 1);
      os << '\n';
    }
    for (; next < std::min(hunk.end + contextRows, diff.rows.size()); ++next)
      printRow(diff, diff.rows[next], os);
  }
  if (!hunks.empty())
    os << '\n';
}

/// Prints an object that is not empty, and leaves it open for more fields.
static void printUnclosed(const Json &object, StringRef indent,
                          raw_ostream &os) {
  std::string text = printJson(object, /*isPretty=*/true);
  llvm::ListSeparator newline("\n");
  for (StringRef line : llvm::split(StringRef(text).rsplit('\n').first, '\n'))
    os << newline << indent << line;
}

void TraceJson::print(const SourceMap &sources, raw_ostream &os) const {
  const Trace &trace = sources.trace;
  if (ofTrace.empty()) {
    os << '{';
  } else {
    printUnclosed(ofTrace, "", os);
    os << ',';
  }
  os << "\n  \"steps\": [";
  for (size_t number : llvm::seq<size_t>(1, trace.ended + 1)) {
    TracedStep step = withDiffs ? source.loadStep(number) : trace.steps[number];
    Json entry = renderStep(step, sources.file);
    if (!trace.capabilities.holdsAllIR && !step.ir)
      for (const char *count : {"ops", "added", "removed", "changed", "moved"})
        entry[count] = nullptr;
    entry["output"] = step.outcome.output;
    if (withDiffs && step.diff()) {
      std::string diff;
      llvm::raw_string_ostream diffStream(diff);
      printDiff(*step.diff(), diffStream);
      entry["diff"] = std::move(diff);
    }
    if (!trace.hasPatternsOf(step))
      entry["observed"] = false;
    if (number == trace.ended)
      entry.update(ofLastStep);
    os << (number == 1 ? "\n" : ",\n");
    printUnclosed(entry, "    ", os);

    if (withPatterns) {
      os << ",\n      \"patterns\": [";
      if (const Provenance *provenance = step.provenance.get()) {
        PatternReport report{sources, number, *provenance, provenance->events};
        llvm::ListSeparator comma(",");
        for (const PatternEvent &event : report.events)
          os << comma << "\n        " << printJson(report.toJson(event));
      }
      os << ']';
    }
    os << "\n    }";
  }
  os << "\n  ]\n}\n";
}

} // namespace lens
