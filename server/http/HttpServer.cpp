#include "server/http/HttpServer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/RandomNumberGenerator.h"
#include <httplib.h>

using namespace std::chrono_literals;

namespace lens {

constexpr const char *loopback = "127.0.0.1";
/// Each stream of events, and each idle connection, holds a thread.
constexpr size_t threads = 64;
constexpr size_t maxStreams = 32;
constexpr size_t maxBodyBytes = 4 << 20;
/// Only a write shows that a page has been closed.
constexpr auto heartbeat = 2s;

/// Content from a provider is not compressed, which on loopback only costs
/// time.
static void respond(httplib::Response &response, std::string body,
                    const char *type) {
  size_t size = body.size();
  response.set_content_provider(
      size, type,
      [body = std::move(body)](size_t offset, size_t length,
                               httplib::DataSink &sink) {
        StringRef part = StringRef(body).substr(offset, length);
        return !part.empty() && sink.write(part.data(), part.size());
      });
}

static void refuse(httplib::Response &response, int status, const Twine &why) {
  response.status = status;
  respond(response, printJson({{"error", why.str()}}), "application/json");
}

Expected<std::unique_ptr<HttpServer>> HttpServer::start(Viewers &viewers,
                                                        uint16_t port) {
  Expected<Assets> assets = loadAssets();
  if (!assets)
    return assets.takeError();
  std::array<uint8_t, 16> random = {};
  if (std::error_code error =
          llvm::getRandomBytes(random.data(), random.size()))
    return createStringError("cannot make a secret: " + error.message());
  std::unique_ptr<HttpServer> http(new HttpServer(
      viewers, std::move(*assets), llvm::toHex(random, /*LowerCase=*/true)));

  httplib::Server &server = *http->server;
  if (port == 0)
    http->port = server.bind_to_any_port(loopback);
  else if (server.bind_to_port(loopback, port))
    http->port = port;
  if (http->port <= 0)
    return createStringError(
        formatv("cannot listen on port {0}: {1}. Choose another with --port",
                port, llvm::errnoAsErrorCode().message()));
  http->listener = std::jthread([&server] { server.listen_after_bind(); });
  // A server that has not begun to run ignores being stopped.
  while (!server.is_running())
    std::this_thread::yield();
  return http;
}

HttpServer::HttpServer(Viewers &viewers, Assets pageAssets,
                       std::string newSecret)
    : viewers(viewers), assets(std::move(pageAssets)),
      secret(std::move(newSecret)),
      server(std::make_unique<httplib::Server>()) {
  server->new_task_queue = [] { return new httplib::ThreadPool(threads); };
  // The default would share a port with a server that already has it.
  server->set_socket_options([](int socket) {
    int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
  server->set_tcp_nodelay(true);
  server->set_keep_alive_timeout(1);
  server->set_payload_max_length(maxBodyBytes);
  server->set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; "
        "img-src 'self' data:; connect-src 'self'; base-uri 'none'"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  server->set_pre_routing_handler([this](const auto &request, auto &response) {
    if (admits(request))
      return httplib::Server::HandlerResponse::Unhandled;
    // The body has not been read, and must not pass for the next request.
    response.set_header("Connection", "close");
    refuse(response, 403, "Open the address that mlir-lens gave, in full.");
    return httplib::Server::HandlerResponse::Handled;
  });

  std::string root = "/" + secret + "/";
  auto serveAsset = [&](const char *path, const std::string &body,
                        const char *type) {
    server->Get(root + path, [&body, type](const auto &, auto &response) {
      respond(response, body, type);
    });
  };
  serveAsset("", assets.page, "text/html; charset=utf-8");
  serveAsset("viewer\\.js", assets.script, "text/javascript; charset=utf-8");
  serveAsset("viewer\\.css", assets.style, "text/css; charset=utf-8");
  server->Get(root + "events",
              std::bind_front(&HttpServer::streamEvents, this));
  server->Post(
      root + "api/(\\w{1,40})",
      httplib::Server::Handler(std::bind_front(&HttpServer::answer, this)));
}

HttpServer::~HttpServer() {
  shutdown.request_stop();
  server->stop();
}

std::string HttpServer::addressOf(const std::string &document) const {
  return formatv("http://{0}:{1}/{2}/?document={3}", loopback, port, secret,
                 httplib::detail::encode_query_param(document));
}

bool HttpServer::admits(const httplib::Request &request) const {
  // Any port will do, since a tunnel may have another at its far end. It is the
  // name that gives away a site whose DNS has been pointed here.
  std::string host = request.get_header_value("Host");
  auto [hostName, hostPort] = StringRef(host).split(':');
  return llvm::is_contained({loopback, "localhost"}, hostName) &&
         llvm::all_of(hostPort, llvm::isDigit) &&
         (!request.has_header("Origin") ||
          request.get_header_value("Origin") == "http://" + host) &&
         request.path.starts_with("/" + secret + "/");
}

void HttpServer::answer(const httplib::Request &request,
                        httplib::Response &response) {
  std::string method = request.matches[1];
  if (!Viewer::serves(method))
    return refuse(response, 404, "there is no method '" + method + "'");
  Expected<Json> params = parseJson(request.body);
  if (!params)
    return refuse(response, 400, toString(params.takeError()));
  try {
    std::shared_ptr<Viewer> viewer = viewers.find(params->at("document"));
    if (!viewer)
      return refuse(response, 404, "that document is not open");
    Expected<Json> result =
        viewer->handle(method, *params, shutdown.get_token());
    if (!result)
      return refuse(response, 409, toString(result.takeError()));
    respond(response, printJson(*result), "application/json");
  } catch (const Json::exception &error) {
    refuse(response, 400, error.what());
  }
}

void HttpServer::streamEvents(const httplib::Request &request,
                              httplib::Response &response) {
  std::shared_ptr<Viewer> viewer =
      viewers.find(request.get_param_value("document"));
  if (!viewer)
    return refuse(response, 404, "that document is not open");
  if (openStreams >= maxStreams)
    return refuse(response, 503, "too many pages are open");

  // A page that falls behind gets only the newest state.
  struct Mailbox {
    std::mutex mutex;
    std::condition_variable_any filled;
    std::string event;
  };
  auto mailbox = std::make_shared<Mailbox>();
  ++openStreams;
  viewer->subscribe(mailbox.get(), [mailbox](const Json &state) {
    std::scoped_lock lock(mailbox->mutex);
    mailbox->event = "event: state\ndata: " + printJson(state) + "\n\n";
    mailbox->filled.notify_one();
  });
  response.set_chunked_content_provider(
      "text/event-stream",
      [this, mailbox](size_t, httplib::DataSink &sink) {
        std::unique_lock lock(mailbox->mutex);
        bool hasEvent =
            mailbox->filled.wait_for(lock, shutdown.get_token(), heartbeat,
                                     [&] { return !mailbox->event.empty(); });
        std::string event =
            hasEvent ? std::exchange(mailbox->event, "") : ":\n\n";
        lock.unlock();
        return !shutdown.stop_requested() &&
               sink.write(event.data(), event.size());
      },
      [this, viewer, mailbox](bool) {
        viewer->unsubscribe(mailbox.get());
        --openStreams;
      });
}

Error openInBrowser(StringRef address) {
  llvm::ErrorOr<std::string> opener = llvm::sys::findProgramByName("xdg-open");
  if (!opener)
    return createStringError("cannot open a browser: xdg-open is missing");
  std::string failure;
  llvm::sys::ProcessInfo process = llvm::sys::ExecuteNoWait(
      *opener, {"xdg-open", address}, std::nullopt, {"", "", ""}, 0, &failure);
  if (process.Pid == llvm::sys::ProcessInfo::InvalidPid)
    return createStringError("cannot open a browser: " + failure);
  std::thread([process] { llvm::sys::Wait(process, std::nullopt); }).detach();
  return Error::success();
}

} // namespace lens
