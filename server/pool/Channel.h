// Messages between the front process and a worker.

#ifndef LENS_SERVER_POOL_CHANNEL_H
#define LENS_SERVER_POOL_CHANNEL_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Where a worker finds its end of the socket.
constexpr int workerSocket = 3;

struct Message {
  enum class Kind : uint64_t {
    /// From the front process. All others come from the worker.
    Job,
    /// The payload is the reason why it cannot work, or is empty.
    Started,
    Reply,
    /// The payload is a folder to remove when the worker ends.
    ScratchFolder,
    /// The worker asks to be ended.
    Termination,
    Ending,
  };

  Kind kind = Kind::Job;
  /// An encoded value of the type that goes with the kind, if there is one.
  std::string header;
  /// IR travels beside the header, since it can be hundreds of megabytes.
  std::string payload;
};

/// Returns false if the other side is gone.
bool sendMessage(int socket, Message::Kind kind, StringRef header,
                 StringRef payload = "");

/// Gives nothing if the other side is gone, or if `awaitInput`, which is called
/// before each read, returns false.
std::optional<Message> receiveMessage(int socket,
                                      function_ref<bool()> awaitInput);

} // namespace lens

#endif
