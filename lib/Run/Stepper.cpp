#include "lib/Run/Stepper.h"
#include "lib/Document/Context.h"
#include "lib/Document/Source.h"
#include "lib/Run/Restore.h"
#include "lib/Run/RunningPass.h"
#include "lib/Run/Schedule.h"
#include "lib/Run/Tracker.h"
#include "lib/Run/Trial.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/MLIRMessages.h"
#include "mlir/AsmParser/AsmParserState.h"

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
  OwningOpRef<ModuleOp> module;
  Schedule schedule;
};

Stepper::Stepper(std::string contents, std::string name, Pipeline pipeline)
    : input(std::move(contents)), bomSize(input.start()), name(std::move(name)),
      pipeline(std::move(pipeline)) {}

Stepper::~Stepper() = default;

static void appendShifted(std::vector<Diagnostic> found, Offset shift,
                          std::vector<Diagnostic> &diagnostics) {
  shiftDiagnostics(found, shift);
  llvm::append_range(diagnostics, found);
}

void Stepper::addParts() {
  StringRef text = input.str().drop_front(bomSize);
  if (pipeline.splitsChunks && !looksLikeBytecode(text))
    for (Range chunk : splitChunks(input))
      parts.push_back(std::make_unique<Part>(
          text, name, Range{chunk.begin - bomSize, chunk.end - bomSize}));
  else
    parts.push_back(std::make_unique<Part>(text, name, std::nullopt));
}

StepOutcome Stepper::parse(Provenance &provenance) {
  addParts();
  StepOutcome outcome{StepStatus::Changed};
  DenseMap<Operation *, Offset> places;
  for (Part &part : llvm::make_pointee_range(parts)) {
    ParserConfig config(part.context.get(), /*verifyAfterParse=*/true,
                        &part.resources);
    PassReproducerOptions reproducer;
    if (pipeline.isReproducer)
      reproducer.attachResourceParser(config);
    AsmParserState state;
    part.module = part.source.parse(config, &state);
    appendShifted(part.collector.take(), bomSize, outcome.diagnostics);
    if (!part.module)
      outcome.status = StepStatus::Failed;
    for (const auto &definition : state.getOpDefs())
      places[definition.op] =
          part.source.offsetOf(definition.loc.Start) + bomSize;
  }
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
    part->module =
        assemble(assembly, name,
                 ParserConfig(part->context.get(), /*verifyAfterParse=*/false,
                              &part->resources));
    if (!part->module)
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
      lens::narrowTo(*part.module, only);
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
  for (Part &part : llvm::make_pointee_range(parts))
    if (Error error =
            schedulePipeline(pipeline, *part.context).moveInto(part.schedule))
      return error;
  std::vector<StepName> names;
  for (const ScheduledStep &step : parts.front()->schedule)
    names.push_back(step.name);
  return names;
}

static OpPrintingFlags printingFlagsOf(const Pipeline &pipeline) {
  return OpPrintingFlags()
      .printGenericOpForm(pipeline.printsGenericForm)
      .enableDebugInfo(pipeline.printsLocations)
      .useLocalScope(pipeline.printsLocalScope);
}

static Tracker::Mode trackingMode(MLIRContext &context, bool recordsDeclined) {
  static const bool canObserve = canObserveRewrites(context);
  if (!canObserve)
    return Tracker::Mode::Blind;
  return recordsDeclined ? Tracker::Mode::AppliedAndDeclined
                         : Tracker::Mode::Applied;
}

StepOutcome Stepper::run(size_t step, bool recordsDeclined,
                         Provenance &provenance,
                         function_ref<void(unsigned)> onChunk) {
  Tracker tracker(printed.ops,
                  trackingMode(*parts.front()->context, recordsDeclined),
                  !parts.front()->schedule[step - 1].name.anchor.empty());
  StepOutcome outcome;
  bool hasFailed = false;
  innerDumps = {};
  if (parts.size() == 1)
    dumpInnerPasses(*parts.front()->schedule[step - 1].manager,
                    printingFlagsOf(pipeline), innerDumps);
  auto start = std::chrono::steady_clock::now();
  for (auto [chunk, part] : llvm::enumerate(parts)) {
    if (chunk > 0)
      onChunk(chunk);
    if (!hasFailed)
      outcome.chunk = chunk;
    size_t dialects = part->context->getLoadedDialects().size();
    hasFailed |= failed(part->schedule[step - 1].manager->run(*part->module));
    outcome.hasLoadedDialects |=
        part->context->getLoadedDialects().size() != dialects;
    appendShifted(part->collector.take(), bomSize, outcome.diagnostics);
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
  if (hasFailed)
    outcome.status = StepStatus::Failed;
  else
    outcome.status = print() ? StepStatus::Changed : StepStatus::Unchanged;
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
  return outcome;
}

std::optional<PassEffect> Stepper::tryOut(StringRef passes) {
  return tryPipeline(llvm::cantFail(parsePipeline(passes)),
                     llvm::map_to_vector(parts, [](const auto &part) {
                       return *part->module;
                     }));
}

bool Stepper::print() {
  std::vector<OperationFingerPrint> current;
  for (Part &part : llvm::make_pointee_range(parts))
    current.emplace_back(*part.module);
  isTouched = std::exchange(fingerprints, current) != current;
  if (!isTouched)
    return false;

  PrintedIR whole;
  unsigned lines = 0;
  for (Part &part : llvm::make_pointee_range(parts)) {
    PrintedIR chunk = printIR(
        *part.module,
        printingFlagsOf(pipeline).assumeVerified(pipeline.verifiesEachPass),
        &part.resources);
    for (auto [op, line] : chunk.ops)
      whole.ops.push_back({op, lines + line});
    lines += StringRef(chunk.text).count('\n') + 1;
    if (!whole.text.empty())
      whole.text += chunkMarker.str() + "\n";
    whole.text += chunk.text;
  }
  return std::exchange(printed, std::move(whole)).text != printed.text;
}

std::string Stepper::printBroken() const {
  return llvm::join(
      llvm::map_range(
          parts,
          [&](const std::unique_ptr<Part> &part) {
            return printIR(*part->module, printingFlagsOf(pipeline)).text;
          }),
      chunkMarker.str() + "\n");
}

std::vector<std::string> Stepper::checkpoint() const {
  std::vector<std::string> chunks;
  for (Part &part : llvm::make_pointee_range(parts))
    if (chunks.emplace_back(writeCheckpoint(*part.module, part.resources))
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
  AsmState state(*part.module,
                 OpPrintingFlags().printGenericOpForm().enableDebugInfo(),
                 nullptr, &part.resources);
  state.attachResourcePrinter(
      "mlir_reproducer", [&](Operation *, AsmResourceBuilder &builder) {
        builder.buildString("pipeline", part.schedule[step - 1].spelling);
        builder.buildBool("disable_threading", true);
        builder.buildBool("verify_each", pipeline.verifiesEachPass);
      });
  std::string text;
  llvm::raw_string_ostream os(text);
  part.module.get()->print(os, state);
  return text;
}

} // namespace lens
