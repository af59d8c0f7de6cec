#include "server/viewer/RenderLeftOps.h"

namespace lens {

Json renderLeftOp(const LeftOp &op, const LoweringAdvice &advice,
                  const Trace &trace) {
  Json casts = Json::array();
  for (const auto &[types, count] : op.casts)
    casts.push_back({{"types", types}, {"count", count}});
  Json rendered = {{"op", op.name},
                   {"count", op.count},
                   {"lines", op.sourceLines},
                   {"printedLine", op.printedLine + 1},
                   {"casts", std::move(casts)},
                   {"try", Json::array()}};
  if (auto found = advice.byOp.find(op.name); found != advice.byOp.end()) {
    const auto &[insertion, leaves, isFromSample] = found->second;
    std::optional<size_t> step = firstStepFrom(trace, insertion.call);
    rendered["try"] = insertion.passes;
    rendered["before"] = step ? Json{{"step", std::to_string(*step)},
                                     {"pass", trace.steps[*step].name.pass}}
                              : Json();
    rendered["leaves"] = leaves;
    rendered["triedOn"] = isFromSample ? "sample" : "input";
  }
  return rendered;
}

} // namespace lens
