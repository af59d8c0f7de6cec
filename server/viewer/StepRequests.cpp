// Requests about whole steps.

#include "lib/Syntax/Dialects.h"
#include "lib/Syntax/Functions.h"
#include "server/trace/ShellCommands.h"
#include "server/viewer/PageQuery.h"
#include "server/viewer/Render.h"

namespace lens {

Expected<Json> onFunctions(const PageQuery &query, size_t step) {
  Json functions = Json::array();
  for (const FunctionSummary &function :
       listFunctions(*query.trace.steps[step].listing()))
    functions.push_back({{"name", function.name}, {"ops", function.ops}});
  return functions;
}

static Json renderStatistics(const TracedStep &step, StringRef function) {
  if (step.outcome.isPartlyKnown)
    return nullptr;
  const Listing &listing = *step.listing();
  Range ops;
  if (function.empty())
    ops.end = listing.ops.size();
  else if (auto found = functionNamed(listing, function))
    ops = {found->op, listing.ops[found->op].nestedEnd};
  Json statistics =
      renderCounts(function.empty() ? step.counts.changes
                                    : Excerpt(*step.diff(), function).counts());
  statistics["ops"] = function.empty() ? step.counts.ops : ops.size();
  statistics["dialects"] = countDialects(listing, ops.begin, ops.end);
  return statistics;
}

Expected<Json> onStatistics(const PageQuery &query) {
  std::string function = query.params.at("function");
  Json all = Json::array();
  for (size_t step = query.params.at("first"); step <= query.sources.lastStep();
       ++step)
    all.push_back(renderStatistics(query.trace.steps[step], function));
  return all;
}

Expected<Json> onReproducer(const PageQuery &query) {
  auto step = query.params.at("step").get<size_t>();
  if (step == 0 || step > query.trace.ended)
    return createStringError("that step has not run");
  if (!query.shown.source)
    return createStringError("an inner step cannot be run alone");
  Expected<std::string> text =
      query.shown.source->makeReproducer(query.trace, step, query.stop);
  if (!text)
    return text.takeError();
  return Json{{"text", std::move(*text)},
              {"command", spellReproducerCommand(query.workers.toolchain,
                                                 query.trace, step)}};
}

} // namespace lens
