// Passes that misbehave. Linked into the program, they make mlir-lens-faulty.

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ThreadPool.h"
#undef NDEBUG
#include <cassert>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <list>
#include <netinet/in.h>
#include <thread>
#include <unistd.h>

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

[[gnu::noinline]] static size_t recurse(size_t depth) {
  volatile size_t kept = depth;
  return depth == ~size_t{0} ? 0 : recurse(depth + 1) + kept;
}

static bool overflowStack(Operation *) { return recurse(0) > 0; }

static bool failAssertion(Operation *op) {
  assert(op->getNumRegions() == 0 && "it must have no regions");
  return true;
}

namespace {

/// Misbehaves on the first `arith.muli`.
struct FaultyPattern : RewritePattern {
  FaultyPattern(MLIRContext *context, FaultyPass::Body body)
      : RewritePattern("arith.muli", 1, context), body(body) {}
  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &) const override {
    return success(body(op));
  }

  FaultyPass::Body body;
};

} // namespace

template <FaultyPass::Body Body>
static bool inPattern(Operation *op) {
  RewritePatternSet patterns(op->getContext());
  patterns.add<FaultyPattern>(op->getContext(), Body);
  return succeeded(applyPatternsGreedily(op, std::move(patterns)));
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

// These act outside of the IR, in the working folder. They say whether that
// worked, and succeed either way.

static bool tell(StringRef action, bool hasWorked) {
  llvm::errs() << action << (hasWorked ? " has worked\n" : " has failed\n");
  return true;
}

static bool writeFile(Operation *) {
  return tell("writing", std::ofstream("written.txt").good());
}

static bool writeOnThread(Operation *op) {
  std::thread(writeFile, op).join();
  return true;
}

static bool writeTemporaryFile(Operation *) {
  std::filesystem::path folder = std::filesystem::temp_directory_path();
  return tell("writing", std::ofstream(folder / "temporary.txt").good());
}

static bool writeThroughLink(Operation *) {
  std::error_code failure;
  std::filesystem::path link = std::filesystem::temp_directory_path() / "link";
  create_symlink(std::filesystem::absolute("kept.txt"), link, failure);
  return tell("writing", std::ofstream(link).good());
}

static bool removeFile(Operation *) {
  return tell("removing", std::remove("kept.txt") == 0);
}

static bool changeMode(Operation *) {
  std::error_code failure;
  permissions("kept.txt", std::filesystem::perms::all, failure);
  return tell("changing", !failure);
}

static bool startProgram(Operation *) {
  return tell("starting",
              llvm::sys::ExecuteAndWait("/bin/true", {"true"}) == 0);
}

static bool openSocket(Operation *) {
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  int status =
      bind(listener, reinterpret_cast<sockaddr *>(&address), sizeof(address));
  close(listener);
  return tell("opening", status == 0);
}

/// As a pool of threads would, it keeps the first that it starts.
static bool writeInPool(Operation *op) {
  static llvm::StdThreadPool pool(llvm::hardware_concurrency(1));
  return pool.async(writeFile, op).get();
}

static bool mark(Operation *op) {
  op->walk([](FunctionOpInterface function) {
    function->setAttr("a.mark", UnitAttr::get(function.getContext()));
  });
  return true;
}

static bool markAndWrite(Operation *op) { return mark(op) && writeFile(op); }

/// Like `canonicalize`, it depends on dialects that the IR does not use.
static bool listDialects(Operation *op) {
  std::string names;
  for (Dialect *dialect : op->getContext()->getLoadedDialects())
    names += dialect->getNamespace().str() + " ";
  op->walk([&](FunctionOpInterface function) {
    function->setAttr("a.loaded", StringAttr::get(op->getContext(), names));
  });
  return true;
}

static bool loadUndeclaredDialect(Operation *op) {
  return op->getContext()->getOrLoadDialect("async") != nullptr;
}

[[gnu::constructor]] static void registerFaultyPasses() {
  constexpr auto passes =
      std::to_array<std::pair<StringRef, FaultyPass::Body>>({
          {"test-crash", crash},
          {"test-hang", hang},
          {"test-overflow", overflowStack},
          {"test-assert", failAssertion},
          {"test-crash-in-pattern", inPattern<crash>},
          {"test-hang-in-pattern", inPattern<hang>},
          {"test-exhaust-memory", exhaustMemory},
          {"test-fail", fail},
          {"test-print", print},
          {"test-write", writeFile},
          {"test-write-on-thread", writeOnThread},
          {"test-write-in-pool", writeInPool},
          {"test-write-temporary", writeTemporaryFile},
          {"test-write-through-link", writeThroughLink},
          {"test-remove", removeFile},
          {"test-change-mode", changeMode},
          {"test-start", startProgram},
          {"test-socket", openSocket},
          {"test-list-dialects", listDialects},
          {"test-load-dialect", loadUndeclaredDialect},
          // Without the prefix, these are tried for code actions.
          {"mark-harmlessly", mark},
          {"mark-and-write", markAndWrite},
      });
  for (auto [argument, body] : passes)
    registerPass([=] { return std::make_unique<FaultyPass>(argument, body); });
}
