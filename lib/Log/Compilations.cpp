#include "lib/Log/Compilations.h"
#include "lib/Log/AnchorOps.h"
#include "lib/Log/Similarity.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace lens {

/// Only the start of a dump is compared, so that a large log is split quickly.
constexpr size_t maxSampleLines = 400;
constexpr size_t maxSampleBytes = 1 << 20;
/// A pipeline that has this many passes in the same order has started again.
constexpr size_t passesOfRestart = 8;
constexpr size_t maxNamedFunctions = 3;

namespace {

struct Sample {
  Sample(const ReadBytes &log, const Dump &dump) {
    Dump start{.stretches = dump.stretches, .prefix = dump.prefix};
    uint64_t left = maxSampleBytes;
    for (uint64_t &size : llvm::make_second_range(start.stretches))
      left -= size = std::min(size, left);
    std::string whole = textOfDump(log, start);
    std::string text;
    size_t count = 0;
    for (StringRef line : llvm::split(whole, '\n')) {
      if (line.starts_with('#') || line.starts_with('!'))
        continue;
      if (++count > maxSampleLines)
        break;
      (text += line) += '\n';
      line = line.ltrim();
      if (StringRef op = opNameOnLine(
              line.starts_with('%') ? line.split(" = ").second : line);
          !op.empty() && op != moduleOpName) {
        ++opsByDialect[op.split('.').first];
        ++ops;
      }
      if (OpKey key = definitionOn(line); !key.symbol.empty())
        symbols.insert(key.symbol);
    }
    lines = lineFeatures(text);
  }

  bool hasOtherSymbolsThan(const Sample &other) const {
    return !symbols.empty() && !other.symbols.empty() &&
           llvm::none_of(symbols.keys(), [&](StringRef symbol) {
             return other.symbols.contains(symbol);
           });
  }

  /// From 0 to 1: how far the shares that each dialect has of their ops
  /// overlap.
  double dialectsInCommonWith(const Sample &other) const {
    double overlap = 0;
    for (const auto &[dialect, count] : opsByDialect)
      overlap += std::min(count / ops, other.opsByDialect.lookup(dialect) /
                                           std::max(other.ops, 1.0));
    return overlap;
  }

  Features lines;
  llvm::StringMap<double> opsByDialect;
  double ops = 0;
  llvm::StringSet<> symbols;
};

class Splitter {
public:
  Splitter(const ReadBytes &log, ArrayRef<Dump> dumps)
      : log(log), dumps(dumps),
        marksOutermost(llvm::any_of(dumps, std::mem_fn(&Dump::looksOutermost))),
        hasInputs(dumps.front().banner.isBefore) {}

  /// Must be asked of each dump in turn. If it shows that a new compilation has
  /// begun, gives the first dump of that.
  std::optional<size_t> findStart(size_t id);

private:
  bool hasWholeModule(const Dump &dump) const {
    return dump.top.name == moduleOpName &&
           (dump.looksOutermost || !marksOutermost || &dump == &dumps.back());
  }
  /// How many passes repeat the start of the compilation, from this dump on.
  size_t countRepeatedPasses(size_t id) const;
  /// Whether it is the input of a pass, and the dump before is a result.
  bool followsResult(size_t id) const {
    return hasInputs && lastModuleId + 1 == id && dumps[id].banner.isBefore &&
           !dumps[id - 1].banner.isBefore && hasWholeModule(dumps[id]);
  }
  bool isInModule(size_t module, const OpKey &op) const;
  size_t firstDumpOfProgram(size_t id) const;
  bool isNewProgram(size_t id, const Sample &sample) const;

  const ReadBytes &log;
  ArrayRef<Dump> dumps;
  const bool marksOutermost;
  const bool hasInputs;
  /// The first dump of the current compilation.
  size_t first = 0;
  std::optional<Sample> firstSample;
  /// Null until the compilation has dumped a whole module.
  std::optional<Sample> lastModule;
  size_t lastModuleId = 0;
  /// Whether the dump before has a whole module.
  bool followsModule = false;
  /// Whether some input has been the same as the result before it.
  bool hasAdjacentPasses = false;
};

} // namespace

/// The passes in the order of their first runs, which is the same for any
/// number of functions.
static std::vector<StringRef> firstPassesOf(ArrayRef<Dump> dumps,
                                            size_t count) {
  constexpr size_t maxDumpsRead = 100'000;
  llvm::SmallSetVector<StringRef, passesOfRestart> passes;
  for (const Dump &dump : dumps.take_front(maxDumpsRead))
    if (passes.size() == count ||
        (passes.insert(dump.banner.pass) && passes.size() == count))
      break;
  return {passes.begin(), passes.end()};
}

size_t Splitter::countRepeatedPasses(size_t id) const {
  if (dumps[id].banner.pass != dumps[first].banner.pass)
    return 0;
  std::vector<StringRef> passes =
      firstPassesOf(dumps.slice(first, id - first), passesOfRestart);
  return passes == firstPassesOf(dumps.drop_front(id), passes.size())
             ? passes.size()
             : 0;
}

bool Splitter::isInModule(size_t module, const OpKey &op) const {
  std::vector<AnchorOp> ops =
      findAnchorOps(textOfDump(log, dumps[module]), {op.name});
  return llvm::any_of(llvm::drop_begin(ops),
                      [&](const AnchorOp &other) { return other.key == op; });
}

bool Splitter::isNewProgram(size_t id, const Sample &sample) const {
  double toLast = similarityOf(lastModule->lines, sample.lines);
  bool hasOtherSymbols = sample.hasOtherSymbolsThan(*lastModule);
  // No pass brings back the input's dialects once they are lowered.
  if (double toLastDialects = sample.dialectsInCommonWith(*lastModule);
      toLastDialects < 0.3 &&
      sample.dialectsInCommonWith(*firstSample) > toLastDialects + 0.25 &&
      (hasWholeModule(dumps[id]) || !isInModule(lastModuleId, dumps[id].top)))
    return true;
  // A pass may rename all functions, or lower all ops, but seldom does both.
  // Nothing is renamed between two adjacent passes, or after a failure.
  bool hasGap = followsResult(id) && hasAdjacentPasses && toLast < 1;
  if (hasWholeModule(dumps[id]) && hasOtherSymbols &&
      (toLast < 0.3 || hasGap || dumps[id - 1].banner.hasFailed))
    return true;

  size_t repeated = countRepeatedPasses(id);
  if (repeated == 0)
    return false;
  if (!hasWholeModule(dumps[id]) || !hasWholeModule(dumps[first]) ||
      hasOtherSymbols || hasGap ||
      similarityOf(firstSample->lines, sample.lines) > toLast)
    return true;
  // Passes that run again on their own result change little. But a log of one
  // pass alone lacks all that ran in between.
  return repeated > 1 ? toLast < 0.8 : toLast < 0.5 && !followsResult(id);
}

/// Nested passes may have run on a program before its first whole module.
size_t Splitter::firstDumpOfProgram(size_t id) const {
  size_t next = lastModuleId + 1;
  return next < id && hasWholeModule(dumps[id]) &&
                 !isInModule(lastModuleId, dumps[next].top) &&
                 isInModule(id, dumps[next].top)
             ? next
             : id;
}

std::optional<size_t> Splitter::findStart(size_t id) {
  const Dump &dump = dumps[id];
  bool isModule = hasWholeModule(dump);
  // The runs of nested passes take turns, and so repeat the first pass anyway.
  bool mayStart = lastModule && dump.banner.isBefore == hasInputs &&
                  (isModule || followsModule);
  bool isOnModule = isModule && dump.subject() == dump.top;
  if (dump.banner.subject && !isOnModule && !followsModule)
    mayStart &= dump.subject() == dumps[first].subject();
  followsModule = isOnModule;
  if (id > 0 && !isModule && !mayStart)
    return std::nullopt;

  Sample sample(log, dump);
  bool starts = id == 0 || (mayStart && isNewProgram(id, sample));
  hasAdjacentPasses |=
      lastModule && followsResult(id) && sample.lines == lastModule->lines;
  if (starts) {
    hasAdjacentPasses = false;
    first = firstDumpOfProgram(id);
    firstSample = first == id ? sample : Sample(log, dumps[first]);
    lastModule.reset();
  }
  if (isModule) {
    lastModule = std::move(sample);
    lastModuleId = id;
  }
  return starts ? std::optional(first) : std::nullopt;
}

std::vector<std::vector<Dump>> splitCompilations(const ReadBytes &log,
                                                 std::vector<Dump> dumps) {
  std::vector<size_t> starts;
  Splitter splitter(log, dumps);
  for (size_t id : llvm::seq(dumps.size()))
    if (std::optional<size_t> start = splitter.findStart(id))
      starts.push_back(*start);
  std::vector<std::vector<Dump>> compilations(starts.size());
  for (size_t index : llvm::reverse(llvm::seq<size_t>(1, starts.size()))) {
    auto start = dumps.begin() + static_cast<ptrdiff_t>(starts[index]);
    std::move(start, dumps.end(), std::back_inserter(compilations[index]));
    dumps.erase(start, dumps.end());
  }
  compilations.front() = std::move(dumps);
  return compilations;
}

std::string nameOfCompilation(StringRef ir) {
  std::vector<std::string> names;
  std::string fallback = "module";
  for (StringRef line : llvm::split(ir, '\n')) {
    OpKey key = definitionOn(line);
    if (key.symbol.empty())
      continue;
    if (fallback == "module")
      fallback = key.symbol;
    if (!key.isFunction() || line.split('@').first.contains(" private "))
      continue;
    if (names.size() == maxNamedFunctions)
      return llvm::join(names, ", ") + ", …";
    names.push_back(std::move(key.symbol));
  }
  return names.empty() ? fallback : llvm::join(names, ", ");
}

} // namespace lens
