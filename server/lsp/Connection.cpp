#include "server/lsp/Connection.h"
#include "server/pool/WorkerProcess.h"
#include "llvm/Support/LSP/Logging.h"
#include "llvm/Support/LSP/Transport.h"

using llvm::lsp::Logger;

namespace lens {

std::optional<Json> Connection::read() {
  llvm::lsp::JSONTransportInputOverFile reader(
      input, options.isDelimited ? llvm::lsp::JSONStreamStyle::Delimited
                                 : llvm::lsp::JSONStreamStyle::Standard);
  while (!reader.isEndOfInput() && !reader.hasError()) {
    std::string text;
    if (failed(reader.readMessage(text)) || StringRef(text).trim().empty())
      continue;
    Logger::debug("<<< {0}", text);
    Expected<Json> message = parseJson(text);
    if (!message) {
      reply(nullptr,
            rpcError(ErrorCode::ParseError, toString(message.takeError())));
    } else if (message->contains("method") &&
               message->at("method").is_string()) {
      return std::move(*message);
    } else if (message->contains("result") || message->contains("error")) {
      acceptResponse(*message);
    } else {
      reply(message->contains("id") ? message->at("id") : Json(),
            rpcError(ErrorCode::InvalidRequest, "the message has no method"));
    }
  }
  return std::nullopt;
}

void Connection::acceptResponse(const Json &response) {
  std::unique_lock lock(mutex);
  auto call = awaited.extract(response.value("id", Json()));
  lock.unlock();
  if (call && response.contains("result"))
    call.mapped()(std::make_optional(response["result"]));
  else if (call)
    call.mapped()(std::nullopt);
}

void Connection::reply(const Json &id, Expected<Json> result) {
  if (result)
    return write({{"id", id}, {"result", std::move(*result)}});
  llvm::handleAllErrors(
      result.takeError(), [&](const llvm::ErrorInfoBase &error) {
        ErrorCode code = ErrorCode::RequestFailed;
        if (error.isA<RpcError>())
          code = static_cast<const RpcError &>(error).code;
        else if (error.isA<Cancelled>())
          code = ErrorCode::RequestCancelled;
        write({{"id", id},
               {"error", {{"code", code}, {"message", error.message()}}}});
      });
}

void Connection::notify(StringRef method, Json params) {
  write({{"method", method}, {"params", std::move(params)}});
}

void Connection::request(StringRef method, Json params, OnResult onResult) {
  std::unique_lock lock(mutex);
  Json id = nextCall++;
  if (onResult)
    awaited[id] = std::move(onResult);
  lock.unlock();
  write({{"id", id}, {"method", method}, {"params", std::move(params)}});
}

std::optional<Json> Connection::call(StringRef method, Json params,
                                     std::chrono::seconds timeout,
                                     const std::stop_token &stop) {
  struct Response {
    bool hasCome = false;
    std::optional<Json> result;
  };
  // It may come after this function has given up.
  auto response = std::make_shared<Response>();
  request(method, std::move(params),
          [this, response](std::optional<Json> result) {
            std::scoped_lock lock(mutex);
            *response = {true, std::move(result)};
            responded.notify_all();
          });
  std::unique_lock lock(mutex);
  responded.wait_for(lock, stop, timeout, [&] { return response->hasCome; });
  return std::move(response->result);
}

void Connection::write(Json message) {
  message["jsonrpc"] = "2.0";
  // JSON-RPC has no null for parameters.
  if (message.contains("params") && message["params"].is_null())
    message.erase("params");
  std::string text = printJson(message, options.isPretty);
  if (options.isPretty)
    text += '\n';
  Logger::debug(">>> {0}", text);
  std::scoped_lock lock(writing);
  output << "Content-Length: " << text.size() << "\r\n\r\n" << text;
  output.flush();
}

} // namespace lens
