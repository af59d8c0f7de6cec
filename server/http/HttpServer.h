// The viewer's transport for browsers. Any web page and any local user can
// reach a loopback port, so every request must know a secret that is new in
// each run.

#ifndef LENS_SERVER_HTTP_HTTPSERVER_H
#define LENS_SERVER_HTTP_HTTPSERVER_H

#include "server/viewer/Assets.h"
#include "server/viewer/Viewer.h"

namespace httplib {
class Server;
struct Request;
struct Response;
} // namespace httplib

namespace lens {

/// Serves on threads of its own until it is destroyed.
class HttpServer {
public:
  /// Port 0 picks a free one.
  static Expected<std::unique_ptr<HttpServer>> start(Viewers &viewers,
                                                     uint16_t port);
  ~HttpServer();

  /// The page for a document, with the secret.
  std::string addressOf(const std::string &document) const;

private:
  HttpServer(Viewers &viewers, Assets assets, std::string secret);
  bool admits(const httplib::Request &request) const;
  void answer(const httplib::Request &request, httplib::Response &response);
  void streamEvents(const httplib::Request &request,
                    httplib::Response &response);

  Viewers &viewers;
  Assets assets;
  std::string secret;
  int port = 0;
  std::stop_source shutdown;
  std::atomic<size_t> openStreams = 0;
  std::unique_ptr<httplib::Server> server;
  std::jthread listener;
};

/// Asks the desktop to open `address`, and does not wait.
Error openInBrowser(StringRef address);

} // namespace lens

#endif
