#include "server/Json.h"

namespace lens {

/// Parsing uses no stack, but copying and printing do.
constexpr int maxDepth = 100;

static bool isDeeperThan(const Json &value, int depth) {
  return value.is_structured() &&
         (depth == 0 || llvm::any_of(value, [&](const Json &member) {
            return isDeeperThan(member, depth - 1);
          }));
}

Expected<Json> parseJson(StringRef text) {
  try {
    Json value = Json::parse(text.begin(), text.end());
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
