#include "server/lsp/Query.h"

using namespace std::chrono_literals;

namespace lens {

bool Query::isForOtherVersion() const {
  Json version = params.value("version", Json());
  return !version.is_null() && version != snapshot->version;
}

bool Query::isCurrent() const {
  auto current = llvm::expectedToOptional(session.documents.find(uri));
  return current && current->snapshot == snapshot;
}

Json Query::workspaceEdit(ArrayRef<TextEdit> edits) const {
  if (!session.client.has("/workspace/workspaceEdit/documentChanges"))
    return {{"changes", {{uri, convert.edits(edits)}}}};
  Json change = {
      {"textDocument", {{"uri", uri}, {"version", snapshot->version}}},
      {"edits", convert.edits(edits)}};
  return {{"documentChanges", Json::array({std::move(change)})}};
}

Expected<Work> prepareQuery(Session &session, const std::string &uri,
                            const Json &params, Answer *answer) {
  Expected<Documents::Current> document = session.documents.find(uri);
  if (!document)
    return document.takeError();
  // A little under two seconds, which leaves time to write the answer.
  auto timeout = session.options.isSynchronous ? 24h : 1900ms;
  Query query{session,
              params,
              uri,
              document->snapshot,
              document->factsCache,
              document->test,
              document->scripts,
              {uri, document->snapshot->text(), session.client.encoding},
              std::chrono::steady_clock::now() + timeout};
  return
      [query = std::move(query), answer](const std::stop_token &stop) mutable {
        query.stop = stop;
        return answer(query);
      };
}

} // namespace lens
