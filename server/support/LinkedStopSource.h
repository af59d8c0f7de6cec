#ifndef LENS_SERVER_SUPPORT_LINKEDSTOPSOURCE_H
#define LENS_SERVER_SUPPORT_LINKEDSTOPSOURCE_H

#include <functional>
#include <stop_token>

namespace lens {

/// Stops a part of some work, and also stops when the whole does.
class LinkedStopSource : public std::stop_source {
public:
  explicit LinkedStopSource(const std::stop_token &whole)
      : callback(whole, [this] { request_stop(); }) {}

private:
  std::stop_callback<std::function<void()>> callback;
};

} // namespace lens

#endif
