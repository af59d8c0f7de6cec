#include "lib/Run/Stepper.h"
#include "lib/Document/Context.h"
#include "lib/Document/Source.h"
#include "lib/Run/BufferCauses.h"
#include "lib/Run/FailedTransform.h"
#include "lib/Run/Restore.h"
#include "lib/Run/RunningPass.h"
#include "lib/Run/Schedule.h"
#include "lib/Run/Settings.h"
#include "lib/Run/Tracker.h"
#include "lib/Run/Trial.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/MLIRMessages.h"
#include "lib/Trace/Chunks.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace lens {

/// Chunks must not share a context, which remembers names of resources.
struct Stepper::Part {
  Part(StringRef text, StringRef name, std::optional<Range> range)
      : source(text, name, range), collector(*context, source) {}

  std::unique_ptr<MLIRContext> context = createContext();
  Source source;
  DiagnosticCollector collector;
  FallbackAsmResourceMap resources;
  /// Null if it does not parse.
  OwningOpRef<Operation *> root;
  Schedule schedule;
  /// No further pass runs on it.
  bool hasFailed = false;
};

namespace {

/// A chunk as it was before a step, for the case that the step fails on it.
struct Backup {
  IRMapping mapping;
  OwningOpRef<Operation *> root;
};

} // namespace

Stepper::Stepper(std::string contents, std::string name, Pipeline pipeline)
    : input(std::move(contents)), bomSize(input.start()), name(std::move(name)),
      pipeline(std::move(pipeline)),
      printingFlags(llvm::expectedToOptional(printingFlagsOf(this->pipeline))
                        .value_or(OpPrintingFlags())) {}

Stepper::~Stepper() = default;

static void appendShifted(std::vector<Diagnostic> found, Offset shift,
                          std::vector<Diagnostic> &diagnostics) {
  shiftDiagnostics(found, shift);
  llvm::append_range(diagnostics, found);
}

void Stepper::addParts() {
  StringRef text = input.str().drop_front(bomSize);
  for (Range chunk : pipeline.chunksOf(input)) {
    std::optional<Range> range;
    if (chunk.size() < text.size())
      range = {chunk.begin - bomSize, chunk.end - bomSize};
    parts.push_back(std::make_unique<Part>(text, name, range));
    // `mlir-opt` has a `test` dialect that we lack.
    parts.back()->context->allowUnregisteredDialects(
        pipeline.allowsUnregisteredDialects() ||
        input[chunk].contains("test."));
  }
}

bool Stepper::hasCrashed(size_t step, size_t chunk) const {
  return llvm::is_contained(crashes, ChunkCrash(step, chunk));
}

bool Stepper::hasFailedChunks() const {
  return llvm::any_of(parts, [](const auto &part) { return part->hasFailed; });
}

bool Stepper::endFailedParts(const StepOutcome &outcome) {
  for (unsigned chunk : outcome.failedChunks)
    parts[chunk]->hasFailed = true;
  return !llvm::all_of(parts, [](const auto &part) { return part->hasFailed; });
}

StepOutcome Stepper::parse(Provenance &provenance, OnChunk onChunk) {
  addParts();
  StepOutcome outcome{StepStatus::Changed};
  DenseMap<Operation *, Offset> places;
  for (auto [chunk, part] : llvm::enumerate(parts)) {
    if (parts.size() > 1 && onChunk)
      onChunk(chunk);
    ParserConfig config(
        part->context.get(),
        !pipeline.has("mlir-very-unsafe-disable-verifier-on-parsing"),
        &part->resources);
    PassReproducerOptions reproducer;
    if (pipeline.isReproducer)
      reproducer.attachResourceParser(config);
    AsmParserState state;
    if (!hasCrashed(0, chunk) && loadIRDLDialects(pipeline, *part->context))
      part->root = pipeline.has("no-implicit-module")
                       ? part->source.parseOneOp(config, &state)
                       : OwningOpRef<Operation *>(
                             part->source.parse(config, &state).release());
    appendShifted(part->collector.take(), bomSize, outcome.diagnostics);
    if (!part->root) {
      outcome.failedChunks.push_back(chunk);
      continue;
    }
    for (const auto &definition : state.getOpDefs())
      places[definition.op] =
          part->source.offsetOf(definition.loc.Start) + bomSize;
  }
  if (!endFailedParts(outcome))
    outcome.status = StepStatus::Failed;
  markAnnounced(pipeline, input, outcome);
  if (!outcome.succeeded())
    return outcome;

  prepareForPasses();
  for (auto [op, line] : printed.ops) {
    // An op that a custom parser has built implicitly gets its parent's place.
    Operation *written = op;
    while (written && !places.contains(written))
      written = written->getParentOp();
    provenance.ops.push_back(
        {line, places.lookup_or(written, noId), noId, Origin::Kept});
  }
  return outcome;
}

bool Stepper::restore(ArrayRef<Assembly> chunks, Provenance &provenance) {
  addParts();
  if (chunks.size() != parts.size())
    return false;
  for (auto [assembly, part] : llvm::zip_equal(chunks, parts)) {
    ParserConfig config(part->context.get(), /*verifyAfterParse=*/false,
                        &part->resources);
    part->root = assemble(assembly, name, config).release().getOperation();
    if (!part->root)
      return false;
  }
  prepareForPasses();
  for (const PrintedOp &op : printed.ops)
    provenance.ops.push_back({op.line});
  return true;
}

void Stepper::prepareForPasses() {
  for (Part &part : llvm::make_pointee_range(parts)) {
    if (!only.empty())
      lens::narrowTo(cast<ModuleOp>(*part.root), only);
    if (pipeline.isConfined)
      watchRunningPasses(*part.context);
    // After a few passes, the op at fault is no longer in the user's file.
    part.context->printOpOnDiagnostic(true);
  }
  print();
}

void Stepper::loadDialects(const LoadedDialects &dialects) {
  for (auto [part, names] : llvm::zip(parts, dialects))
    for (const std::string &name : names)
      part->context->getOrLoadDialect(name);
}

LoadedDialects Stepper::loadedDialects() const {
  LoadedDialects dialects(parts.size());
  for (auto [part, names] : llvm::zip_equal(parts, dialects))
    for (Dialect *dialect : part->context->getLoadedDialects())
      names.insert(dialect->getNamespace().str());
  return dialects;
}

Expected<std::vector<StepName>> Stepper::schedule() {
  if (Error error = printingFlagsOf(pipeline).takeError())
    return error;
  for (Part &part : llvm::make_pointee_range(parts))
    if (Error error =
            schedulePipeline(pipeline, *part.context, nullptr,
                             part.root ? part.root->getName().getStringRef()
                                       : ModuleOp::getOperationName())
                .moveInto(part.schedule))
      return error;
  std::vector<StepName> names;
  for (const ScheduledStep &step : parts.front()->schedule)
    names.push_back(step.name);
  return names;
}

static Tracker::Mode trackingMode(MLIRContext &context, bool recordsDeclined) {
  static const bool canObserve = canObserveRewrites(context);
  if (!canObserve)
    return Tracker::Mode::Blind;
  return recordsDeclined ? Tracker::Mode::AppliedAndDeclined
                         : Tracker::Mode::Applied;
}

bool Stepper::runPart(Part &part, size_t step, StepOutcome &outcome,
                      std::vector<Diagnostic> &remarks) const {
  size_t dialects = part.context->getLoadedDialects().size();
  PassManager &manager = *part.schedule[step - 1].manager;
  observePasses(manager);
  FailedTransform transform;
  LogicalResult result = manager.run(*part.root);
  if (failed(result) && transform.culprit)
    appendShifted({{Severity::Remark,
                    formatv("'{0}' is the transform op that failed",
                            transform.culprit->name.getStringRef()),
                    part.source.locate(transform.culprit->location)}},
                  bomSize, remarks);
  outcome.hasLoadedDialects |=
      part.context->getLoadedDialects().size() != dialects;
  appendShifted(part.collector.take(), bomSize, outcome.diagnostics);
  return succeeded(result);
}

bool Stepper::isNested(size_t step) const {
  return !parts.front()->schedule[step - 1].name.anchor.empty();
}

bool Stepper::replay(size_t step) {
  StepOutcome outcome;
  bool hasSucceeded = true;
  for (auto [chunk, part] : llvm::enumerate(parts))
    if (!part->hasFailed)
      hasSucceeded &= !hasCrashed(step, chunk) &&
                      runPart(*part, step, outcome, outcome.diagnostics);
  return hasSucceeded;
}

StepOutcome Stepper::run(size_t step, bool recordsDeclined,
                         Provenance &provenance, OnChunk onChunk) {
  std::vector<Backup> backups(parts.size());
  for (auto [part, backup] : llvm::zip_equal(parts, backups))
    if (parts.size() > 1 && !part->hasFailed)
      backup.root = part->root->clone(backup.mapping);

  Tracker tracker(printed.ops,
                  trackingMode(*parts.front()->context, recordsDeclined),
                  isNested(step));
  StepOutcome outcome;
  std::vector<Diagnostic> remarks;
  innerDumps = {};
  if (parts.size() == 1)
    dumpInnerPasses(*parts.front()->schedule[step - 1].manager, printingFlags,
                    innerDumps);
  auto start = std::chrono::steady_clock::now();
  for (auto [chunk, part] : llvm::enumerate(parts)) {
    if (parts.size() > 1)
      onChunk(chunk);
    if (!part->hasFailed &&
        (hasCrashed(step, chunk) || !runPart(*part, step, outcome, remarks)))
      outcome.failedChunks.push_back(chunk);
  }
  outcome.milliseconds =
      std::chrono::duration<double, std::milli>(
          std::chrono::steady_clock::now() - start - innerDumps.time)
          .count();
  if (StringRef anchor = parts.front()->schedule[step - 1].unknownAnchor;
      !anchor.empty())
    outcome.diagnostics.push_back(
        {Severity::Warning,
         formatv("there is no op '{0}' for the pass to run on", anchor)});
  if (innerDumps.isDropped)
    outcome.diagnostics.push_back(
        {Severity::Remark, "the passes inside this one are not listed, since "
                           "their IR comes to more than 64 MB"});
  bool hasFailed = !endFailedParts(outcome);
  if (hasFailed) {
    outcome.status = StepStatus::Failed;
  } else {
    for (unsigned chunk : outcome.failedChunks) {
      parts[chunk]->root = std::move(backups[chunk].root);
      for (auto [index, op] : llvm::enumerate(printed.ops))
        if (Operation *copy = backups[chunk].mapping.lookupOrNull(op.op))
          tracker.reinstate(index, copy);
    }
    outcome.status = print() ? StepStatus::Changed : StepStatus::Unchanged;
  }
  provenance = std::move(tracker).finish(hasFailed ? ArrayRef<PrintedOp>()
                                                   : ArrayRef(printed.ops));
  if (outcome.status == StepStatus::Unchanged &&
      llvm::all_of(llvm::enumerate(provenance.ops), [](auto op) {
        return op.value().origin == Origin::Kept &&
               op.value().source == op.index();
      }))
    provenance.ops = {};
  // A conversion also fails for a value that it cannot cast, with no op at
  // fault.
  if (llvm::none_of(outcome.diagnostics, [](const Diagnostic &diagnostic) {
        return messages::isIllegalOp(diagnostic.message);
      })) {
    provenance.illegalOp = noId;
    provenance.illegalOpName = 0;
  }
  markAnnounced(pipeline, input, outcome);
  if (!outcome.isAnnounced)
    llvm::append_range(outcome.diagnostics, remarks);
  return outcome;
}

void Stepper::tryOut(ArrayRef<std::string> pipelines,
                     function_ref<void(std::optional<PassEffect>)> onEffect) {
  SmallVector<ModuleOp> modules;
  for (Part &part : llvm::make_pointee_range(parts))
    if (!part.hasFailed && isa<ModuleOp>(*part.root))
      modules.push_back(cast<ModuleOp>(*part.root));
  Trials(modules, printingFlags).run(pipelines, onEffect);
}

Expected<std::vector<BufferCause>> Stepper::explainBuffers(size_t step,
                                                           OnChunk onChunk) {
  return findBufferCauses(
      printed.ops, parts.front()->schedule[step - 1].spelling, printingFlags,
      [&]() -> ArrayRef<PrintedOp> {
        Provenance unused;
        if (!run(step, /*recordsDeclined=*/false, unused, onChunk).succeeded())
          return {};
        return printed.ops;
      });
}

bool Stepper::print() {
  std::vector<OperationFingerPrint> current;
  for (Part &part : llvm::make_pointee_range(parts))
    if (part.root)
      current.emplace_back(*part.root);
  isTouched = std::exchange(fingerprints, current) != current;
  if (!isTouched)
    return false;

  OpPrintingFlags flags = printingFlags;
  if (pipeline.verifiesEachPass() &&
      !pipeline.has("mlir-very-unsafe-disable-verifier-on-parsing"))
    flags.assumeVerified();
  return std::exchange(printed, printParts(flags)).text != printed.text;
}

PrintedIR Stepper::printUnverified() const {
  return printParts(OpPrintingFlags(printingFlags).assumeVerified());
}

PrintedIR Stepper::printParts(const OpPrintingFlags &flags) const {
  PrintedIR whole;
  unsigned lines = 0;
  for (auto [index, part] : llvm::enumerate(parts)) {
    PrintedIR chunk = part->root ? printIR(*part->root, flags, &part->resources)
                                 : PrintedIR();
    for (auto [op, line] : chunk.ops)
      whole.ops.push_back({op, lines + line});
    lines += StringRef(chunk.text).count('\n') + 1;
    if (index > 0)
      whole.text += chunkMarker.str() + "\n";
    whole.text += chunk.text;
  }
  return whole;
}

std::string Stepper::printBroken() const {
  return llvm::join(
      llvm::map_range(parts,
                      [&](const std::unique_ptr<Part> &part) {
                        return part->root
                                   ? printIR(*part->root, printingFlags).text
                                   : "";
                      }),
      chunkMarker.str() + "\n");
}

std::vector<std::string> Stepper::checkpoint() const {
  std::vector<std::string> chunks;
  if (hasFailedChunks() || !pipeline.hasPlainSettings())
    return chunks;
  for (Part &part : llvm::make_pointee_range(parts))
    if (chunks
            .emplace_back(
                writeCheckpoint(cast<ModuleOp>(*part.root), part.resources))
            .empty())
      return {};
  return chunks;
}

std::vector<Place> Stepper::places() const {
  std::vector<Place> all(printed.ops.size());
  for (auto [op, place] : llvm::zip_equal(printed.ops, all)) {
    Location location = op.op->getLoc();
    auto file = dyn_cast<FileLineColLoc>(location);
    if (!file)
      file = location->findInstanceOf<FileLineColLoc>();
    if (file && file.getFilename() == name)
      place = {file.getLine(), file.getColumn()};
  }
  return all;
}

std::string Stepper::reproducer(size_t step, unsigned chunk) const {
  Part &part = *parts[chunk];
  // Custom syntax does not always parse again.
  AsmState state(*part.root,
                 OpPrintingFlags().printGenericOpForm().enableDebugInfo(),
                 nullptr, &part.resources);
  state.attachResourcePrinter(
      "mlir_reproducer", [&](Operation *, AsmResourceBuilder &builder) {
        builder.buildString("pipeline", part.schedule[step - 1].spelling);
        builder.buildBool("disable_threading", true);
        builder.buildBool("verify_each", pipeline.verifiesEachPass());
      });
  std::string text;
  llvm::raw_string_ostream os(text);
  part.root->print(os, state);
  return text;
}

} // namespace lens
