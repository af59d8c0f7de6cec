// Passes that misbehave. Linked into the program, they make mlir-lens-faulty.

#include "mlir/Pass/Pass.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>
#include <cstdio>
#include <list>
#include <thread>

using namespace mlir;

namespace {

class FaultyPass : public OperationPass<> {
public:
  /// Returns whether the pass succeeds.
  using Body = bool (*)(Operation *);

  /// The registry wants a type for each name, and the body's address will do.
  FaultyPass(StringRef argument, Body body)
      : OperationPass(
            TypeID::getFromOpaquePointer(reinterpret_cast<void *>(body))),
        argument(argument), body(body) {}

  StringRef getName() const override { return argument; }
  StringRef getArgument() const override { return argument; }

protected:
  void runOnOperation() override {
    if (!body(getOperation()))
      signalPassFailure();
  }
  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<FaultyPass>(argument, body);
  }

private:
  StringRef argument;
  Body body;
};

} // namespace

static bool crash(Operation *) {
  llvm::errs() << "about to crash\n";
  return std::raise(SIGSEGV) == 0;
}

static bool hang(Operation *) {
  while (true)
    std::this_thread::sleep_for(std::chrono::hours(1));
}

static bool exhaustMemory(Operation *) {
  static std::list<std::string> hoard;
  while (true)
    hoard.emplace_back(1 << 20, 'x');
}

static bool fail(Operation *op) {
  op->emitError("this pass always fails");
  return false;
}

static bool print(Operation *) {
  llvm::outs() << "printed on stdout\n";
  llvm::errs() << "printed on stderr\n";
  return std::puts("printed through stdio") >= 0;
}

[[gnu::constructor]] static void registerFaultyPasses() {
  for (auto [argument, body] :
       {std::pair("test-crash", &crash), std::pair("test-hang", &hang),
        std::pair("test-exhaust-memory", &exhaustMemory),
        std::pair("test-fail", &fail), std::pair("test-print", &print)})
    registerPass([=] { return std::make_unique<FaultyPass>(argument, body); });
}
