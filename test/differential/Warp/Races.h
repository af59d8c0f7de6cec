#ifndef LENS_TEST_DIFFERENTIAL_WARP_RACES_H
#define LENS_TEST_DIFFERENTIAL_WARP_RACES_H

#include "test/differential/Interpreter/Datum.h"

namespace lens::differential {

struct Access {
  size_t thread;
  /// How often its warp has met so far, and the size of that warp.
  size_t meetings;
  size_t warpSize;
  bool isAtomic;
};

/// Finds two accesses to one element, one of them a write, that nothing orders.
/// A barrier orders all threads, and a warp op those of one warp.
class RaceDetector {
public:
  void record(const Access &access, const Buffer &buffer, int64_t address,
              bool isWrite);
  void passBarrier() { history.clear(); }
  const std::string &firstRace() const { return race; }

private:
  struct Accesses {
    SmallVector<Access, 1> reads;
    SmallVector<Access, 1> writes;
  };

  DenseMap<std::pair<const Buffer *, int64_t>, Accesses> history;
  std::string race;
};

} // namespace lens::differential

#endif
