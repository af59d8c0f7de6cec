// lens-soundness. See docs/soundness-testing.md.

#include "test/differential/Isolation.h"
#include "test/soundness/Generator/Generator.h"
#include "test/soundness/Reduce.h"
#include "test/soundness/Trial.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace lens;
using namespace lens::soundness;
namespace cl = llvm::cl;

static cl::OptionCategory category("Soundness testing");
static cl::opt<uint64_t> seeds("seeds", cl::init(300),
                               cl::desc("How many functions to try"),
                               cl::cat(category));
static cl::opt<uint64_t> firstSeed("first", cl::desc("The first seed"),
                                   cl::cat(category));
static cl::opt<unsigned>
    reductions("reduce", cl::init(10),
               cl::desc("How many failures to reduce and write to files"),
               cl::cat(category));
static cl::opt<std::string>
    outputDirectory("output", cl::init("."),
                    cl::desc("The folder for those files"), cl::cat(category));
static cl::opt<bool>
    requiresEveryKind("require-every-kind",
                      cl::desc("Fail if a kind of claim is never checked"),
                      cl::cat(category));
static cl::opt<bool>
    printsFunction("print",
                   cl::desc("Only print the function of the first seed"),
                   cl::cat(category));
static cl::opt<std::string>
    inputFile("run", cl::value_desc("file"),
              cl::desc("Try the function in this file, and list its claims"),
              cl::cat(category));
static cl::opt<Falsification> falsification(
    "falsify", cl::desc("Spoil the claims, so that the test must fail"),
    cl::values(
        clEnumValN(Falsification::Range, "range", "Narrow each range by one"),
        clEnumValN(Falsification::Stride, "stride", "Double each stride"),
        clEnumValN(Falsification::Equals, "equals", "Add one to each sum"),
        clEnumValN(Falsification::Relation, "relation",
                   "Tighten each relation by one"),
        clEnumValN(Falsification::Size, "size",
                   "Narrow the range of each size"),
        clEnumValN(Falsification::Use, "use", "Narrow the range at each use"),
        clEnumValN(Falsification::InBounds, "in-bounds",
                   "Call each access in bounds"),
        clEnumValN(Falsification::OutOfBounds, "out-of-bounds",
                   "Warn of each access")),
    cl::cat(category));

static void report(uint64_t seed, const Failure &failure) {
  llvm::outs() << formatv("seed {0}: {1}: {2}\n", seed, failure.kind,
                          failure.detail);
  llvm::outs().flush();
}

static void write(uint64_t seed, StringRef text) {
  std::string path =
      formatv("{0}/soundness-{1}.mlir", outputDirectory.getValue(), seed);
  std::error_code error = llvm::sys::fs::create_directories(outputDirectory);
  llvm::raw_fd_ostream file(path, error);
  if (error) {
    llvm::errs() << "error: " << path << ": " << error.message() << "\n";
    return;
  }
  file << text;
  llvm::outs() << "  wrote " << path << "\n";
  llvm::outs().flush();
}

static void writeReduced(uint64_t seed, std::string function, Failure failure) {
  if (failure.kind != "invalid IR")
    function = reduce(function, [&](const std::string &smaller) {
      std::optional<Failure> again =
          runTrial(smaller, seed, falsification).failure;
      if (!again || again->kind != failure.kind)
        return false;
      failure = *again;
      return true;
    });
  // The note goes last, so that the lines that it names stay where they are.
  write(seed, formatv("{0}// seed {1}: {2}: {3}\n", function, seed,
                      failure.kind, failure.detail)
                  .str());
}

static int runSeeds() {
  Counts total;
  unsigned reduced = 0;
  auto trySeed = [&](size_t number) {
    uint64_t seed = firstSeed + number;
    std::string function = generateFunction(seed);
    Outcome outcome = runTrial(function, seed, falsification);
    if (outcome.failure) {
      outcome.counts.add("functions", "failed");
      report(seed, *outcome.failure);
      if (reduced++ < reductions)
        writeReduced(seed, function, *outcome.failure);
    }
    return outcome.counts.serialize();
  };
  differential::runIsolated(
      seeds, trySeed, [&](size_t number, std::optional<StringRef> counts) {
        total.add("functions", "tried");
        if (counts)
          return total.merge(*counts);
        uint64_t seed = firstSeed + number;
        total.add("functions", "failed");
        report(seed, {"crash", "the analysis or a run died, or did not end"});
        write(seed, generateFunction(seed));
      });
  total.print(llvm::outs());

  std::vector<std::string> gaps;
  if (requiresEveryKind)
    gaps = total.findGaps();
  for (const std::string &gap : gaps)
    llvm::outs() << gap << "\n";
  return !gaps.empty() || total.get("functions", "failed") > 0;
}

static int runFile() {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(inputFile);
  if (!file) {
    llvm::errs() << "error: " << inputFile << ": " << file.getError().message()
                 << "\n";
    return 2;
  }
  Outcome outcome =
      runTrial((*file)->getBuffer().str(), firstSeed, falsification);
  llvm::outs() << outcome.listing;
  if (outcome.failure)
    report(firstSeed, *outcome.failure);
  return outcome.failure.has_value();
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Runs functions, and checks their bounds\n");
  if (printsFunction) {
    llvm::outs() << generateFunction(firstSeed);
    return 0;
  }
  return inputFile.empty() ? runSeeds() : runFile();
}
