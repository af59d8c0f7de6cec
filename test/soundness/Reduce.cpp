#include "test/soundness/Reduce.h"

namespace lens::soundness {

/// The line after the op that starts on line `first`, with all its regions.
static size_t endOfOp(ArrayRef<StringRef> lines, size_t first) {
  int64_t open = 0;
  size_t end = first;
  do {
    open += lines[end].ends_with("{") - lines[end].ltrim().starts_with("}");
    ++end;
  } while (open > 0 && end < lines.size());
  return end;
}

static SmallVector<StringRef> namesIn(StringRef text) {
  SmallVector<StringRef> names;
  for (size_t begin = 0; (begin = text.find('%', begin)) != StringRef::npos;
       ++begin)
    names.push_back(text.slice(begin, text.find_first_of(" ,:)]\n", begin)));
  return names;
}

/// Puts `replacement` for each result that `group` names.
static std::string replaceUses(const std::string &text, StringRef group,
                               StringRef replacement) {
  std::string result = text;
  SmallVector<StringRef> names = namesIn(text);
  for (StringRef name : llvm::reverse(names))
    if (name.split('#').first == group)
      result.replace(name.data() - text.data(), name.size(), replacement);
  return result;
}

/// The function without an op, whose operands may stand in for its results.
static std::vector<std::string> waysToDrop(StringRef function, size_t line) {
  auto lines = llvm::to_vector(llvm::split(function, '\n'));
  StringRef header = lines[line].ltrim();
  lines.erase(lines.begin() + line, lines.begin() + endOfOp(lines, line));
  std::string rest = llvm::join(lines, "\n");
  std::vector<std::string> ways{rest};
  if (header.starts_with("%")) {
    SmallVector<StringRef> names = namesIn(header);
    for (StringRef operand : llvm::drop_begin(names))
      ways.push_back(replaceUses(rest, names.front(), operand));
  }
  return ways;
}

std::string reduce(std::string function,
                   function_ref<bool(const std::string &)> stillFails) {
  // Going backwards, an op's users are gone before its turn comes.
  for (size_t line = llvm::count(function, '\n'); line-- > 1;) {
    std::vector<std::string> ways = waysToDrop(function, line);
    if (auto way = llvm::find_if(ways, stillFails); way != ways.end())
      function = std::move(*way);
  }
  return function;
}

} // namespace lens::soundness
