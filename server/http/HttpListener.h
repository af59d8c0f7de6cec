// HTTP on a loopback port, with limits on what unauthorized clients may hold.

#ifndef LENS_SERVER_HTTP_HTTPLISTENER_H
#define LENS_SERVER_HTTP_HTTPLISTENER_H

#include "lib/Support/LLVM.h"
#include <list>
#include <mutex>

struct MHD_Connection;
struct MHD_Daemon;

namespace lens {

struct HttpRequest {
  std::optional<StringRef> header(const char *name) const;
  /// From the address's query, or else empty.
  StringRef parameter(const char *name) const;
  uint16_t clientPort() const;

  MHD_Connection *connection = nullptr;
  std::string method;
  std::string path;
  std::string body;
};

struct HttpResponse {
  /// With `{"error": why}` as its body.
  static HttpResponse refusal(unsigned status, const Twine &why);

  unsigned status = 200;
  std::string type;
  std::string body;
  /// In place of a body: waits for the next part, and gives nothing at the end.
  std::function<std::string()> nextPart;
  std::string location;
};

/// Serves each connection on a thread of its own, until it is destroyed.
class HttpListener {
public:
  struct Handlers {
    /// Sees a request before its body is read. If it answers, the connection is
    /// closed.
    std::function<std::optional<HttpResponse>(const HttpRequest &)> authorize;
    std::function<HttpResponse(const HttpRequest &)> answer;
  };

  explicit HttpListener(Handlers handlers) : handlers(std::move(handlers)) {}
  HttpListener(const HttpListener &) = delete;
  HttpListener &operator=(const HttpListener &) = delete;
  ~HttpListener();

  /// Port 0 picks a free one.
  Error listen(uint16_t wantedPort);

  uint16_t port = 0;

private:
  struct Callbacks;

  Handlers handlers;
  MHD_Daemon *daemon = nullptr;
  std::mutex mutex;
  /// The connections on which no request has passed `authorize`, oldest first.
  std::list<MHD_Connection *> unauthorized;
};

} // namespace lens

#endif
