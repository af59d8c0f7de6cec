// The viewer's transport for browsers. Any web page and any local user can
// reach a loopback port, so every request must know a secret that is new in
// each run.

#ifndef LENS_SERVER_HTTP_HTTPSERVER_H
#define LENS_SERVER_HTTP_HTTPSERVER_H

#include "server/http/HttpListener.h"
#include "server/http/OneTimeLinks.h"
#include "server/viewer/Assets.h"
#include "server/viewer/Viewer.h"

namespace lens {

/// Serves on threads of its own until it is destroyed.
class HttpServer {
public:
  /// Port 0 picks a free one.
  static Expected<std::unique_ptr<HttpServer>> start(Viewers &viewers,
                                                     uint16_t port);
  ~HttpServer();

  /// The page for a document, with the secret. It must not become an argument
  /// of any process.
  std::string addressOf(const std::string &document) const;
  /// For starting a browser. It redirects there once, and only for this user.
  Expected<std::string> oneTimeLinkTo(const std::string &document);

private:
  HttpServer(Viewers &viewers, Assets assets, std::string secret);
  std::string pathOf(StringRef document) const;
  std::optional<HttpResponse> authorize(const HttpRequest &request);
  HttpResponse followLink(const HttpRequest &request, StringRef token);
  HttpResponse route(const HttpRequest &request);
  HttpResponse answer(StringRef method, StringRef body);
  HttpResponse streamEvents(StringRef document);

  Viewers &viewers;
  Assets assets;
  std::string secret;
  OneTimeLinks links;
  std::stop_source shutdown;
  std::atomic<size_t> openStreams = 0;
  /// Last, so that it stops before the rest is gone.
  HttpListener listener;
};

/// Asks the desktop to open `address`. It waits only a moment for a failure,
/// since `xdg-open` may last as long as the browser.
Error openInBrowser(StringRef address);

} // namespace lens

#endif
