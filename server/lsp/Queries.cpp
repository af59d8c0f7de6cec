// Requests about the place of the cursor.

#include "server/lsp/Convert.h"
#include "server/lsp/Handlers.h"
#include "server/lsp/Hover.h"

using namespace std::chrono_literals;

namespace lens {
namespace {

struct Cursor {
  std::string uri;
  SnapshotPtr snapshot;
  std::shared_ptr<Describer> describer;
  Offset offset;
  /// A client cannot be told later that there is more to show, so a request
  /// waits for slow answers until then.
  Deadline deadline;

  /// The name here, if it has a definition.
  Id resolvedName() const {
    const Listing &listing = snapshot->listing();
    Id name = listing.nameAt(offset);
    return name != noId && listing.names[name].definition != noId ? name : noId;
  }
  Json locationOf(Id name) const {
    return locationToLsp(uri, snapshot->text(),
                         snapshot->listing().names[name].range);
  }
};

} // namespace

template <typename Answer>
static Expected<Work> atCursor(Session &session, const Json &params,
                               const Json &position, const Answer &answer) {
  std::string uri = params.at("textDocument").at("uri");
  Expected<Documents::Current> document = session.documents.find(uri);
  if (!document)
    return document.takeError();
  // A little under two seconds, which leaves time to write the answer.
  auto patience = session.options.isSynchronous ? 24h : 1900ms;
  Cursor cursor{uri, document->snapshot, document->describer,
                offsetFromLsp(document->snapshot->text(), position),
                std::chrono::steady_clock::now() + patience};
  return std::bind_front(answer, std::move(cursor));
}

Expected<Work> onDefinition(Session &session, const Json &params) {
  auto answer = [](const Cursor &cursor, const std::stop_token &) {
    Json locations = Json::array();
    if (Id name = cursor.resolvedName(); name != noId)
      locations.push_back(
          cursor.locationOf(cursor.snapshot->listing().names[name].definition));
    return locations;
  };
  return atCursor(session, params, params.at("position"), answer);
}

Expected<Work> onReferences(Session &session, const Json &params) {
  bool wantsDefinition =
      params.value("/context/includeDeclaration"_json_pointer, true);
  auto answer = [=](const Cursor &cursor, const std::stop_token &) {
    Json locations = Json::array();
    Id name = cursor.resolvedName();
    if (name == noId)
      return locations;
    const Listing &listing = cursor.snapshot->listing();
    Id definition = listing.names[name].definition;
    for (Id occurrence : listing.occurrencesOf(definition))
      if (wantsDefinition || occurrence != definition)
        locations.push_back(cursor.locationOf(occurrence));
    return locations;
  };
  return atCursor(session, params, params.at("position"), answer);
}

Expected<Work> onHover(Session &session, const Json &params) {
  auto answer = [](const Cursor &cursor, const std::stop_token &stop) {
    const Listing &listing = cursor.snapshot->listing();
    std::optional<Hover> hover = hoverAt(
        listing, cursor.offset, cursor.uri, [&](ArrayRef<Range> ranges) {
          return cursor.describer->describe(cursor.snapshot, ranges,
                                            cursor.deadline, stop);
        });
    if (!hover)
      return Json();
    return Json{
        {"contents", {{"kind", "markdown"}, {"value", hover->markdown}}},
        {"range", rangeToLsp(listing.text, hover->range)}};
  };
  return atCursor(session, params, params.at("position"), answer);
}

Expected<Work> onInlayHint(Session &session, const Json &params) {
  const Json &shown = params.at("range");
  auto answer = [shown](const Cursor &cursor, const std::stop_token &stop) {
    const Listing &listing = cursor.snapshot->listing();
    Facts facts = cursor.describer->awaitSweep(
        *cursor.snapshot, rangeFromLsp(listing.text, shown), cursor.deadline,
        stop);
    Json hints = Json::array();
    for (const ValueFacts &value : facts.values) {
      std::string label = hintFor(value);
      Id name = listing.nameAt(value.offset);
      if (!label.empty() && name != noId)
        hints.push_back(
            {{"position",
              rangeToLsp(listing.text, listing.names[name].range)["end"]},
             {"label", label},
             {"paddingLeft", true}});
    }
    return hints;
  };
  return atCursor(session, params, shown.at("start"), answer);
}

Expected<Work> onCodeAction(Session &session, const Json &params) {
  constexpr std::string_view kind = "refactor.rewrite";
  Json only = params.value("/context/only"_json_pointer, Json());
  if (only.is_array() && llvm::none_of(only, [&](const Json &wanted) {
        return wanted == kind || wanted == "refactor";
      }))
    return answerWith(Json::array());

  const Json &position = params.at("range").at("start");
  auto answer = [&session, position, kind](const Cursor &cursor,
                                           const std::stop_token &stop) {
    Json actions = Json::array();
    for (const std::string &pass : session.trials.passesAt(
             cursor.snapshot, cursor.offset, cursor.deadline, stop)) {
      std::string title = "Apply pass: " + pass;
      Json argument = {{"uri", cursor.uri},
                       {"pipeline", pass},
                       {"position", position},
                       {"version", cursor.snapshot->version}};
      actions.push_back({{"title", title},
                         {"kind", kind},
                         {"command",
                          {{"title", title},
                           {"command", applyPipelineCommand},
                           {"arguments", Json::array({argument})}}}});
    }
    return actions;
  };
  return atCursor(session, params, position, answer);
}

} // namespace lens
