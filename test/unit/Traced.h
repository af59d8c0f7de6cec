#ifndef LENS_TEST_UNIT_TRACED_H
#define LENS_TEST_UNIT_TRACED_H

#include "lib/Run/Stepper.h"
#include "lib/Trace/Lineage.h"
#include "lib/Trace/StepIR.h"
#include "test/unit/Testing.h"

namespace lens {

/// A pipeline that has run in this process. Steps count from 1.
struct Traced {
  Traced(StringRef text, StringRef pipeline) {
    Stepper stepper(text.str(), "file",
                    llvm::cantFail(parsePipeline(pipeline)));
    auto record = [&](const StepOutcome &outcome, Provenance &provenance) {
      EXPECT_TRUE(outcome.succeeded());
      owned.push_back(std::make_shared<Provenance>(std::move(provenance)));
      links.push_back(owned.back().get());
      stages.push_back(
          outcome.status == StepStatus::Unchanged
              ? stages.back()
              : std::make_shared<StepIR>(stepper.text(), owned.back()));
    };
    Provenance provenance;
    record(stepper.parse(provenance), provenance);
    for (size_t step : llvm::seq(llvm::cantFail(stepper.schedule()).size()))
      record(stepper.run(step, false, provenance, [](unsigned) {}), provenance);
  }

  Diff diff(size_t step) const {
    return {stages[step - 1]->listing(), stages[step]->listing(),
            stages[step - 1]->ops(), *links[step]};
  }

  /// The op on the first line of a step's result that has `quote`.
  OpAt find(size_t step, StringRef quote) const {
    const StepIR &stage = *stages[step];
    size_t offset = stage.text().str().find(quote);
    EXPECT_NE(offset, StringRef::npos) << stage.text().str().str();
    return {step, findPrinted(stage.listing(), stage.text().lineOf(offset),
                              stage.ops())};
  }

  std::vector<std::shared_ptr<const Provenance>> owned;
  std::vector<const Provenance *> links;
  std::vector<std::shared_ptr<const StepIR>> stages;
};

} // namespace lens

#endif
