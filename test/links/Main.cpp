// Runs a pipeline on a file, and holds each exact link against the op's own
// location. It prints each fault, and then the numbers of links and of faults.

#include "lib/Run/Stepper.h"
#include "lib/Trace/Lineage.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace lens;

using Lines = std::set<std::pair<StringRef, unsigned>>;

static Lines linesOf(mlir::Operation *op) {
  Lines lines;
  op->getLoc()->walk([&](mlir::Location part) {
    if (auto file = mlir::dyn_cast<mlir::FileLineColRange>(part))
      lines.emplace(file.getFilename().getValue(), file.getStartLine());
    return mlir::WalkResult::advance();
  });
  return lines;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    llvm::errs() << "usage: lens-link-check FILE PIPELINE\n";
    return 2;
  }
  llvm::ExitOnError check;
  auto file =
      check(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(argv[1])));
  Stepper stepper(file->getBuffer().str(), argv[1],
                  check(parsePipeline(argv[2])));
  std::deque<Provenance> steps(1);
  bool hasInput = stepper.parse(steps.front()).succeeded();
  size_t count = hasInput ? check(stepper.schedule()).size() : 0;
  std::vector<Lines> written;
  for (const PrintedOp &printed : stepper.ops())
    written.push_back(linesOf(printed.op));

  std::vector<const Provenance *> links = {&steps.front()};
  size_t checked = 0;
  size_t wrong = 0;
  for (size_t step = 1; step <= count; ++step) {
    links.push_back(&steps.emplace_back());
    StepOutcome outcome =
        stepper.run(step, false, steps.back(), [](unsigned) {});
    if (!outcome.succeeded())
      break;
    for (auto [index, printed] : llvm::enumerate(stepper.ops())) {
      Root root = rootOf(links, {step, static_cast<OpIndex>(index)});
      Lines own = linesOf(printed.op);
      if (outcome.status == StepStatus::Unchanged || own.empty() ||
          root.certainty != Certainty::Exact || written[root.op].empty())
        continue;
      ++checked;
      if (llvm::any_of(written[root.op],
                       [&](const auto &line) { return own.contains(line); }))
        continue;
      ++wrong;
      llvm::outs() << formatv("{0}: step {1}: {2} is at line {3}, but is "
                              "linked to line {4}\n",
                              argv[1], step, printed.op->getName(),
                              own.begin()->second,
                              written[root.op].begin()->second);
    }
  }
  llvm::outs() << checked << ' ' << wrong << '\n';
}
