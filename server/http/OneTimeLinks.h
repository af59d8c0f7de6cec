// The address that a browser is started with is an argument of a process, which
// every user of the machine can read. So it has a token in place of the secret.

#ifndef LENS_SERVER_HTTP_ONETIMELINKS_H
#define LENS_SERVER_HTTP_ONETIMELINKS_H

#include "lib/Support/LLVM.h"
#include <chrono>
#include <map>
#include <mutex>

namespace lens {

/// 128 random bits, as text.
Expected<std::string> makeSecret();

/// Whether the system says that another user, and not root, has opened a
/// connection between these two local ports.
bool isFromOtherUser(uint16_t clientPort, uint16_t serverPort);

/// Safe on any thread.
class OneTimeLinks {
public:
  /// Returns a token that stands for `target` once, within a few minutes.
  Expected<std::string> add(std::string target);
  std::optional<std::string> take(StringRef token);

private:
  struct Link {
    std::string target;
    std::chrono::steady_clock::time_point expiry;
  };

  std::mutex mutex;
  std::map<std::string, Link> links;
};

} // namespace lens

#endif
