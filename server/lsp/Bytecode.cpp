// The two methods with which MLIR's own editor extension opens and saves
// bytecode.

#include "server/lsp/Handlers.h"
#include "server/workspace/Files.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"

namespace lens {

static Expected<Json> toBytecode(const Query &query) {
  const Text &text = query.snapshot->text();
  if (splitChunks(text).size() > 1)
    return createStringError("bytecode cannot hold several chunks. Remove the "
                             "`// -----` lines");
  Expected<std::string> bytecode = query.session.workers.convert(
      ConvertJob{query.snapshot->name, /*toBytecode=*/true},
      text.str().drop_front(text.start()), query.stop);
  if (!bytecode)
    return bytecode.takeError();
  return Json{{"output", llvm::encodeBase64(*bytecode)}};
}

Expected<Work> onConvertToBytecode(Session &session, const Json &params) {
  return prepareQuery(session, params.at("uri"), params, toBytecode);
}

static Expected<Json> fromBytecode(WorkerPool &workers, const std::string &path,
                                   const std::stop_token &stop) {
  // Reading a pipe or a device might never end, and `-` is the protocol's
  // stream.
  if (path == "-" || !llvm::sys::fs::is_regular_file(path))
    return cannotRead(path, "no such regular file");
  Expected<SnapshotPtr> file = readInput(path);
  if (!file)
    return file.takeError();
  Expected<std::string> text = workers.convert(
      ConvertJob{path, /*toBytecode=*/false}, (*file)->text().str(), stop);
  if (!text)
    return text.takeError();
  return Json{{"output", std::move(*text)}};
}

Expected<Work> onConvertFromBytecode(Session &session, const Json &params) {
  return [&session,
          path = nameOfUri(params.at("uri"))](const std::stop_token &stop) {
    return fromBytecode(session.workers, path, stop);
  };
}

} // namespace lens
