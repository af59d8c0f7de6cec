// JSON-RPC over a pair of streams.

#ifndef LENS_SERVER_LSP_CONNECTION_H
#define LENS_SERVER_LSP_CONNECTION_H

#include "server/support/Json.h"
#include <condition_variable>

namespace lens {

enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  RequestFailed = -32803,
};

enum class MessageType : uint8_t { Warning = 2, Information = 3 };

/// Any other error is answered as `RequestFailed`.
class RpcError : public llvm::ErrorInfo<RpcError> {
public:
  static inline char ID = 0;

  RpcError(ErrorCode code, const Twine &cause)
      : code(code), cause(cause.str()) {}
  void log(raw_ostream &os) const override { os << cause; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  ErrorCode code;
  std::string cause;
};

inline Error rpcError(ErrorCode code, const Twine &cause) {
  return llvm::make_error<RpcError>(code, cause);
}

/// One thread reads. Any may write.
class Connection {
public:
  struct Options {
    /// Messages come between `// -----` lines, and not after headers.
    bool isDelimited = false;
    bool isPretty = false;
  };

  Connection(std::FILE *input, raw_ostream &output, Options options)
      : input(input), output(output), options(options) {}

  /// The next request or notification, or nothing at the end of the input. It
  /// has a string for its method. All other input is dealt with here.
  std::optional<Json> read();

  void reply(const Json &id, Expected<Json> result);
  void notify(StringRef method, Json params);
  void showMessage(MessageType type, const std::string &message) {
    notify("window/showMessage",
           {{"type", llvm::to_underlying(type)}, {"message", message}});
  }
  /// Gets a result, or nothing if the client has refused.
  using OnResult = std::function<void(std::optional<Json>)>;
  /// Sends a request, and does not wait. `onResult` runs on the reading thread.
  void request(StringRef method, Json params, OnResult onResult = nullptr);
  /// Sends a request, and gives its result. Gives nothing if the client
  /// refuses, or has not answered after `timeout`.
  std::optional<Json> call(StringRef method, Json params,
                           std::chrono::seconds timeout,
                           const std::stop_token &stop);

private:
  void write(Json message);
  void acceptResponse(const Json &response);

  std::FILE *input;
  raw_ostream &output;
  Options options;
  std::mutex writing;
  std::mutex mutex;
  std::condition_variable_any responded;
  int64_t nextCall = 0;
  /// By the ids of the requests that have no response yet.
  std::map<Json, OnResult> awaited;
};

} // namespace lens

#endif
