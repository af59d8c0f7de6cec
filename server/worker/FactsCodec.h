// Facts cross the socket as plain bytes. A model has a million small ones,
// which took longer to pass through JSON than to find.

#ifndef LENS_SERVER_WORKER_FACTSCODEC_H
#define LENS_SERVER_WORKER_FACTSCODEC_H

#include "lib/Bounds/Facts.h"

namespace lens {

std::string encodeFacts(Facts facts);
/// `bytes` must come from `encodeFacts`, in this same program.
Facts decodeFacts(StringRef bytes);

} // namespace lens

#endif
