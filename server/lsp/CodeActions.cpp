// What the editor offers to do at the cursor.

#include "server/lsp/Handlers.h"

namespace lens {

Expected<Json> onCodeAction(const Query &query) {
  constexpr std::string_view kind = "refactor.rewrite";
  Json actions = Json::array();
  Json only = query.params.value("/context/only"_json_pointer, Json());
  if (only.is_array() && llvm::none_of(only, [&](const Json &wanted) {
        return wanted == kind || wanted == "refactor";
      }))
    return actions;

  const Json &position = query.params.at("range").at("start");
  for (const std::string &pass : query.session.trials.passesAt(
           query.snapshot, query.convert.offsetOf(position), query.deadline,
           query.stop)) {
    std::string title = "Apply pass: " + pass;
    Json argument = {{"uri", query.uri},
                     {"pipeline", pass},
                     {"position", position},
                     {"version", query.snapshot->version}};
    actions.push_back({{"title", title},
                       {"kind", kind},
                       {"command",
                        {{"title", title},
                         {"command", applyPipelineCommand},
                         {"arguments", Json::array({argument})}}}});
  }
  return actions;
}

} // namespace lens
