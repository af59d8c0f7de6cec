// A worker's side of dialects and passes that are not stock.

#ifndef LENS_SERVER_WORKER_PLUGINS_H
#define LENS_SERVER_WORKER_PLUGINS_H

#include "server/pool/Jobs.h"

namespace lens {

/// Takes a worker's arguments, as in `load-pass-plugin=PATH`. It must come
/// before any context is made.
Error loadPlugins(ArrayRef<const char *> arguments);

Error serve(const SurveyJob &job, const std::string &payload);

} // namespace lens

#endif
