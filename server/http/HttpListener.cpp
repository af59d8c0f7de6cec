#include "server/http/HttpListener.h"
#include "server/support/Json.h"
#include <microhttpd.h>
#include <netinet/in.h>

namespace lens {

/// A browser opens a few connections ahead of need. Beyond this many, the
/// oldest makes room, so that idle ones can never keep a page out.
constexpr size_t maxUnauthorized = 64;
constexpr unsigned secondsToAuthorize = 10;
constexpr unsigned maxConnections = 512;
/// For a request's line and headers, which have the cookies of every server on
/// this machine.
constexpr size_t bytesPerConnection = 128 << 10;
constexpr size_t maxBodyBytes = 4 << 20;

constexpr auto commonHeaders =
    std::to_array<std::pair<const char *, const char *>>(
        {{"Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; "
          "img-src 'self' data:; connect-src 'self'; base-uri 'none'"},
         {"Referrer-Policy", "same-origin"},
         {"X-Content-Type-Options", "nosniff"},
         {"Cache-Control", "no-store"}});

std::optional<StringRef> HttpRequest::header(const char *name) const {
  const char *value =
      MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
  return value ? std::optional<StringRef>(value) : std::nullopt;
}

StringRef HttpRequest::parameter(const char *name) const {
  return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

uint16_t HttpRequest::clientPort() const {
  const sockaddr *client =
      MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
          ->client_addr;
  return ntohs(reinterpret_cast<const sockaddr_in *>(client)->sin_port);
}

HttpResponse HttpResponse::refusal(unsigned status, const Twine &why) {
  return {status, "application/json", printJson({{"error", why.str()}})};
}

namespace {

struct Exchange {
  HttpRequest request;
  bool isTooLarge = false;
};

/// A response that is being written.
struct Outgoing {
  static ssize_t read(void *self, uint64_t, char *buffer, size_t capacity) {
    auto &[response, sent] = *static_cast<Outgoing *>(self);
    if (sent == response.body.size() && response.nextPart) {
      response.body = response.nextPart();
      sent = 0;
    }
    size_t size = response.body.copy(buffer, capacity, sent);
    sent += size;
    return size == 0 ? MHD_CONTENT_READER_END_OF_STREAM
                     : static_cast<ssize_t>(size);
  }

  HttpResponse response;
  size_t sent = 0;
};

} // namespace

static MHD_Result send(MHD_Connection *connection, HttpResponse toSend) {
  auto *outgoing = new Outgoing{std::move(toSend)};
  const HttpResponse &response = outgoing->response;
  MHD_Response *handle = MHD_create_response_from_callback(
      response.nextPart ? MHD_SIZE_UNKNOWN : response.body.size(),
      bytesPerConnection, Outgoing::read, outgoing,
      [](void *done) { delete static_cast<Outgoing *>(done); });
  for (auto [name, value] : commonHeaders)
    MHD_add_response_header(handle, name, value);
  if (!response.type.empty())
    MHD_add_response_header(handle, "Content-Type", response.type.c_str());
  if (!response.location.empty())
    MHD_add_response_header(handle, "Location", response.location.c_str());
  MHD_Result result = MHD_queue_response(connection, response.status, handle);
  MHD_destroy_response(handle);
  return result;
}

static HttpResponse tooLarge() {
  return HttpResponse::refusal(413, "a request may have 4 MB");
}

struct HttpListener::Callbacks {
  static void onConnection(void *self, MHD_Connection *connection, void **,
                           MHD_ConnectionNotificationCode event) {
    auto &listener = *static_cast<HttpListener *>(self);
    std::scoped_lock lock(listener.mutex);
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
      listener.unauthorized.remove(connection);
      return;
    }
    listener.unauthorized.push_back(connection);
    if (listener.unauthorized.size() <= maxUnauthorized)
      return;
    shutdown(MHD_get_connection_info(listener.unauthorized.front(),
                                     MHD_CONNECTION_INFO_CONNECTION_FD)
                 ->connect_fd,
             SHUT_RDWR);
    listener.unauthorized.pop_front();
  }

  static MHD_Result onHeaders(HttpListener &listener,
                              const HttpRequest &request) {
    if (std::optional<HttpResponse> early =
            listener.handlers.authorize(request))
      return send(request.connection, std::move(*early));
    if (uint64_t size = 0;
        llvm::to_integer(request.header("Content-Length").value_or(""), size) &&
        size > maxBodyBytes)
      return send(request.connection, tooLarge());
    // An answer may take as long as a pass.
    MHD_set_connection_option(request.connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              0U);
    std::scoped_lock lock(listener.mutex);
    listener.unauthorized.remove(request.connection);
    return MHD_YES;
  }

  /// Called for the headers, for each part of the body, and once more.
  static MHD_Result onRequest(void *self, MHD_Connection *connection,
                              const char *path, const char *method,
                              const char *, const char *part, size_t *partSize,
                              void **state) {
    auto &listener = *static_cast<HttpListener *>(self);
    auto *exchange = static_cast<Exchange *>(*state);
    if (!exchange) {
      *state = exchange = new Exchange{{connection, method, path}};
      return onHeaders(listener, exchange->request);
    }
    if (size_t size = std::exchange(*partSize, 0)) {
      std::string &body = exchange->request.body;
      exchange->isTooLarge |= body.size() + size > maxBodyBytes;
      if (!exchange->isTooLarge)
        body.append(part, size);
      return MHD_YES;
    }
    return send(connection, exchange->isTooLarge
                                ? tooLarge()
                                : listener.handlers.answer(exchange->request));
  }

  static void onRequestEnd(void *, MHD_Connection *, void **state,
                           MHD_RequestTerminationCode) {
    delete static_cast<Exchange *>(std::exchange(*state, nullptr));
  }
};

Error HttpListener::listen(uint16_t wantedPort) {
  sockaddr_in address{AF_INET, htons(wantedPort), {htonl(INADDR_LOOPBACK)}};
  daemon = MHD_start_daemon(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, wantedPort,
      nullptr, nullptr, Callbacks::onRequest, this,
      // clang-format off
      MHD_OPTION_SOCK_ADDR, &address,
      MHD_OPTION_CONNECTION_LIMIT, maxConnections,
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, bytesPerConnection,
      MHD_OPTION_CONNECTION_TIMEOUT, secondsToAuthorize,
      MHD_OPTION_NOTIFY_CONNECTION, Callbacks::onConnection, this,
      MHD_OPTION_NOTIFY_COMPLETED, Callbacks::onRequestEnd, nullptr,
      // clang-format on
      MHD_OPTION_END);
  if (!daemon)
    return createStringError(
        formatv("cannot listen on port {0}: {1}. Choose another with --port",
                wantedPort, llvm::errnoAsErrorCode().message()));
  port = MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
  return Error::success();
}

HttpListener::~HttpListener() {
  if (daemon)
    MHD_stop_daemon(daemon);
}

} // namespace lens
