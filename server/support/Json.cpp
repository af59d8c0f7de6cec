#include "server/support/Json.h"

namespace lens {

/// Parsing uses no stack, but copying and printing do.
constexpr int maxDepth = 100;

static bool isDeeperThan(const Json &value, int depth) {
  return value.is_structured() &&
         (depth == 0 || llvm::any_of(value, [&](const Json &member) {
            return isDeeperThan(member, depth - 1);
          }));
}

/// An editor's buffer can hold half of a surrogate pair, which the parser would
/// refuse, and with it the whole edit. U+FFFD is as wide.
static std::string replaceLoneSurrogates(StringRef text) {
  std::string repaired = text.str();
  auto halfAt = [&](size_t at) {
    StringRef escape = StringRef(repaired).substr(at, 6);
    unsigned unit = 0;
    return escape.consume_front("\\u") && !escape.getAsInteger(16, unit)
               ? unit & 0xFC00
               : 0;
  };
  for (size_t at = repaired.find('\\'); at != std::string::npos;
       at = repaired.find('\\', at + 2)) {
    if (halfAt(at) == 0xD800 && halfAt(at + 6) == 0xDC00)
      at += 6;
    else if (halfAt(at) == 0xD800 || halfAt(at) == 0xDC00)
      repaired.replace(at, 6, "\\ufffd");
  }
  return repaired;
}

Expected<Json> parseJson(StringRef text) {
  try {
    Json value = Json::parse(replaceLoneSurrogates(text));
    if (isDeeperThan(value, maxDepth))
      return createStringError("JSON is nested more than " + Twine(maxDepth) +
                               " deep");
    return value;
  } catch (const Json::exception &error) {
    return createStringError(StringRef(error.what()).take_front(300));
  }
}

std::string printJson(const Json &value, bool isPretty) {
  return value.dump(isPretty ? 2 : -1, ' ', /*ensure_ascii=*/false,
                    Json::error_handler_t::replace);
}

} // namespace lens
