#include "server/http/HttpServer.h"
#include "llvm/Support/Program.h"
#include <future>

using namespace std::chrono_literals;

namespace lens {

constexpr StringLiteral loopback = "127.0.0.1";
constexpr StringLiteral linkFolder = "/open/";
/// Each stream of events holds a thread.
constexpr size_t maxStreams = 32;
/// Only a write shows that a page has been closed.
constexpr auto heartbeat = 2s;
constexpr auto timeForOpenerToFail = 3s;

Expected<std::unique_ptr<HttpServer>> HttpServer::start(Viewers &viewers,
                                                        uint16_t port) {
  Expected<Assets> assets = loadAssets();
  if (!assets)
    return assets.takeError();
  Expected<std::string> secret = makeSecret();
  if (!secret)
    return secret.takeError();
  std::unique_ptr<HttpServer> http(
      new HttpServer(viewers, std::move(*assets), std::move(*secret)));
  if (Error error = http->listener.listen(port))
    return error;
  return http;
}

HttpServer::HttpServer(Viewers &viewers, Assets assets, std::string secret)
    : viewers(viewers), assets(std::move(assets)), secret(std::move(secret)),
      listener({std::bind_front(&HttpServer::authorize, this),
                std::bind_front(&HttpServer::route, this)}) {}

HttpServer::~HttpServer() { shutdown.request_stop(); }

std::string HttpServer::pathOf(StringRef document) const {
  std::string path = "/" + secret + "/?document=";
  for (char c : document)
    path += llvm::isAlnum(c) ? std::string(1, c)
                             : "%" + llvm::toHex(StringRef(&c, 1));
  return path;
}

std::string HttpServer::addressOf(const std::string &document) const {
  return formatv("http://{0}:{1}{2}", loopback, listener.port,
                 pathOf(document));
}

Expected<std::string> HttpServer::oneTimeLinkTo(const std::string &document) {
  Expected<std::string> token = links.add(pathOf(document));
  if (!token)
    return token;
  return formatv("http://{0}:{1}{2}{3}", loopback, listener.port, linkFolder,
                 *token)
      .str();
}

static bool isFromOwnSite(const HttpRequest &request) {
  // Any port will do, since a tunnel may change it. Checking the host's name is
  // what stops DNS rebinding.
  StringRef host = request.header("Host").value_or("");
  auto [hostName, hostPort] = host.split(':');
  std::optional<StringRef> origin = request.header("Origin");
  return (hostName == loopback || hostName == "localhost") &&
         llvm::all_of(hostPort, llvm::isDigit) &&
         (!origin || origin == "http://" + host.str());
}

std::optional<HttpResponse> HttpServer::authorize(const HttpRequest &request) {
  if (StringRef path = request.path; isFromOwnSite(request)) {
    if (path.starts_with("/" + secret + "/"))
      return std::nullopt;
    if (request.method == "GET" && path.consume_front(linkFolder))
      return followLink(request, path);
  }
  return HttpResponse::refusal(
      403, "Open the address that mlir-lens gave, in full.");
}

HttpResponse HttpServer::followLink(const HttpRequest &request,
                                    StringRef token) {
  // Another user who has read the link could be quicker than the browser.
  if (!isFromOtherUser(request.clientPort(), listener.port))
    // A relative address also works behind a proxy.
    if (std::optional<std::string> path = links.take(token))
      return {.status = 303, .location = ".." + *path};
  return {403, "text/plain",
          "This link works only once. Open the viewer again from your editor, "
          "or use the address that mlir-lens printed.\n"};
}

HttpResponse HttpServer::route(const HttpRequest &request) {
  StringRef path = StringRef(request.path).drop_front(secret.size() + 2);
  if (request.method == "POST" && path.consume_front("api/"))
    return answer(path, request.body);
  if (request.method != "GET")
    return HttpResponse::refusal(405, "only GET is served here");
  if (path.empty())
    return {200, "text/html; charset=utf-8", assets.page};
  if (path == "viewer.js")
    return {200, "text/javascript; charset=utf-8", assets.script};
  if (path == "viewer.css")
    return {200, "text/css; charset=utf-8", assets.style};
  if (path == "events")
    return streamEvents(request.parameter("document"));
  return HttpResponse::refusal(404, "there is no such file");
}

HttpResponse HttpServer::answer(StringRef method, StringRef body) {
  if (!Viewer::serves(method))
    return HttpResponse::refusal(
        404, "there is no method '" + method +
                 "'. There are: " + llvm::join(Viewer::methods(), ", "));
  Expected<Json> params = parseJson(body);
  if (!params)
    return HttpResponse::refusal(400, toString(params.takeError()));
  try {
    std::shared_ptr<Viewer> viewer = viewers.find(params->at("document"));
    if (!viewer)
      return HttpResponse::refusal(404, "that document is not open");
    Expected<Json> result =
        viewer->handle(method.str(), *params, shutdown.get_token());
    if (!result)
      return HttpResponse::refusal(409, toString(result.takeError()));
    return {200, "application/json", printJson(*result)};
  } catch (const Json::exception &error) {
    return HttpResponse::refusal(400, error.what());
  } catch (const std::exception &error) {
    return HttpResponse::refusal(500, error.what());
  }
}

namespace {

/// A page's subscription. One that falls behind skips to the newest state.
class EventStream {
public:
  EventStream(std::shared_ptr<Viewer> source, std::atomic<size_t> &count)
      : viewer(std::move(source)), count(count) {
    ++count;
    viewer->subscribe(this, [this](const ViewerState &state) {
      std::scoped_lock lock(mutex);
      unsent = state;
      changed.notify_one();
    });
  }
  EventStream(const EventStream &) = delete;
  EventStream &operator=(const EventStream &) = delete;
  ~EventStream() {
    viewer->unsubscribe(this);
    --count;
  }

  /// Gives a comment if there is no event, since empty text ends the stream.
  std::string next(const std::stop_token &stop) {
    std::unique_lock lock(mutex);
    changed.wait_for(lock, stop, heartbeat, [&] { return unsent.has_value(); });
    std::optional<ViewerState> state = std::exchange(unsent, std::nullopt);
    lock.unlock();
    if (!state)
      return stop.stop_requested() ? "" : ":\n\n";
    std::string text;
    for (const Json &event : renderer.eventsFor(*state))
      text += "data: " + printJson(event) + "\n\n";
    return text.empty() ? ":\n\n" : text;
  }

private:
  std::shared_ptr<Viewer> viewer;
  std::atomic<size_t> &count;
  std::mutex mutex;
  std::condition_variable_any changed;
  std::optional<ViewerState> unsent;
  EventRenderer renderer;
};

} // namespace

HttpResponse HttpServer::streamEvents(StringRef document) {
  std::shared_ptr<Viewer> viewer = viewers.find(document.str());
  if (!viewer)
    return HttpResponse::refusal(404, "that document is not open");
  if (openStreams >= maxStreams)
    return HttpResponse::refusal(503, "too many pages are open");
  return {.type = "text/event-stream",
          .nextPart = std::bind_front(
              &EventStream::next,
              std::make_shared<EventStream>(std::move(viewer), openStreams),
              shutdown.get_token())};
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
  std::packaged_task<int()> wait(
      [process] { return llvm::sys::Wait(process, std::nullopt).ReturnCode; });
  std::future<int> status = wait.get_future();
  std::thread(std::move(wait)).detach();
  if (status.wait_for(timeForOpenerToFail) == std::future_status::ready &&
      status.get() != 0)
    return createStringError("cannot open a browser: xdg-open has failed");
  return Error::success();
}

} // namespace lens
