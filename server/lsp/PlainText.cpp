#include "server/lsp/PlainText.h"

namespace lens {

static StringRef leadingBackticks(StringRef text) {
  return text.take_while([](char c) { return c == '`'; });
}

/// Takes the code that `rest` starts with, or else only its backticks.
static StringRef takeCode(StringRef &rest) {
  StringRef fence = leadingBackticks(rest);
  rest = rest.drop_front(fence.size());
  size_t end = rest.find(fence);
  if (end == StringRef::npos)
    return fence;
  StringRef code = rest.take_front(end);
  rest = rest.drop_front(end + fence.size());
  return fence.size() > 1 ? code.trim(' ') : code;
}

static std::string lineAsPlainText(StringRef rest) {
  if (StringRef title = rest.ltrim('#');
      title != rest && title.consume_front(" "))
    rest = title;
  std::string text;
  std::optional<size_t> linkStart;
  bool isBold = false;
  while (!rest.empty()) {
    if (rest.starts_with("`")) {
      text += takeCode(rest);
    } else if (rest.starts_with("**") &&
               (isBold || rest.drop_front(2).contains("**"))) {
      isBold = !isBold;
      rest = rest.drop_front(2);
    } else if (linkStart && rest.starts_with("](") && rest.contains(')')) {
      text.erase(*linkStart, 1);
      linkStart.reset();
      rest = rest.split(')').second;
    } else {
      if (rest.starts_with("["))
        linkStart = text.size();
      else if (rest.size() > 1 && rest[0] == '\\' && llvm::isPunct(rest[1]))
        rest = rest.drop_front();
      StringRef run = rest.take_front(rest.find_first_of("`*[]\\", 1));
      text += run;
      rest = rest.drop_front(run.size());
    }
  }
  return text;
}

std::string toPlainText(StringRef markdown) {
  std::vector<std::string> lines;
  StringRef openFence;
  for (StringRef line : llvm::split(markdown, '\n')) {
    StringRef trimmed = line.trim();
    StringRef fence = leadingBackticks(trimmed);
    if (openFence.empty() && fence.size() >= 3 &&
        !trimmed.drop_front(fence.size()).contains('`'))
      openFence = fence;
    else if (openFence.empty())
      lines.push_back(lineAsPlainText(line));
    else if (trimmed == fence && fence.size() >= openFence.size())
      openFence = "";
    else
      lines.push_back(line.str());
  }
  return llvm::join(lines, "\n");
}

} // namespace lens
