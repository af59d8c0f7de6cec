#ifndef LENS_TEST_UNIT_TRACED_H
#define LENS_TEST_UNIT_TRACED_H

#include "lib/Run/Stepper.h"
#include "lib/Trace/Lineage.h"
#include "lib/Trace/Trace.h"
#include "test/unit/Testing.h"

namespace lens {

/// A pipeline that has run in this process.
struct Traced {
  Traced(StringRef text, StringRef pipeline) {
    Stepper stepper(text.str(), "file",
                    llvm::cantFail(parsePipeline(pipeline)));
    auto record = [&](StepOutcome outcome, Provenance &provenance) {
      EXPECT_TRUE(outcome.succeeded());
      trace.append({.outcome = std::move(outcome),
                    .ir = stepper.text(),
                    .provenance = std::move(provenance)});
      links.push_back(trace.latest().provenance.get());
    };
    Provenance provenance;
    record(stepper.parse(provenance), provenance);
    for (size_t count = llvm::cantFail(stepper.schedule()).size();
         trace.next() <= count;)
      record(stepper.run(trace.next(), false, provenance, [](unsigned) {}),
             provenance);
  }

  const Diff &diff(size_t step) const { return *trace.steps[step].diff(); }

  /// The op on the first line of a step's result that has `quote`.
  OpAt find(size_t step, StringRef quote) const {
    const StepIR &ir = *trace.steps[step].ir;
    size_t offset = ir.text().str().find(quote);
    EXPECT_NE(offset, StringRef::npos) << ir.text().str().str();
    return {step,
            findPrinted(ir.listing(), ir.text().lineOf(offset), ir.ops())};
  }

  Trace trace;
  std::vector<const Provenance *> links;
};

} // namespace lens

#endif
