#include "server/pool/Channel.h"
#include "llvm/Support/Errno.h"
#include <sys/socket.h>

namespace lens {

namespace {

struct Frame {
  Message::Kind kind;
  uint64_t headerSize;
  uint64_t payloadSize;
};

} // namespace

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

bool sendMessage(int socket, Message::Kind kind, StringRef header,
                 StringRef payload) {
  Frame frame{kind, header.size(), payload.size()};
  return sendAll(socket, {reinterpret_cast<char *>(&frame), sizeof(Frame)}) &&
         sendAll(socket, header) && sendAll(socket, payload);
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
  Frame frame{};
  std::memcpy(&frame, head.data(), sizeof(Frame));
  Message message{frame.kind};
  if (!receive(message.header, frame.headerSize) ||
      !receive(message.payload, frame.payloadSize))
    return std::nullopt;
  return message;
}

} // namespace lens
