// Requests that help with writing a pipeline.

#include "lib/Assist/PipelineAssist.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Edit/LikelyPasses.h"
#include "server/trace/ChoosePipeline.h"
#include "server/trace/ShellCommands.h"
#include "server/viewer/PageQuery.h"
#include "server/viewer/Render.h"

using namespace std::chrono_literals;

namespace lens {

/// The page shows what is known by then, and asks again.
constexpr auto maxWaitForOffers = 300ms;

Json completeInPipeline(const Json &params) {
  std::string before = params.at("before");
  Completions completions = completePipeline(before, before.size());
  Json items = Json::array();
  for (const Completion &item : completions.items)
    items.push_back({{"label", item.label},
                     {"detail", item.detail},
                     {"documentation", item.documentation}});
  return items;
}

Expected<Json> checkPipeline(WorkerPool &workers, const Json &params,
                             const std::stop_token &stop) {
  PipelineChoice pipeline{params.at("pipeline"), PipelineSource::User};
  Json result;
  if (Error error =
          llvm::handleErrors(validatePipeline(workers, pipeline, stop),
                             [&](const PipelineError &mistake) {
                               result =
                                   renderPipelineError(mistake, pipeline.text);
                             }))
    return error;
  return result;
}

static Json renderOffer(const Offer &offer) {
  Pipeline parsed = llvm::cantFail(parsePipeline(offer.pass));
  const std::string &name = parsed.passes.front().name;
  const PassTopic *topic = findTopic(catalog().passes, name);
  return {{"name", name},
          {"passes", offer.pass},
          {"summary", topic ? topic->summary : ""},
          {"effect", offer.effect.opsByDialect}};
}

Expected<Json> onOffers(const PageQuery &query, size_t step) {
  // The caches own this, so it must not own them.
  auto work = [source = query.shown.source, trace = query.trace,
               step](auto publish, const std::stop_token &stop) {
    std::vector<Offer> known;
    source->tryPasses(
        trace, step, likelyPasses(*trace.steps[step].listing()),
        [&](Offer offer) {
          known.push_back(std::move(offer));
          publish({known, false});
        },
        stop);
    publish({known, true});
  };
  auto offers = query.caches.offers.get(
      step, work, std::chrono::steady_clock::now() + maxWaitForOffers,
      query.stop);
  Json rendered = Json::array();
  for (const Offer &offer : offers->value)
    rendered.push_back(renderOffer(offer));
  return Json{{"offers", std::move(rendered)},
              {"isComplete", offers->isComplete}};
}

/// `mlir-opt` nests no pass by itself.
static void addAnchors(ArrayRef<StepName> steps, Pipeline &pipeline) {
  for (const StepName &step : steps) {
    // A registered pipeline nests its own passes.
    if (!step.call || step.anchor.empty() ||
        pipeline.passes[*step.call].name != step.pass)
      continue;
    PassCall &call = pipeline.passes[*step.call];
    for (StringRef op :
         llvm::drop_begin(llvm::to_vector(llvm::split(step.anchor, '/')),
                          call.anchors.size()))
      call.anchors.push_back({op.str(), call.range.begin});
  }
}

/// A top op that is not a module may be named as the outermost anchor.
static void dropTopAnchor(const Listing &input, Pipeline &pipeline) {
  const auto *top = llvm::find_if(ArrayRef(input.ops), [](const OpSyntax &op) {
    return op.kind != OpKind::Declaration;
  });
  if (!pipeline.has("no-implicit-module") || top == ArrayRef(input.ops).end())
    return;
  StringRef topOp = input.opName(top - input.ops.data());
  for (PassCall &call : pipeline.passes)
    if (!call.anchors.empty() && call.anchors.front().op == topOp)
      call.anchors.erase(call.anchors.begin());
}

static Expected<std::string> spellCommandOfPipeline(const PageQuery &query,
                                                    const std::string &text) {
  PipelineChoice choice = query.shown.pipeline.choice;
  if (text != choice.text)
    choice = {text, PipelineSource::User};
  Expected<Pipeline> pipeline = choice.parse();
  if (!pipeline)
    return pipeline.takeError();
  const Listing &input = *query.trace.input().listing();
  if (!query.workers.toolchain.opt)
    if (Error error = query.workers.run(
            ScheduleJob{choice}, "", query.stop,
            [&](const ScheduledSteps &scheduled, const std::string &) {
              addAnchors(scheduled.steps, *pipeline);
              dropTopAnchor(input, *pipeline);
            }))
      return error;
  return spellPipelineCommand(query.workers.toolchain, std::move(*pipeline),
                              *query.shown.file, input);
}

static Expected<std::string> spellCommandOfStep(const PageQuery &query) {
  Expected<Json> reproducer = onReproducer(query);
  if (!reproducer)
    return reproducer.takeError();
  return withInput(reproducer->at("command"),
                   reproducer->at("text").get_ref<const std::string &>());
}

Expected<Json> onCommand(const PageQuery &query) {
  if (query.params.contains("step"))
    return spellCommandOfStep(query);
  return spellCommandOfPipeline(
      query, query.params.value("pipeline", query.shown.pipeline.choice.text));
}

} // namespace lens
