#include "server/trace/ScriptRun.h"
#include "lib/Diff/ShownListing.h"
#include "lib/Navigation/References.h"
#include "lib/Support/Strings.h"
#include "server/trace/ExpandedStep.h"
#include "server/trace/ReadThrough.h"
#include "server/trace/Sources.h"

namespace lens {

constexpr StringLiteral interpreter = "transform-interpreter";
constexpr size_t maxEntries = 10;

static bool mentions(StringRef text, StringRef word) {
  return findFast(text, word) != StringRef::npos;
}

/// The first RUN line that runs a script, or else the interpreter by itself.
static PipelineChoice pipelineOf(const Snapshot &file) {
  for (RunLine &line : findRunLines(file.text(), file.name))
    if (line.pipeline.problem.empty() &&
        mentions(line.pipeline.text, interpreter))
      return std::move(line.pipeline);
  return {interpreter.str(), PipelineSource::RunLine};
}

/// A library of scripts has none, and is not meant to run by itself.
static bool hasPayload(const Listing &listing, Range chunk) {
  auto startOf = [](const OpSyntax &op) { return op.range.begin; };
  Id op = std::ranges::lower_bound(listing.ops, chunk.begin, {}, startOf) -
          listing.ops.begin();
  while (op < listing.ops.size() && startOf(listing.ops[op]) < chunk.end) {
    const OpSyntax &syntax = listing.ops[op];
    if (syntax.kind == OpKind::Container)
      ++op;
    else if (syntax.kind == OpKind::Declaration ||
             listing.opName(op).starts_with("transform."))
      op = syntax.nestedEnd;
    else
      return true;
  }
  return false;
}

std::vector<Range> ScriptRuns::findScripts(const Snapshot &file) {
  constexpr StringLiteral sequence = "transform.named_sequence";
  if (!mentions(file.text().str(), sequence))
    return {};
  std::optional<Pipeline> pipeline =
      llvm::expectedToOptional(pipelineOf(file).parse());
  std::vector<Range> chunks =
      pipeline ? pipeline->chunksOf(file.text()) : std::vector<Range>();
  std::erase_if(chunks, [&](Range chunk) {
    return !mentions(file.text()[chunk], sequence) ||
           !hasPayload(file.listing(), chunk);
  });
  return chunks;
}

namespace {

/// Puts what one expanded step tells at its places in the text.
class ScriptReader {
public:
  ScriptReader(const SourceMap &sources, const Listing &listing,
               const ExpandedStep &expanded, ScriptRun &run)
      : sources(sources), listing(listing), expanded(expanded), run(run) {}

  void read() {
    for (const HandleState &state : expanded.expansion.handles)
      addHandle(state);
    const Expansion &expansion = expanded.expansion;
    run.isCut |= expansion.lacksHandles || expansion.isCut;
    const StepOutcome &outcome = sources.trace.steps[expanded.step].outcome;
    // The innermost step that has failed comes last.
    for (const InnerStep &step : llvm::reverse(expansion.steps))
      if (outcome.isFailure() && step.kind == InnerKind::Transform &&
          (step.status == StepStatus::Failed ||
           step.status == StepStatus::Crashed))
        return addFailure(step, firstError(outcome.diagnostics));
  }

private:
  /// A result or a block argument, as a name and a number in its group.
  using Definition = std::pair<Id, unsigned>;

  /// The op of the text that an op of the step's input stems from, or `noId`.
  Id writtenOp(OpIndex op) const {
    OpIndex root =
        op == noId ? noId : rootOf(sources.links(), {expanded.step - 1, op}).op;
    Id offset = root == noId ? noId : sources.links()[0]->ops[root].source;
    return offset == noId ? noId : listing.opAt(offset);
  }

  /// Each region of the op may have an argument of that number.
  SmallVector<Definition> findDefinitions(const HandleState &state) const {
    Id op = writtenOp(state.definer);
    SmallVector<Definition> found;
    if (op == noId)
      return found;
    DenseMap<Id, unsigned> counts;
    for (Id id : listing.namesIn(listing.ops[op].range)) {
      const Name &name = listing.names[id];
      if (name.op != op || name.kind != NameKind::Value || name.isUse() ||
          listing.isResult(name) == state.isArgument)
        continue;
      unsigned size = 1;
      groupSuffix(listing, id).substr(1).getAsInteger(10, size);
      unsigned first =
          std::exchange(counts[name.region], counts[name.region] + size);
      if (first <= state.number && state.number < first + size)
        found.emplace_back(id, state.number - first);
    }
    return found;
  }

  void addHandle(const HandleState &state) {
    Id user = writtenOp(expanded.expansion.steps[state.step].root);
    for (auto [definition, result] : findDefinitions(state)) {
      if (state.isResult) {
        addState(definition, result, state);
        continue;
      }
      for (Id use : usesIn(user, definition, result)) {
        addState(use, result, state);
        // A block's argument is as its first use finds it.
        if (state.isArgument &&
            firstUses.try_emplace(definition, use).first->second == use)
          addState(definition, result, state);
      }
    }
  }

  SmallVector<Id> usesIn(Id op, Id definition, unsigned result) const {
    if (op == noId)
      return {};
    return llvm::filter_to_vector(listing.namesIn(listing.ops[op].range),
                                  [&](Id id) {
                                    const Name &name = listing.names[id];
                                    return name.op == op && name.isUse() &&
                                           name.definition == definition &&
                                           resultNumber(listing, id) == result;
                                  });
  }

  void addState(Id name, unsigned result, const HandleState &state) {
    // One op may have a handle as several of its operands.
    if (!seen.insert({name, result, state.step}).second)
      return;
    Range range = listing.names[name].range;
    HandleFacts &facts = run.handles[{range.begin, result}];
    ++facts.times;
    facts.size += state.size;
    for (const PayloadEntry &entry : state.entries) {
      Id source = writtenOp(entry.root);
      if (facts.entries.size() < maxEntries)
        facts.entries.push_back(
            {entry.op, entry.detail,
             source == noId ? std::nullopt
                            : std::optional(listing.ops[source].range.begin)});
    }
    if (!state.isConsumed)
      return;
    facts.isConsumed = true;
    if (Id consumer = writtenOp(state.consumer); consumer != noId)
      facts.consumer = listing.ops[consumer].name;
    consumedUses.try_emplace(state.step, range, facts.consumer);
  }

  void addFailure(const InnerStep &step, Diagnostic error) {
    Id op = writtenOp(step.root);
    if (op == noId)
      return;
    if (error.range && !listing.ops[op].range.contains(error.range->begin))
      error.notes.insert(error.notes.begin(),
                         {"the error is about this op", error.range});
    error.range = listing.ops[op].name;
    if (auto use = consumedUses.find(&step - expanded.expansion.steps.data());
        use != consumedUses.end()) {
      auto [range, consumer] = use->second;
      error.range = range;
      error.notes = {
          {"this op has consumed the payload of " + listing.text[range].str(),
           consumer}};
    }
    run.errors.push_back(std::move(error));
  }

  const SourceMap &sources;
  const Listing &listing;
  const ExpandedStep &expanded;
  ScriptRun &run;
  DenseMap<Id, Id> firstUses;
  DenseSet<std::tuple<Id, unsigned, Id>> seen;
  /// By inner step: the use, and the op that has consumed the handle.
  DenseMap<Id, std::pair<Range, std::optional<Range>>> consumedUses;
};

} // namespace

static ScriptRun runScripts(WorkerPool &workers, const SnapshotPtr &chunk,
                            const PipelineChoice &pipeline,
                            const std::stop_token &stop) {
  std::shared_ptr<TraceSource> source =
      makePipelineSource(workers, chunk, pipeline);
  const Trace &trace = source->trace();
  readThrough(*source, interpreter, stop);

  ScriptRun run;
  SourceMap sources(trace, chunk->text());
  for (auto [number, step] : llvm::enumerate(trace.steps)) {
    if (step.name.pass != interpreter || !canExpand(trace, number))
      continue;
    if (auto expanded = llvm::expectedToOptional(ExpandedStep::read(
            *source, sources, number, stop, {.wantsHandles = true})))
      ScriptReader(sources, chunk->listing(), *expanded, run).read();
  }
  return run;
}

std::shared_ptr<const ScriptRun> ScriptRuns::get(const Snapshot &file,
                                                 Range chunk, Deadline deadline,
                                                 const std::stop_token &stop) {
  // The tool's steps cannot be replayed.
  if (workers.toolchain.opt)
    return std::make_shared<ScriptRun>();
  PipelineChoice pipeline = pipelineOf(file);
  StringRef text = file.text()[chunk];
  auto alone =
      std::make_shared<Snapshot>(file.name, std::make_shared<Text>(text.str()));
  return runs.get(
      llvm::hash_combine(text, pipeline.text),
      [this, alone, pipeline](auto publish, const std::stop_token &stopWork) {
        publish(runScripts(workers, alone, pipeline, stopWork));
      },
      deadline, stop);
}

} // namespace lens
