// What is known about values and accesses, as plain data.

#ifndef LENS_ASSIST_FACTS_H
#define LENS_ASSIST_FACTS_H

#include "lib/Syntax/Text.h"

namespace lens {

/// Some words about a place in the text.
struct Cause {
  std::string text;
  Offset offset = 0;
};

/// Holds in every execution that has no undefined behaviour. What is absent is
/// not known.
struct Bound {
  /// Inclusive, and signed, except that an `i1` is 0 or 1.
  std::optional<int64_t> min;
  std::optional<int64_t> max;
  /// A sum over the user's names, modulo the width of the type, as in
  /// `%i + 2 * %r - 1`.
  std::optional<std::string> equals;
  /// A comparison and a sum each, as in `< %n`. These are exact and signed. A
  /// term may also be `dim(%m, 0)`.
  std::vector<std::string> relations;
  /// The value is `remainder` more than a multiple of `stride`.
  int64_t stride = 1;
  int64_t remainder = 0;

  /// The names of the ops that set each limit.
  std::vector<Cause> minCauses;
  std::vector<Cause> maxCauses;
  /// If a limit is missing, a sentence on where knowledge stops.
  std::optional<Cause> gap;

  bool hasRange() const { return min || max; }
  bool isConstant() const { return min && min == max; }
  /// As in `[0, 127]` or `[0, ?]`.
  std::string interval() const;
  /// As in "[0, 56], a multiple of 8, %i < %n". `name` may be empty, and each
  /// formula is put between two `quote`s.
  std::string summary(StringRef name, StringRef quote = "") const;
};

struct Size {
  Bound bound;
  bool isDynamic = false;
};

struct ValueFacts {
  /// Of the name that defines the value.
  Offset offset = 0;
  /// Its place among its op's results, or its block's arguments.
  unsigned number = 0;
  /// As in `%x`, or `%pair#1`.
  std::string name;
  std::string type;
  /// For an integer or an index.
  std::optional<Bound> bound;
  /// For a ranked memref or tensor.
  std::vector<Size> sizes;
  bool isLoopVariable = false;
  /// For a result or an argument of a warp op, what each lane holds.
  std::string lanes;
};

/// More is known about an operand where a condition guards its user.
struct UseFacts {
  /// Of the user's name.
  Offset offset = 0;
  /// The operand's `ValueFacts::offset` and `name`.
  Offset definition = 0;
  std::string name;
  Bound bound;
};

enum class AccessVerdict : uint8_t {
  NotKnown,
  /// In every execution.
  InBounds,
  /// In some execution, which has been found.
  OutOfBounds,
};

StringRef nameOf(AccessVerdict verdict);

struct AccessFacts {
  /// Of the op's name.
  Offset offset = 0;
  std::string op;
  AccessVerdict verdict = AccessVerdict::NotKnown;
  /// The index, the size and the reason, unless the access is in bounds.
  std::string explanation;
  std::vector<Cause> causes;
  /// The `ValueFacts::offset` and `name` of what is accessed.
  Offset definition = 0;
  std::string name;
  /// The dimension that is at fault, or in doubt.
  unsigned dim = 0;
};

/// Each list is in textual order.
struct Facts {
  std::vector<ValueFacts> values;
  std::vector<UseFacts> uses;
  std::vector<AccessFacts> accesses;

  /// Result `number` of the name at `definition`, or null.
  const ValueFacts *findValue(Offset definition, unsigned number) const;
  void mapOffsets(function_ref<Offset(Offset)> map);
  /// The facts that are about something in `range`.
  Facts within(Range range) const;
  void append(Facts later);
  void sort();
};

} // namespace lens

#endif
