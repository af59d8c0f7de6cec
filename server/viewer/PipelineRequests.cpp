// Requests that help with writing a pipeline.

#include "lib/Assist/PipelineAssist.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Edit/LikelyPasses.h"
#include "lib/Pipeline/Spelling.h"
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

Expected<Json> onCommand(const PageQuery &query) {
  Expected<Pipeline> pipeline = query.shown.pipeline.choice.parse();
  if (!pipeline)
    return pipeline.takeError();
  bool needsOurPasses = false;
  for (const TracedStep &step : query.trace.steps) {
    if (!step.name.call)
      continue;
    PassCall &call = pipeline->passes[*step.name.call];
    needsOurPasses |= isOurPass(call.name);
    // A registered pipeline nests its own passes.
    if (call.name != step.name.pass || step.name.anchor.empty())
      continue;
    for (StringRef op :
         llvm::drop_begin(llvm::to_vector(llvm::split(step.name.anchor, '/')),
                          call.anchors.size()))
      call.anchors.push_back({op.str(), call.range.begin});
  }

  const Listing &input = *query.trace.input().listing();
  std::string command = spellProgram(query.workers.toolchain, needsOurPasses);
  StringRef file = query.shown.file->name;
  command += quoteForShell((file.starts_with("-") ? "./" : "") + file.str());
  // `mlir-opt` cannot pick one chunk.
  pipeline->chunk.reset();
  if (pipeline->chunksOf(query.shown.file->text()).size() > 1)
    pipeline->settings.try_emplace("split-input-file");
  if (!flagForDialectsOf(input).empty())
    pipeline->settings.try_emplace("allow-unregistered-dialect");
  return command + " " + spellOptFlags(*pipeline);
}

} // namespace lens
