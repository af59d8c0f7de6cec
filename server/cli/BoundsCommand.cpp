#include "server/cli/Console.h"
#include "server/cli/Files.h"
#include "server/cli/Flags.h"
#include "server/workspace/Checker.h"
#include "server/workspace/Describer.h"

namespace lens {

constexpr StringLiteral overview =
    R"(Prints the range of every integer, and the sizes of every memref and tensor.
FILE is text or bytecode, or - for standard input.

Example:
  mlir-lens bounds examples/matmul.mlir
)";

namespace {

/// A scalar, or one dimension of a shaped value.
struct Entry {
  unsigned line;
  StringRef name;
  std::optional<size_t> dim;
  const Bound &bound;
};

} // namespace

static std::vector<Entry> listEntries(ArrayRef<ValueFacts> values,
                                      const Text &text) {
  std::vector<Entry> entries;
  for (const ValueFacts &value : values) {
    unsigned line = text.lineOf(value.offset) + 1;
    if (value.bound)
      entries.push_back({line, value.name, std::nullopt, *value.bound});
    for (auto [dim, size] : llvm::enumerate(value.sizes))
      entries.push_back({line, value.name, dim, size});
  }
  return entries;
}

static void printAsJson(ArrayRef<Entry> entries) {
  llvm::ListSeparator separator(",\n ");
  llvm::outs() << '[';
  for (const Entry &entry : entries) {
    Json object = entry.bound;
    object["line"] = entry.line;
    object["name"] = entry.name;
    if (entry.dim)
      object["dim"] = *entry.dim;
    llvm::outs() << separator << printJson(object);
  }
  llvm::outs() << "]\n";
}

static void printAsTable(ArrayRef<Entry> entries) {
  auto labelOf = [](const Entry &entry) {
    return entry.name.str() +
           (entry.dim ? " dim " + std::to_string(*entry.dim) : "");
  };
  constexpr size_t widestAligned = 40;
  size_t width = StringRef("value").size();
  for (const Entry &entry : entries)
    width = std::max(width, std::min(labelOf(entry).size(), widestAligned));
  llvm::outs() << "  line  " << llvm::left_justify("value", width)
               << "  range\n";
  for (const Entry &entry : entries) {
    llvm::outs() << formatv("{0,6}  ", entry.line)
                 << llvm::left_justify(labelOf(entry), width) << "  "
                 << (entry.bound.hasRange() ? entry.bound.interval()
                                            : "not known");
    if (entry.bound.equals)
      llvm::outs() << "  = " << *entry.bound.equals;
    llvm::outs() << '\n';
  }
}

int runBoundsCommand(Arguments arguments) {
  FileFlags flags;
  cl::opt<bool> asJson("json", cl::desc("Print JSON"), cl::cat(flags.category));
  if (!flags.parse("mlir-lens bounds", arguments, overview))
    return exitWrongUsage;

  WorkerPool workers(flags.limits());
  Expected<SnapshotPtr> input = readInputAsText(flags.file, workers);
  if (!input)
    return fail(input.takeError());
  const Snapshot &file = **input;
  showProgress("Checking " + file.name);
  Expected<std::vector<Diagnostic>> problems = Checker(workers).check(file, {});
  if (!problems)
    return fail(problems.takeError());
  AllFacts facts = describeAll(workers, file, [&](size_t done) {
    showProgress(formatv("Finding bounds: {0}%",
                         100 * done / file.units().all().size()));
  });
  clearProgress();

  // The functions that are valid are still worth their answers.
  std::vector<Entry> entries = listEntries(facts.values, file.text());
  if (asJson)
    printAsJson(entries);
  else if (!entries.empty() || problems->empty())
    printAsTable(entries);
  llvm::outs().flush();
  llvm::append_range(*problems, facts.problems);
  printDiagnostics(file, *problems);
  return llvm::any_of(*problems, std::mem_fn(&Diagnostic::isError)) ? exitFailed
                                                                    : exitDone;
}

} // namespace lens
