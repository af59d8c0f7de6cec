// Messages between the front process and a worker.

#ifndef LENS_SERVER_POOL_CHANNEL_H
#define LENS_SERVER_POOL_CHANNEL_H

#include "server/support/Json.h"

namespace lens {

/// Where a worker finds its end of the socket.
constexpr int workerSocket = 3;

struct Message {
  Json header;
  /// IR travels beside the header, since it can be hundreds of megabytes.
  std::string payload;
};

/// Returns false if the other side is gone.
bool sendMessage(int socket, const Json &header, StringRef payload);

/// Gives nothing if the other side is gone, or if `awaitInput`, which is called
/// before each read, returns false.
std::optional<Message> receiveMessage(int socket,
                                      function_ref<bool()> awaitInput);

} // namespace lens

#endif
