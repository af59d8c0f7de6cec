#include "server/pool/Channel.h"
#include "llvm/Support/Errno.h"
#include <sys/socket.h>

namespace lens {

/// The sizes of the header, in MessagePack, and of the payload.
using Frame = std::array<uint64_t, 2>;

static bool sendAll(int socket, StringRef bytes) {
  while (!bytes.empty()) {
    ssize_t sent = llvm::sys::RetryAfterSignal(-1, ::send, socket, bytes.data(),
                                               bytes.size(), MSG_NOSIGNAL);
    if (sent < 0)
      return false;
    bytes = bytes.drop_front(sent);
  }
  return true;
}

bool sendMessage(int socket, const Json &header, StringRef payload) {
  std::string head(sizeof(Frame), '\0');
  Json::to_msgpack(header, head);
  Frame frame = {head.size() - sizeof(Frame), payload.size()};
  std::memcpy(head.data(), frame.data(), sizeof(Frame));
  return sendAll(socket, head) && sendAll(socket, payload);
}

std::optional<Message> receiveMessage(int socket,
                                      function_ref<bool()> awaitInput) {
  auto receive = [&](std::string &bytes, size_t size) {
    bytes.resize(size);
    for (size_t filled = 0; filled < size;) {
      if (!awaitInput())
        return false;
      ssize_t received = llvm::sys::RetryAfterSignal(
          -1, ::recv, socket, &bytes[filled], size - filled, 0);
      if (received <= 0)
        return false;
      filled += received;
    }
    return true;
  };

  std::string head;
  if (!receive(head, sizeof(Frame)))
    return std::nullopt;
  Frame frame;
  std::memcpy(frame.data(), head.data(), sizeof(Frame));
  Message message;
  if (!receive(head, frame[0]) || !receive(message.payload, frame[1]))
    return std::nullopt;
  message.header = Json::from_msgpack(head);
  return message;
}

} // namespace lens
