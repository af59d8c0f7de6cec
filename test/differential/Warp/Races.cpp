#include "test/differential/Warp/Races.h"
#include "test/differential/Interpreter/Interpreter.h"

namespace lens::differential {

static bool areInOrder(const Access &first, const Access &second) {
  return first.thread == second.thread || (first.isAtomic && second.isAtomic) ||
         (first.meetings < second.meetings &&
          first.thread / second.warpSize == second.thread / second.warpSize);
}

void RaceDetector::record(const Access &access, const Buffer &buffer,
                          int64_t address, bool isWrite) {
  Accesses &earlier = history[{&buffer, address}];
  auto check = [&](ArrayRef<Access> rivals) {
    for (const Access &rival : rivals)
      if (race.empty() && !areInOrder(rival, access))
        race = formatv("threads {0} and {1} race for element {2} of the buffer "
                       "from line {3}",
                       rival.thread, access.thread, address,
                       lineOf(buffer.origin));
  };
  check(earlier.writes);
  if (isWrite)
    check(earlier.reads);
  (isWrite ? earlier.writes : earlier.reads).push_back(access);
}

} // namespace lens::differential
