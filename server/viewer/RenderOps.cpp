#include "server/viewer/RenderOps.h"

namespace lens {

Json renderOp(const SourceMap &sources, OpAt op) {
  return {{"step", op.step},
          {"printedLine", sources.printedLineOf(op) + 1},
          {"op", sources.nameOf(op)},
          {"text", sources.textOf(op)},
          {"line", sources.sourceLineOf(op)}};
}

static Json renderOps(const SourceMap &sources, ArrayRef<OpAt> ops) {
  Json array = Json::array();
  for (OpAt op : ops)
    array.push_back(renderOp(sources, op));
  return array;
}

static Json renderEpisodes(const SourceMap &sources,
                           ArrayRef<HistoryEntry> episodes) {
  Json array = Json::array();
  for (const HistoryEntry &episode : episodes)
    array.push_back(
        {{"step", episode.step},
         {"pass", sources.trace.steps[episode.step].name.pass},
         {"fate", nameOf(episode.fate)},
         {"link", nameOf(episode.certainty)},
         {"patterns", std::vector<std::string>(episode.patterns.begin(),
                                               episode.patterns.end())},
         {"op", renderOp(sources, episode.op)},
         {"merged", renderOps(sources, episode.merged)}});
  return array;
}

Json renderHistory(const SourceMap &sources, const OpHistory &life) {
  return {{"op", renderOp(sources, life.op)},
          {"link", nameOf(life.root.certainty)},
          {"past", renderEpisodes(sources, life.past)},
          {"future", renderEpisodes(sources, life.future)},
          {"descendants", renderOps(sources, life.descendants)}};
}

Json renderFinding(const StepExplanation &finding) {
  Json patterns = Json::array();
  for (const PatternTry &tried : finding.tries)
    patterns.push_back({{"name", tried.pattern},
                        {"op", tried.op},
                        {"applied", tried.hasApplied},
                        {"reason", tried.reason}});
  Json step = {{"pass", finding.step.pass},
               {"verdict", nameOf(finding.verdict)},
               {"fate", nameOf(finding.fate)},
               {"patterns", std::move(patterns)}};
  if (finding.verdict == RewriteVerdict::Failed)
    step["error"] = finding.error;
  return step;
}

} // namespace lens
