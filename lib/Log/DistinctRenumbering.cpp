#include "lib/Log/DistinctRenumbering.h"
#include "lib/Support/Strings.h"

namespace lens {

static std::string replaceNumbers(StringRef text,
                                  function_ref<std::string(uint64_t)> replace) {
  constexpr StringLiteral opening = "distinct[";
  std::string result;
  for (size_t at; (at = findFast(text, opening)) != StringRef::npos;) {
    result += text.take_front(at + opening.size());
    text = text.drop_front(at + opening.size());
    uint32_t number = 0;
    if (StringRef rest = text;
        !rest.consumeInteger(10, number) && rest.starts_with("]<")) {
      result += replace(number);
      text = rest;
    }
  }
  return result + text.str();
}

static SmallVector<uint64_t> numbersIn(StringRef text) {
  SmallVector<uint64_t> numbers;
  replaceNumbers(text, [&](uint64_t number) {
    numbers.push_back(number);
    return "";
  });
  return numbers;
}

std::string withoutDistinctNumbers(StringRef text) {
  return replaceNumbers(text, [](uint64_t) { return ""; });
}

void DistinctRenumbering::identify(StringRef printed, StringRef known) {
  for (auto [own, other] : llvm::zip(numbersIn(printed), numbersIn(known)))
    byPrinted.try_emplace(own, other);
}

std::string DistinctRenumbering::renumber(StringRef printed) {
  return replaceNumbers(printed, [&](uint64_t number) {
    auto [entry, isNew] = byPrinted.try_emplace(number, number);
    if (isNew && (taken.contains(number) || given.contains(number)))
      entry->second = 1 + std::max(taken.empty() ? 0 : *taken.rbegin(),
                                   given.empty() ? 0 : *given.rbegin());
    given.insert(entry->second);
    return std::to_string(entry->second);
  });
}

} // namespace lens
