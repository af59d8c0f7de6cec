#include "server/http/OneTimeLinks.h"
#include "llvm/Support/RandomNumberGenerator.h"
#include <fstream>
#include <unistd.h>

using namespace std::chrono_literals;

namespace lens {

/// An editor may first ask whether to open the link.
constexpr auto lifetime = 5min;

Expected<std::string> makeSecret() {
  std::array<uint8_t, 16> random = {};
  if (std::error_code error =
          llvm::getRandomBytes(random.data(), random.size()))
    return createStringError("cannot make a secret: " + error.message());
  return llvm::toHex(random, /*LowerCase=*/true);
}

bool isFromOtherUser(uint16_t clientPort, uint16_t serverPort) {
  enum Column : uint8_t { Local = 1, Remote = 2, Owner = 7 };
  auto hasPort = [](StringRef address, uint16_t port) {
    return address.ends_with(formatv(":{0:X-4}", port).str());
  };
  for (const char *path : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream table(path);
    for (std::string line; std::getline(table, line);) {
      SmallVector<StringRef> columns;
      llvm::SplitString(line, columns);
      if (uid_t owner = 0; columns.size() > Owner &&
                           hasPort(columns[Local], clientPort) &&
                           hasPort(columns[Remote], serverPort) &&
                           llvm::to_integer(columns[Owner], owner) &&
                           owner != 0 && owner != geteuid())
        return true;
    }
  }
  return false;
}

Expected<std::string> OneTimeLinks::add(std::string target) {
  Expected<std::string> token = makeSecret();
  std::scoped_lock lock(mutex);
  if (token)
    links[*token] = {std::move(target),
                     std::chrono::steady_clock::now() + lifetime};
  return token;
}

std::optional<std::string> OneTimeLinks::take(StringRef token) {
  std::scoped_lock lock(mutex);
  auto link = links.extract(token.str());
  if (!link || std::chrono::steady_clock::now() > link.mapped().expiry)
    return std::nullopt;
  return std::move(link.mapped().target);
}

} // namespace lens
