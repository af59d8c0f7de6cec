#include "server/cli/Console.h"
#include "server/cli/Flags.h"
#include "server/lit/TestRunner.h"
#include "server/support/Json.h"
#include "server/workspace/Files.h"

namespace lens {

constexpr StringLiteral overview =
    R"(Runs the RUN lines of a lit test as the editor does, and tells which pass.

Example:
  mlir-lens test examples/matmul.mlir
)";

static Json toJson(const LineResult &line, const Text &file) {
  Json errors = Json::array();
  for (const Diagnostic &error :
       llvm::concat<const Diagnostic>(line.errors, line.failedChecks))
    errors.push_back({{"line", file.lineOf(error.range->begin) + 1},
                      {"message", error.message}});
  return {{"line", file.lineOf(line.range.begin) + 1},
          {"verdict", nameOf(line.verdict)},
          {"reason", line.reason},
          {"errors", std::move(errors)},
          {"output", line.output}};
}

int runTestCommand(Arguments arguments) {
  struct TestFlags : FileFlags {
    ToolOption tool{category};
    cl::opt<bool> asJson{"json", cl::desc("Print JSON"), cl::cat(category)};
  } flags;
  if (!flags.parse("mlir-lens test", arguments, overview))
    return exitWrongUsage;
  Expected<Toolchain> toolchain = flags.toolchain(flags.tool);
  if (!toolchain)
    return fail(toolchain.takeError());
  Expected<SnapshotPtr> input = readInput(flags.file);
  if (!input)
    return fail(input.takeError());
  const Snapshot &file = **input;
  WorkerPool workers(flags.limits(), std::move(*toolchain));
  TestResult result = llvm::cantFail(TestRunner(workers).run(file, {}));
  if (result.empty())
    return wrongUsage(file.name + " has no RUN line");

  Json lines = Json::array();
  for (const LineResult &line : result) {
    if (flags.asJson) {
      lines.push_back(toJson(line, file.text()));
      continue;
    }
    printDiagnostics(file, line.errors);
    printDiagnostics(file, line.failedChecks);
    llvm::outs() << formatv("{0}:{1}: {2}{3}{4}\n", file.name,
                            file.text().lineOf(line.range.begin) + 1,
                            nameOf(line.verdict),
                            line.reason.empty() ? "" : ": ", line.reason);
    llvm::outs().flush();
  }
  if (flags.asJson)
    llvm::outs() << printJson({{"runLines", std::move(lines)}},
                              /*isPretty=*/true)
                 << '\n';
  bool passes = llvm::all_of(result, [](const LineResult &line) {
    return line.verdict == TestVerdict::Passes;
  });
  return passes ? exitDone : exitFailed;
}

} // namespace lens
