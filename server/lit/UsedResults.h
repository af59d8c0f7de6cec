#ifndef LENS_SERVER_LIT_USEDRESULTS_H
#define LENS_SERVER_LIT_USEDRESULTS_H

#include <map>
#include <utility>

namespace lens {

/// Keeps what the last run of a test has used, for the next.
template <typename Key, typename Result>
struct UsedResults {
  /// Null if it is not known.
  const Result *find(const Key &key) {
    if (auto node = earlier.extract(key))
      recent.insert(std::move(node));
    auto found = recent.find(key);
    return found == recent.end() ? nullptr : &found->second;
  }
  void endRun() { earlier = std::exchange(recent, {}); }

  std::map<Key, Result> recent;
  std::map<Key, Result> earlier;
};

} // namespace lens

#endif
