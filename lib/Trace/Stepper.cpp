#include "lib/Trace/Stepper.h"
#include "lib/Document/Bytecode.h"
#include "lib/Document/Context.h"
#include "lib/Document/Source.h"
#include "lib/Trace/Confinement.h"
#include "lib/Trace/Schedule.h"
#include "mlir/IR/AsmState.h"
#include "llvm/Support/ThreadPool.h"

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
  std::optional<Confinement> confinement;
  std::optional<OperationFingerPrint> printedAs;
  std::string printed;
};

Stepper::Stepper(std::string contents, std::string name, Pipeline pipeline)
    : input(std::move(contents)), bomSize(input.start()), name(std::move(name)),
      pipeline(std::move(pipeline)) {}

Stepper::~Stepper() = default;

static void appendShifted(std::vector<Diagnostic> found, Offset shift,
                          std::vector<Diagnostic> &diagnostics) {
  auto move = [&](std::optional<Range> &range) {
    if (range)
      range = {range->begin + shift, range->end + shift};
  };
  for (Diagnostic &diagnostic : found) {
    move(diagnostic.range);
    for (Note &note : diagnostic.notes)
      move(note.range);
    diagnostics.push_back(std::move(diagnostic));
  }
}

bool Stepper::parse(std::vector<Diagnostic> &diagnostics) {
  StringRef text = input.str().drop_front(bomSize);
  if (pipeline.splitsChunks && !looksLikeBytecode(text))
    for (Range chunk : splitChunks(input))
      parts.push_back(std::make_unique<Part>(
          text, name, Range{chunk.begin - bomSize, chunk.end - bomSize}));
  else
    parts.push_back(std::make_unique<Part>(text, name, std::nullopt));

  static llvm::DefaultThreadPool threads;
  bool isValid = true;
  for (Part &part : llvm::make_pointee_range(parts)) {
    ParserConfig config(part.context.get(), /*verifyAfterParse=*/true,
                        &part.resources);
    PassReproducerOptions reproducer;
    if (pipeline.isReproducer)
      reproducer.attachResourceParser(config);
    part.module = part.source.parse(config);
    isValid &= static_cast<bool>(part.module);
    appendShifted(part.collector.take(), bomSize, diagnostics);
    part.context->setThreadPool(threads);
    if (pipeline.isFromFile)
      part.confinement.emplace(*part.context);
    // After a few passes, the op at fault is no longer in the user's file.
    part.context->printOpOnDiagnostic(true);
  }
  if (isValid)
    print();
  return isValid;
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

StepOutcome Stepper::run(size_t step) {
  StepOutcome outcome;
  bool hasFailed = false;
  auto start = std::chrono::steady_clock::now();
  for (Part &part : llvm::make_pointee_range(parts)) {
    hasFailed |= failed(part.schedule[step].manager->run(*part.module));
    hasFailed |= part.confinement && part.confinement->hasRefused();
    appendShifted(part.collector.take(), bomSize, outcome.diagnostics);
  }
  outcome.milliseconds = std::chrono::duration<double, std::milli>(
                             std::chrono::steady_clock::now() - start)
                             .count();
  if (StringRef anchor = parts.front()->schedule[step].unknownAnchor;
      !anchor.empty())
    outcome.diagnostics.push_back(
        {Severity::Warning,
         formatv("there is no op '{0}' for the pass to run on", anchor)});
  if (hasFailed)
    outcome.status = StepStatus::Failed;
  else
    outcome.status = print() ? StepStatus::Changed : StepStatus::Unchanged;
  return outcome;
}

bool Stepper::print() {
  OpPrintingFlags flags;
  flags.printGenericOpForm(pipeline.printsGenericForm)
      .enableDebugInfo(pipeline.printsLocations)
      .useLocalScope(pipeline.printsLocalScope)
      .assumeVerified(pipeline.verifiesEachPass);
  bool hasChanged = false;
  for (Part &part : llvm::make_pointee_range(parts)) {
    OperationFingerPrint fingerprint(*part.module);
    if (std::exchange(part.printedAs, fingerprint) == fingerprint)
      continue;
    std::string text;
    llvm::raw_string_ostream os(text);
    AsmState state(*part.module, flags, nullptr, &part.resources);
    part.module->print(os, state);
    os << '\n';
    hasChanged |= text != part.printed;
    part.printed = std::move(text);
  }
  if (hasChanged) {
    printed.clear();
    for (const Part &part : llvm::make_pointee_range(parts))
      printed += (printed.empty() ? "" : "// -----\n") + part.printed;
  }
  return hasChanged;
}

} // namespace lens
