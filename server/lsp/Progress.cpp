#include "server/lsp/Progress.h"
#include "server/support/Pause.h"

using namespace std::chrono_literals;

namespace lens {

constexpr auto noticeableTime = 400ms;
constexpr auto timeBetweenReports = 200ms;

Progress::Progress(Connection &connection, const Client &client,
                   std::string title, const Json &token)
    : connection(connection), title(std::move(title)) {
  if (!token.is_null() || client.has("/window/workDoneProgress"))
    thread = std::jthread(std::bind_front(&Progress::show, this, token));
}

void Progress::show(Json token, const std::stop_token &stop) {
  if (token.is_null()) {
    if (!pauseFor(noticeableTime, stop))
      return;
    static std::atomic<uint64_t> count = 0;
    token = "mlir-lens/" + std::to_string(++count);
    if (!connection.call("window/workDoneProgress/create", {{"token", token}},
                         30s, stop))
      return;
  }
  auto send = [&](Json value) {
    connection.notify("$/progress",
                      {{"token", token}, {"value", std::move(value)}});
  };
  unsigned shown = percentage;
  send({{"kind", "begin"}, {"title", title}, {"percentage", shown}});
  while (pauseFor(timeBetweenReports, stop))
    if (unsigned now = percentage; std::exchange(shown, now) != now)
      send({{"kind", "report"}, {"percentage", shown}});
  send({{"kind", "end"}});
}

} // namespace lens
