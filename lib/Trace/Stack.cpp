#include "lib/Trace/Stack.h"
#include "llvm/ADT/Sequence.h"

namespace lens {

constexpr size_t longestCycle = 64;
constexpr size_t fewestRepeats = 4;

/// Keeps the call that the pass itself has made, such as `abort`.
static ArrayRef<StackFrame> withoutRaising(ArrayRef<StackFrame> frames) {
  constexpr size_t deepestInLibrary = 8;
  constexpr auto raisers = std::to_array<StringRef>(
      {"raise", "gsignal", "abort", "__assert_fail", "__assert_perror_fail"});
  size_t first = 0;
  for (auto [index, frame] :
       llvm::enumerate(frames.take_front(deepestInLibrary)))
    if (llvm::is_contained(raisers, frame.function))
      first = index;
  return frames.drop_front(first);
}

static ArrayRef<StackFrame> withoutCallers(ArrayRef<StackFrame> frames) {
  for (size_t index : llvm::reverse(llvm::seq(frames.size())))
    if (StringRef(frames[index].function)
            .starts_with("mlir::PassManager::run("))
      return frames.take_front(index + 1);
  return frames;
}

/// The length of the cycle with which `frames` begin, and how often it comes.
static std::pair<size_t, size_t> findCycle(ArrayRef<StackFrame> frames) {
  for (size_t length : llvm::seq<size_t>(1, longestCycle + 1)) {
    size_t end = length;
    while (end < frames.size() && frames[end] == frames[end - length])
      ++end;
    if (end / length >= fewestRepeats)
      return {length, end / length};
  }
  return {1, 1};
}

std::vector<std::string> describeStack(ArrayRef<StackFrame> frames) {
  std::vector<std::string> lines;
  for (frames = withoutCallers(withoutRaising(frames)); !frames.empty();) {
    auto [length, times] = findCycle(frames);
    for (const auto &[function, place] : frames.take_front(length))
      lines.push_back(function.empty() ? "(" + place + ")"
                                       : function + " (" + place + ")");
    if (times > 1)
      lines.push_back(
          formatv("(the {0} above {1:N} more times)",
                  length == 1 ? "frame" : std::to_string(length) + " frames",
                  times - 1));
    frames = frames.drop_front(length * times);
  }
  return lines;
}

} // namespace lens
