#ifndef LENS_SERVER_SUPPORT_JSON_H
#define LENS_SERVER_SUPPORT_JSON_H

#include "lib/Support/LLVM.h"
#include <nlohmann/json.hpp>

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  // NOLINTBEGIN(readability-identifier-naming)
  static void to_json(json &out, const std::optional<T> &value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json &in, std::optional<T> &value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
  // NOLINTEND(readability-identifier-naming)
};

namespace lens {

using Json = nlohmann::json;

/// Parses JSON from outside, and refuses what is nested absurdly deep.
Expected<Json> parseJson(StringRef text);

/// Replaces bytes that are not UTF-8, which IR may hold.
std::string printJson(const Json &value, bool isPretty = false);

} // namespace lens

#endif
