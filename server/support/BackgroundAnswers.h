// Caches answers that are computed in the background, and come in parts.

#ifndef LENS_SERVER_SUPPORT_BACKGROUNDANSWERS_H
#define LENS_SERVER_SUPPORT_BACKGROUNDANSWERS_H

#include "lib/Support/LLVM.h"
#include <condition_variable>
#include <list>
#include <thread>

namespace lens {

using Deadline = std::chrono::steady_clock::time_point;

/// Work goes on after its caller has stopped waiting, so the next caller gets a
/// fuller answer. Safe on any thread.
template <typename Answer>
class BackgroundAnswers {
public:
  using AnswerPtr = std::shared_ptr<const Answer>;
  using Publish = function_ref<void(Answer)>;
  using Work = std::function<void(Publish, const std::stop_token &)>;

  explicit BackgroundAnswers(size_t maxKept = 16) : maxKept(maxKept) {}

  /// Starts `work`, unless `key` is known, and waits for it to end. Gives the
  /// last thing that it published, which at the deadline may be nothing.
  AnswerPtr get(uint64_t key, Work work, Deadline deadline,
                const std::stop_token &stop) {
    std::shared_ptr<Entry> entry = findOrStart(key, std::move(work));
    std::unique_lock lock(entry->mutex);
    entry->ended.wait_until(lock, stop, deadline,
                            [&] { return entry->isDone.load(); });
    return entry->answer;
  }

  /// Stops the work for `key`, and has the next `get` start it again.
  void cancel(uint64_t key) {
    std::scoped_lock lock(mutex);
    for (const std::shared_ptr<Entry> &entry : entries)
      if (entry->key == key)
        entry->thread.request_stop();
  }

private:
  static constexpr size_t maxRunning = 2;

  struct Entry {
    uint64_t key = 0;
    std::mutex mutex;
    std::condition_variable_any ended;
    AnswerPtr answer = std::make_shared<Answer>();
    std::atomic<bool> isDone = false;
    /// Last, so that it is joined before the rest is destroyed.
    std::jthread thread;
  };

  std::shared_ptr<Entry> findOrStart(uint64_t key, Work work) {
    std::scoped_lock lock(mutex);
    auto isStopped = [](const std::shared_ptr<Entry> &entry) {
      return entry->thread.get_stop_token().stop_requested();
    };
    auto found = llvm::find_if(entries, [&](const auto &entry) {
      return entry->key == key && !isStopped(entry);
    });
    if (found != entries.end()) {
      entries.splice(entries.begin(), entries, found);
      return entries.front();
    }

    entries.push_front(start(key, std::move(work)));
    size_t running = 0;
    for (const std::shared_ptr<Entry> &entry : entries)
      if (!entry->isDone && !isStopped(entry) && ++running > maxRunning)
        entry->thread.request_stop();
    if (entries.size() > maxKept)
      entries.pop_back();
    return entries.front();
  }

  static std::shared_ptr<Entry> start(uint64_t key, Work work) {
    auto entry = std::make_shared<Entry>();
    entry->key = key;
    entry->thread = std::jthread(
        [&entry = *entry, work = std::move(work)](const std::stop_token &stop) {
          work(
              [&](Answer answer) {
                std::scoped_lock lock(entry.mutex);
                entry.answer = std::make_shared<Answer>(std::move(answer));
              },
              stop);
          std::scoped_lock lock(entry.mutex);
          entry.isDone = true;
          entry.ended.notify_all();
        });
    return entry;
  }

  size_t maxKept;
  std::mutex mutex;
  /// The most recently wanted comes first.
  std::list<std::shared_ptr<Entry>> entries;
};

} // namespace lens

#endif
