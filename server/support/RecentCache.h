#ifndef LENS_SERVER_SUPPORT_RECENTCACHE_H
#define LENS_SERVER_SUPPORT_RECENTCACHE_H

#include "lib/Support/LLVM.h"
#include <list>
#include <mutex>

namespace lens {

/// Keeps the few values that were last asked for. Safe on any thread.
template <typename Key, typename Value>
class RecentCache {
public:
  explicit RecentCache(size_t capacity) : capacity(capacity) {}

  /// All other callers wait while `make` runs, so it must be quick.
  std::shared_ptr<Value> get(const Key &key,
                             function_ref<std::shared_ptr<Value>()> make) {
    Entries dropped;
    std::scoped_lock lock(mutex);
    auto found = std::ranges::find(entries, key, &Entries::value_type::first);
    if (found == entries.end())
      entries.emplace_front(key, make());
    else
      entries.splice(entries.begin(), entries, found);
    if (entries.size() > capacity)
      dropped.splice(dropped.end(), entries, std::prev(entries.end()));
    return entries.front().second;
  }

private:
  using Entries = std::list<std::pair<Key, std::shared_ptr<Value>>>;

  size_t capacity;
  std::mutex mutex;
  Entries entries;
};

} // namespace lens

#endif
