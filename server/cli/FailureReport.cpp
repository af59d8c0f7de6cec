#include "server/cli/FailureReport.h"
#include "lib/Support/Strings.h"
#include "lib/Trace/RewriteVerdict.h"
#include "server/cli/PatternReport.h"

namespace lens {

constexpr unsigned maxWholeLines = 30;
constexpr unsigned linesAround = 6;
constexpr size_t maxLineBytes = 200;

static std::string describe(const Crash::Op &op) {
  if (op.line == 0)
    return op.name;
  return formatv("{0}, {1}{2}", op.name,
                 op.file.empty() ? "line " : op.file + ":", op.line);
}

void printCrash(const Crash &crash, raw_ostream &os) {
  std::string rows;
  auto add = [&](StringRef label, const std::string &value) {
    if (!value.empty())
      rows += formatv("  {0,-14}{1}\n", label, value);
  };
  add("inner pass", crash.innerPass);
  add("transform op", describe(crash.transform));
  add("function", crash.function.empty() ? "" : "@" + crash.function);
  add("pattern", crash.pattern);
  add("op", describe(crash.op));
  add("last touched", describe(crash.lastTouched));
  if (!crash.stack.empty())
    rows += "  stack, innermost frame first:\n";
  for (const std::string &frame : crash.stack)
    rows += "    " + frame + '\n';
  if (rows.empty())
    return;
  os << (crash.wasStopped ? "Where it was stopped" : "Where it crashed");
  if (crash.chunk)
    os << " on chunk " << *crash.chunk + 1;
  os << ":\n" << rows;
}

static PatternReport triesOnIllegalOp(const SourceMap &sources,
                                      const Provenance &failed) {
  return {sources, sources.trace.ended, failed,
          eventsOn(failed, failed.illegalOp)};
}

/// A failed pass leaves no links. So this is the nearest line that reads as the
/// op did, or else that has its name.
static std::optional<unsigned> findAgain(const SourceMap &sources, OpAt op,
                                         const Text &text) {
  const Text &input = sources.trace.steps[op.step].ir->text();
  unsigned oldLine = sources.printedLineOf(op);
  StringRef oldText = input[input.line(oldLine)];
  StringRef name = sources.nameOf(op);
  auto distance = [&](unsigned line) {
    return std::pair(text[text.line(line)] != oldText,
                     llvm::AbsoluteDifference(line, oldLine));
  };
  std::optional<unsigned> best;
  for (unsigned line : llvm::seq(text.lineCount()))
    if (text[text.line(line)].contains(name) &&
        (!best || distance(line) < distance(*best)))
      best = line;
  return best;
}

static void printFailedIR(const SourceMap &sources, OpAt op, const Text &text,
                          raw_ostream &os) {
  std::optional<unsigned> marked = findAgain(sources, op, text);
  unsigned begin = 0;
  unsigned end = text.lineOf(text.str().rtrim().size()) + 1;
  if (unsigned count = end; count > maxWholeLines) {
    unsigned middle = marked.value_or(0);
    begin = middle - std::min(middle, linesAround);
    end = std::min(end, middle + linesAround + 1);
    os << formatv("Of the {0:N} lines of IR at the failure (--json has all):\n",
                  count);
  } else {
    os << "The IR at the failure:\n";
  }
  for (unsigned line : llvm::seq(begin, end))
    os << formatv("{0} {1,6} | {2}\n", line == marked ? '>' : ' ', line + 1,
                  abbreviate(text[text.line(line)], maxLineBytes));
}

void printIllegalOp(const SourceMap &sources, const Provenance &failed,
                    raw_ostream &os) {
  OpAt op{sources.lastStep(), failed.illegalOp};
  os << "\nThe conversion gave up on this op";
  if (std::optional<unsigned> line = sources.sourceLineOf(op))
    os << ", from line " << *line;
  os << ":\n  " << sources.textOf(op) << '\n';

  PatternReport tries = triesOnIllegalOp(sources, failed);
  if (!tries.events.empty()) {
    os << "The patterns tried on it, and on what came of it:\n";
    tries.print("  ", os);
  }
  if (llvm::none_of(tries.events, [&](const PatternEvent &event) {
        return event.opName == failed.illegalOpName;
      }))
    os << "The pass has no pattern for '" << failed.words[failed.illegalOpName]
       << "'.\n";
  if (const auto &text = sources.trace.latest().failedText;
      text && !text->empty())
    printFailedIR(sources, op, Text(*text), os);
  os << '\n';
}

Json illegalOpToJson(const SourceMap &sources, const Provenance &failed) {
  OpAt op{sources.lastStep(), failed.illegalOp};
  PatternReport tries = triesOnIllegalOp(sources, failed);
  Json patterns = Json::array();
  for (const PatternEvent &event : tries.events)
    patterns.push_back(tries.toJson(event));
  return {{"op", failed.words[failed.illegalOpName]},
          {"line", sources.sourceLineOf(op)},
          {"text", sources.textOf(op)},
          {"patterns", std::move(patterns)}};
}

} // namespace lens
