// The log reader, and the links that it leads to, on any bytes.

#include "lib/Diff/InferredLinks.h"
#include "lib/Log/Compilations.h"
#include "lib/Log/ConsoleReproducer.h"
#include "lib/Log/DumpLog.h"
#include "lib/Tool/ToolHelp.h"
#include "lib/Tool/ToolMessages.h"
#include "llvm/Support/ErrorHandling.h"

using namespace lens;

static void compare(const KeyedListing &before, const KeyedListing &after) {
  size_t sources = listPrintedOps(before).size();
  for (const OpLink &link : inferLinks(Diff(before, after)))
    if (link.source != noId && link.source >= sources)
      llvm::reportFatalInternalError("a link leads to no op");
}

static void readSteps(const DumpLog &log) {
  auto before = std::make_unique<KeyedListing>(log.textAt(0));
  nameOfCompilation(before->text.str());
  for (auto [index, step] : llvm::enumerate(log.steps().drop_front())) {
    log.innerStepsOf(index + 1, /*withIR=*/true);
    StepOutcome outcome = step.outcome;
    extractDiagnostics(outcome, &before->text);
    auto after = std::make_unique<KeyedListing>(log.textAt(index + 1));
    compare(*before, *after);
    before = std::move(after);
  }
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  StringRef bytes(data, size);
  readToolHelp(bytes);
  isolateReproducer(bytes);
  if (auto logs = llvm::expectedToOptional(DumpLog::readAll(bytesOf(bytes))))
    for (const DumpLog::Ptr &log : *logs)
      readSteps(*log);
  return 0;
}
