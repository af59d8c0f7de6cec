// The protocol's life cycle, and the dispatch of messages to their handlers.

#include "server/lsp/Server.h"
#include "server/lsp/Handlers.h"
#include "server/lsp/Progress.h"
#include "llvm/Support/LSP/Logging.h"

using llvm::lsp::Logger;

namespace lens {

template <typename Function>
static auto catchingBadParams(Function function) -> decltype(function()) {
  try {
    return function();
  } catch (const Json::exception &error) {
    return rpcError(ErrorCode::InvalidParams, error.what());
  }
}

namespace {

class Server {
public:
  explicit Server(const ServerOptions &options) : session(options) {}

  int run() {
    session.workers.warmUp(2);
    while (std::optional<Json> message = session.connection.read()) {
      std::string method = (*message)["method"];
      Logger::info("<-- {0}", method);
      if (method == "exit")
        break;
      const Json &params = (*message)["params"];
      if (message->contains("id"))
        onRequest((*message)["id"], method, params);
      else if (Error error = catchingBadParams(
                   [&] { return onNotification(method, params); }))
        Logger::error("{0}: {1}", method, toString(std::move(error)));
      if (session.options.isSynchronous)
        session.documents.waitForDiagnostics();
    }
    if (std::feof(stdin) && phase != Phase::ShutDown)
      Logger::error("Transport error: the input ended before a shutdown");
    return phase == Phase::ShutDown ? 0 : 1;
  }

private:
  struct Request {
    Json id;
    bool isQuery = false;
    bool isCommand = false;
    std::atomic<bool> isAnswered = false;
    std::jthread thread;
  };

  Error onNotification(StringRef method, const Json &params) {
    if (phase != Phase::Serving)
      return Error::success();
    if (method == "initialized")
      showToolchainProblems();
    else if (method == "textDocument/didOpen")
      session.documents.open(params);
    else if (method == "textDocument/didChange")
      session.documents.change(params);
    else if (method == "textDocument/didClose")
      session.documents.close(params);
    else if (method == "$/cancelRequest")
      for (Request &request : requests)
        if (request.id == params.at("id"))
          request.thread.request_stop();
    return Error::success();
  }

  void showToolchainProblems() {
    for (const std::string &problem : session.options.loaded.problems)
      session.connection.showMessage(MessageType::Warning,
                                     "MLIR Lens " + problem +
                                         ". It goes on without.");
  }

  void onRequest(const Json &id, StringRef method, const Json &params) {
    requests.remove_if(
        [](const Request &request) { return request.isAnswered.load(); });
    if (method == "initialize" || method == "shutdown")
      return session.connection.reply(
          id, catchingBadParams([&] { return changePhase(method, params); }));

    if (Error error = checkServing())
      return session.connection.reply(id, std::move(error));
    Expected<Work> work = catchingBadParams(
        [&] { return prepareRequest(session, method, params); });
    if (!work)
      return session.connection.reply(id, work.takeError());
    Request &request = requests.emplace_back();
    request.id = id;
    request.isQuery = method.starts_with("textDocument/");
    request.isCommand = method == "workspace/executeCommand";
    request.thread = std::jthread(std::bind_front(
        &Server::answer, this, std::ref(request), std::move(*work),
        params.contains("workDoneToken") ? params["workDoneToken"] : Json()));
    if (session.options.isSynchronous)
      request.thread.join();
  }

  void answer(Request &request, const Work &work, const Json &progressToken,
              const std::stop_token &stop) {
    std::optional<Progress> progress;
    if (request.isCommand)
      progress.emplace(session.connection, session.client, "Running passes",
                       progressToken);
    Expected<Json> result = catchingBadParams([&] { return work(stop); });
    progress.reset();
    // A query that was stopped may have an incomplete result.
    if (result && request.isQuery && stop.stop_requested())
      result = llvm::make_error<Cancelled>();
    session.connection.reply(request.id, std::move(result));
    request.isAnswered = true;
  }

  Expected<Json> changePhase(StringRef method, const Json &params) {
    if (method == "initialize" && phase == Phase::Starting) {
      session.client = Client(params);
      session.viewers.editor = editorOf(session);
      phase = Phase::Serving;
      return Json{
          {"capabilities", serverCapabilities(session.client)},
          {"serverInfo", {{"name", "mlir-lens"}, {"version", LENS_VERSION}}}};
    }
    if (Error error = checkServing())
      return error;
    if (method == "initialize")
      return rpcError(ErrorCode::InvalidRequest,
                      "the server is initialized already");
    // Each is answered before this request. Queries end soon by themselves.
    for (Request &request : requests)
      if (request.isQuery && request.thread.joinable())
        request.thread.join();
    requests.clear();
    phase = Phase::ShutDown;
    return nullptr;
  }

  Error checkServing() const {
    if (phase == Phase::Starting)
      return rpcError(ErrorCode::ServerNotInitialized,
                      "the server is not initialized");
    if (phase == Phase::ShutDown)
      return rpcError(ErrorCode::InvalidRequest, "the server has shut down");
    return Error::success();
  }

  enum class Phase : uint8_t { Starting, Serving, ShutDown };

  Session session;
  Phase phase = Phase::Starting;
  std::list<Request> requests;
};

} // namespace

int runLanguageServer(const ServerOptions &options) {
  int status = Server(options).run();
  // If the client is gone, the end of the input tells us.
  llvm::outs().clear_error();
  return status;
}

} // namespace lens
