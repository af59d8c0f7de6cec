#include "lib/Assist/Facts.h"

namespace lens {

std::string Bound::interval() const {
  auto show = [](std::optional<int64_t> limit) {
    return limit ? std::to_string(*limit) : "?";
  };
  return "[" + show(min) + ", " + show(max) + "]";
}

std::string Bound::summary(StringRef name, StringRef quote) const {
  auto formula = [&](const Twine &text) {
    return (quote + StringRef(text.str()).ltrim() + quote).str();
  };
  std::vector<std::string> parts = {hasRange() ? formula(interval())
                                               : "not known"};
  if (std::string multiple = "a multiple of " + std::to_string(stride);
      stride > 1)
    parts.push_back(remainder == 0
                        ? multiple
                        : std::to_string(remainder) + " more than " + multiple);
  if (equals)
    parts.push_back(formula(name + " = " + *equals));
  for (const std::string &relation : relations)
    parts.push_back(formula(name + " " + relation));
  return llvm::join(parts, ", ");
}

StringRef nameOf(AccessVerdict verdict) {
  constexpr std::array<StringRef, 3> names = {"not known", "in bounds",
                                              "out of bounds"};
  return names[llvm::to_underlying(verdict)];
}

const ValueFacts *Facts::findValue(Offset definition, unsigned number) const {
  auto named =
      std::ranges::equal_range(values, definition, {}, &ValueFacts::offset);
  return number < named.size() ? &named[number] : nullptr;
}

void Facts::mapOffsets(function_ref<Offset(Offset)> map) {
  auto mapCauses = [&](std::vector<Cause> &causes) {
    for (Cause &cause : causes)
      cause.offset = map(cause.offset);
  };
  auto mapBound = [&](Bound &bound) {
    mapCauses(bound.minCauses);
    mapCauses(bound.maxCauses);
    if (bound.gap)
      bound.gap->offset = map(bound.gap->offset);
  };
  for (ValueFacts &value : values) {
    value.offset = map(value.offset);
    if (value.bound)
      mapBound(*value.bound);
    for (Size &size : value.sizes)
      mapBound(size.bound);
  }
  for (UseFacts &use : uses) {
    use.offset = map(use.offset);
    use.definition = map(use.definition);
    mapBound(use.bound);
  }
  for (AccessFacts &access : accesses) {
    access.offset = map(access.offset);
    access.definition = map(access.definition);
    mapCauses(access.causes);
  }
}

template <typename Fact>
static std::vector<Fact> factsIn(const std::vector<Fact> &facts, Range range) {
  return {std::ranges::lower_bound(facts, range.begin, {}, &Fact::offset),
          std::ranges::lower_bound(facts, range.end, {}, &Fact::offset)};
}

Facts Facts::within(Range range) const {
  return {factsIn(values, range), factsIn(uses, range),
          factsIn(accesses, range)};
}

void Facts::append(Facts later) {
  std::ranges::move(later.values, std::back_inserter(values));
  std::ranges::move(later.uses, std::back_inserter(uses));
  std::ranges::move(later.accesses, std::back_inserter(accesses));
}

void Facts::sort() {
  std::ranges::stable_sort(values, {}, &ValueFacts::offset);
  std::ranges::stable_sort(uses, {}, &UseFacts::offset);
  std::ranges::stable_sort(accesses, {}, &AccessFacts::offset);
}

} // namespace lens
