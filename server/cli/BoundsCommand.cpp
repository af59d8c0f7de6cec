#include "server/cli/BoundsReport.h"
#include "server/cli/Console.h"
#include "server/cli/Flags.h"
#include "server/workspace/Checker.h"
#include "server/workspace/FactsCache.h"

namespace lens {

constexpr StringLiteral overview =
    R"(Prints the bounds of every integer and size, and warns of accesses out of range.
FILE is text or bytecode, or - for standard input.

Example:
  mlir-lens bounds examples/matmul.mlir
)";

int runBoundsCommand(Arguments arguments) {
  FileFlags flags;
  cl::opt<bool> asJson("json", cl::desc("Print JSON"), cl::cat(flags.category));
  if (!flags.parse("mlir-lens bounds", arguments, overview))
    return exitWrongUsage;

  Expected<FileFlags::OpenedFile> input = flags.openAsText("bounds");
  if (!input)
    return fail(input.takeError());
  WorkerPool &workers = *input->workers;
  const Snapshot &file = *input->snapshot;
  showProgress("Checking " + file.name);
  Expected<std::vector<Diagnostic>> problems = Checker(workers).check(file, {});
  if (!problems)
    return fail(problems.takeError());
  FactsCache factsCache(workers);
  factsCache.sweep(file, {}, [&](size_t left, bool) {
    showProgress(formatv("Finding bounds: {0}%",
                         100 - (100 * left / file.units().all().size())));
  });
  clearProgress();

  // The functions that are valid are still worth their answers.
  Facts facts = factsCache.awaitSweep(file, {0, file.text().size()}, {}, {});
  if (asJson)
    printBoundsAsJson(file.text(), facts, llvm::outs());
  else if (!facts.values.empty() || problems->empty())
    printAnnotatedListing(file.listing(), facts, llvm::outs());
  llvm::outs().flush();
  llvm::append_range(*problems, factsCache.failures(file));
  llvm::append_range(*problems, factsCache.warnings(file));
  printDiagnostics(file, *problems);
  return llvm::any_of(*problems, std::mem_fn(&Diagnostic::isError)) ? exitFailed
                                                                    : exitDone;
}

} // namespace lens
