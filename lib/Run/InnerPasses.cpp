#include "lib/Run/InnerPasses.h"

namespace lens {

/// Their steps are all kept in memory.
constexpr size_t maxBytes = 64 << 20;

namespace {

class InnerPassPrinter final : public mlir::PassManager::IRPrinterConfig {
public:
  InnerPassPrinter(const mlir::OpPrintingFlags &flags, InnerDumps &dumps)
      : IRPrinterConfig(/*printModuleScope=*/false,
                        /*printAfterOnlyOnChange=*/false,
                        /*printAfterOnlyOnFailure=*/false, flags),
        dumps(dumps) {}

  void printBeforeIfEnabled(mlir::Pass *, mlir::Operation *,
                            PrintCallbackFn print) override {
    if (runningPasses++ > 0)
      add(print);
  }
  void printAfterIfEnabled(mlir::Pass *, mlir::Operation *,
                           PrintCallbackFn print) override {
    if (--runningPasses > 0)
      add(print);
  }

private:
  void add(PrintCallbackFn print) {
    if (dumps.isDropped)
      return;
    auto start = std::chrono::steady_clock::now();
    llvm::raw_string_ostream os(dumps.log);
    print(os);
    dumps.time += std::chrono::steady_clock::now() - start;
    dumps.isDropped = dumps.log.size() > maxBytes;
    if (dumps.isDropped)
      dumps.log = {};
  }

  InnerDumps &dumps;
  unsigned runningPasses = 0;
};

} // namespace

void dumpInnerPasses(mlir::PassManager &manager,
                     const mlir::OpPrintingFlags &flags, InnerDumps &dumps) {
  manager.enableIRPrinting(std::make_unique<InnerPassPrinter>(flags, dumps));
}

} // namespace lens
