// The manual of MLIR's dialects, ops and passes, as plain data. It is made at
// build time from the installed `.td` files, and is part of the program.

#ifndef LENS_CATALOG_CATALOG_H
#define LENS_CATALOG_CATALOG_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Anything with a name. Its texts are Markdown, and may be empty.
struct Topic {
  StringRef name;
  StringRef summary;
  StringRef description;
};

/// An operand, attribute, result, region or successor.
struct OpPart {
  StringRef name;
  /// What it may be, in words.
  StringRef constraint;
};

struct OpTopic : Topic {
  /// Empty if the op has a hand-written parser, or only the generic form.
  StringRef assemblyFormat;
  std::vector<OpPart> operands;
  std::vector<OpPart> attributes;
  std::vector<OpPart> results;
  std::vector<OpPart> regions;
  std::vector<OpPart> successors;
  /// The dialect whose ops need no prefix in its regions, if any.
  StringRef defaultDialect;
  /// Whether a pipeline can be nested on it.
  bool isIsolated = false;
};

struct OptionTopic : Topic {
  StringRef type;
  StringRef defaultValue;
  /// The values of an enumeration.
  std::vector<Topic> choices;
};

/// A pass, or a registered pipeline.
struct PassTopic : Topic {
  /// The op or interface that it runs on. Empty if any will do.
  StringRef anchor;
  std::vector<OptionTopic> options;
  bool isPipeline = false;
  /// False for one of a plugin or a tool.
  bool isStock = true;
};

/// Every list of topics is sorted by name. Ops, types and attributes are named
/// with their dialect, and without a sigil.
struct Catalog {
  std::vector<Topic> dialects;
  std::vector<OpTopic> ops;
  std::vector<Topic> types;
  std::vector<Topic> attributes;
  std::vector<PassTopic> passes;
};

/// Unpacked on first use. Safe on any thread.
const Catalog &catalog();
/// Only for the time before other threads start.
Catalog &catalogForEditing();

template <typename T>
ArrayRef<T> topicsWithPrefix(const std::vector<T> &topics, StringRef prefix) {
  auto first = std::ranges::lower_bound(topics, prefix, {}, &T::name);
  return ArrayRef(topics)
      .drop_front(first - topics.begin())
      .take_while(
          [&](const T &topic) { return topic.name.starts_with(prefix); });
}

/// Null if there is none of that name.
template <typename T>
const T *findTopic(const std::vector<T> &topics, StringRef name) {
  auto found = std::ranges::lower_bound(topics, name, {}, &T::name);
  return found != topics.end() && found->name == name ? &*found : nullptr;
}

} // namespace lens

#endif
