// lens-differential. See docs/differential-testing.md.

#include "lib/Passes/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Parser/Parser.h"
#include "test/differential/Execution.h"
#include "test/differential/Interpreter/Interpreter.h"
#include "test/differential/Kernel/Module.h"
#include "test/differential/Reduce.h"
#include "test/differential/Report.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace lens;
using namespace lens::differential;
namespace cl = llvm::cl;

static cl::OptionCategory category("Differential testing");
static cl::opt<std::string>
    passName("pass", cl::desc("The pass to judge, or several with commas"),
             cl::cat(category));
static cl::opt<std::string>
    toolName("opt", cl::value_desc("program"),
             cl::desc("Let this program run the pass, which may be a pipeline"),
             cl::cat(category));
static cl::opt<uint64_t> seeds("seeds", cl::init(300),
                               cl::desc("How many programs to try"),
                               cl::cat(category));
static cl::opt<uint64_t> firstSeed("first", cl::desc("The first seed"),
                                   cl::cat(category));
static cl::opt<unsigned>
    reductions("reduce", cl::init(3),
               cl::desc("How many failures of each kind to write to files"),
               cl::cat(category));
static cl::opt<std::string>
    outputDirectory("output", cl::init("."),
                    cl::desc("The folder for those files"), cl::cat(category));
static cl::opt<unsigned>
    leastPercent("least-rewritten", cl::value_desc("percent"),
                 cl::desc("Fail if less of any op is rewritten, or if a "
                          "feature is never generated"),
                 cl::cat(category));
static cl::opt<bool>
    printsProgram("print", cl::desc("Only print the program of the first seed"),
                  cl::cat(category));
static cl::opt<std::string>
    inputFile("run", cl::value_desc("file"),
              cl::desc("Judge the pass on this file, or without a pass, print "
                       "what it observes"),
              cl::cat(category));

static int complain(const Twine &message) {
  llvm::errs() << "error: " << message << "\n";
  return 2;
}

static int interpret(MLIRContext &context, StringRef program) {
  auto module = parseSourceString<ModuleOp>(program, &context, inputFile);
  if (!module)
    return 2;
  Execution execution = execute(*module);
  for (const std::string &event : execution.events)
    llvm::outs() << event << "\n";
  if (!execution.race.empty())
    llvm::outs() << execution.race << "\n";
  if (!execution.fault.empty())
    llvm::outs() << "stopped: " << execution.fault << "\n";
  return !execution.fault.empty() || !execution.race.empty();
}

static int judge(const PassUnderTest &subject, StringRef program) {
  Outcome outcome = runTrial(subject, program);
  llvm::outs() << nameOf(outcome.status) << (outcome.detail.empty() ? "" : ": ")
               << outcome.detail << "\n";
  return outcome.status != TrialStatus::Same;
}

static int runFile(const PassUnderTest &subject) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(inputFile);
  if (!file)
    return complain(inputFile + ": " + file.getError().message());
  StringRef program = (*file)->getBuffer();
  int status = 0;
  for (StringRef part : llvm::split(program, "// -----\n"))
    status = std::max(status, subject.pipeline.empty()
                                  ? interpret(subject.context, part)
                                  : judge(subject, part));
  return status;
}

static void writeReduced(const PassUnderTest &subject, uint64_t seed,
                         const Program &program, TrialStatus status) {
  std::string text = status == TrialStatus::BadProgram
                         ? program.text
                         : reduce(subject, program.text, status);
  // The note goes last, so that the lines that it names stay where they are.
  text += formatv("// {0}, seed {1}: {2}: {3}\n", subject.pipeline, seed,
                  nameOf(status), runTrial(subject, text).detail);
  std::string path = formatv("{0}/{1}-{2}.mlir", outputDirectory.getValue(),
                             subject.pipeline, seed);
  std::error_code error = llvm::sys::fs::create_directories(outputDirectory);
  llvm::raw_fd_ostream file(path, error);
  if (error) {
    complain(path + ": " + error.message());
    return;
  }
  file << text;
  llvm::outs() << "  wrote " << path << "\n";
}

static int runSeeds(const PassUnderTest &subject) {
  auto programAt = [&](size_t number) {
    return subject.family.generate(subject.context, firstSeed + number);
  };
  Report report(subject.family);
  runTrials(
      subject, seeds, [&](size_t number) { return programAt(number).text; },
      [&](size_t number, const Outcome &outcome) {
        Program program = programAt(number);
        report.add(program, outcome);
        if (outcome.status == TrialStatus::Same)
          return;
        uint64_t seed = firstSeed + number;
        llvm::outs() << formatv("seed {0}: {1}: {2}\n", seed,
                                nameOf(outcome.status), outcome.detail);
        if (report.count(outcome.status) <= reductions)
          writeReduced(subject, seed, program, outcome.status);
      });
  report.print(llvm::outs());

  std::vector<std::string> gaps;
  if (leastPercent.getNumOccurrences())
    gaps = report.findGaps(leastPercent);
  for (const std::string &gap : gaps)
    llvm::outs() << gap << "\n";
  return !gaps.empty() || uint64_t(report.count(TrialStatus::Same)) != seeds;
}

static Family familyOf(StringRef pipeline) {
  if (pipeline.contains("warp"))
    return warpFamily();
  if (pipeline.contains("spirv"))
    return kernelFamily();
  return pipeline.contains("flatten") ? flatteningFamily() : foldingFamily();
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Runs programs before and after a pass\n");
  registerLensPasses();
  memref::registerMemRefPasses();

  DialectRegistry registry;
  Interpreter::registerDialects(registry);
  registerSPIRV(registry);
  // Trials fork, which is not safe with threads.
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();
  context.printOpOnDiagnostic(false);

  PassUnderTest subject{context, passName, familyOf(passName)};
  if (printsProgram) {
    llvm::outs() << subject.family.generate(context, firstSeed).text;
    return 0;
  }
  if (!toolName.empty()) {
    llvm::ErrorOr<std::string> tool = llvm::sys::findProgramByName(toolName);
    if (!tool || !llvm::sys::fs::can_execute(*tool))
      return complain("cannot run " + toolName);
    subject.tool = *tool;
  } else if ((inputFile.empty() || !passName.empty()) &&
             !llvm::all_of(llvm::split(passName, ','), PassInfo::lookup)) {
    return complain("--pass must name our passes, or upstream's for memref");
  }
  return inputFile.empty() ? runSeeds(subject) : runFile(subject);
}
