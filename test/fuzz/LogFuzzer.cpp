// The log reader, and the links that it leads to, on any bytes.

#include "lib/Diff/InferredLinks.h"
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

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  StringRef bytes(data, size);
  readToolHelp(bytes);
  auto log = llvm::expectedToOptional(DumpLog::read(bytesOf(bytes)));
  if (!log)
    return 0;
  auto before = std::make_unique<KeyedListing>((*log)->textAt(0));
  for (auto [index, step] : llvm::enumerate((*log)->steps().drop_front())) {
    StepOutcome outcome = step.outcome;
    extractDiagnostics(outcome, &before->text);
    auto after = std::make_unique<KeyedListing>((*log)->textAt(index + 1));
    compare(*before, *after);
    before = std::move(after);
  }
  return 0;
}
