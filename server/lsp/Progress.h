#ifndef LENS_SERVER_LSP_PROGRESS_H
#define LENS_SERVER_LSP_PROGRESS_H

#include "server/lsp/Client.h"
#include "server/lsp/Connection.h"
#include <thread>

namespace lens {

/// Shows work in the editor for as long as this lives, once the work has taken
/// long enough to be noticed.
class Progress {
public:
  /// A `token` is one that the client has made for a request. It gets progress
  /// however short the work is.
  Progress(Connection &connection, const Client &client, std::string title,
           const Json &token = Json());

  /// Safe on any thread.
  void report(size_t done, size_t total) { percentage = 100 * done / total; }

private:
  void show(Json token, const std::stop_token &stop);

  Connection &connection;
  std::string title;
  std::atomic<unsigned> percentage = 0;
  std::jthread thread;
};

} // namespace lens

#endif
