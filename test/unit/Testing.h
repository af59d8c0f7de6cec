#ifndef LENS_TEST_UNIT_TESTING_H
#define LENS_TEST_UNIT_TESTING_H

#include "lib/Syntax/Text.h"
#include <gmock/gmock.h>
#include <random>

namespace lens {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Text with its marks taken out: a cursor `‸`, and ranges in `«` and `»`.
struct Marked {
  explicit Marked(StringRef marked) {
    while (!marked.empty()) {
      auto here = static_cast<Offset>(text.size());
      if (marked.consume_front("‸")) {
        cursor = here;
      } else if (marked.consume_front("«")) {
        ranges.push_back({here, here});
      } else if (marked.consume_front("»")) {
        ranges.back().end = here;
      } else {
        text += marked.front();
        marked = marked.drop_front();
      }
    }
  }

  std::string text;
  std::optional<Offset> cursor;
  std::vector<Range> ranges;
};

inline std::ostream &operator<<(std::ostream &os, Range range) {
  return os << '[' << range.begin << ", " << range.end << ')';
}

/// The same numbers in every run.
inline std::mt19937 seededRandom(unsigned seed) { return std::mt19937(seed); }

} // namespace lens

#endif
