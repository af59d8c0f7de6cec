#include "lib/Log/LinePrefix.h"

namespace lens {

static bool consumeNumber(StringRef &text) {
  StringRef digits = text.ltrim(' ');
  if (digits.empty() || !llvm::isDigit(digits.front()))
    return false;
  text = digits.drop_while(llvm::isDigit);
  return true;
}

/// Takes as much off the start of both as is alike.
static void consumeAlike(StringRef &prefix, StringRef &line) {
  while (!prefix.empty()) {
    StringRef prefixRest = prefix;
    StringRef lineRest = line;
    if (consumeNumber(prefixRest) && consumeNumber(lineRest))
      std::tie(prefix, line) = std::pair(prefixRest, lineRest);
    else if (line.consume_front(prefix.take_front()))
      prefix = prefix.drop_front();
    else
      return;
  }
}

StringRef findLinePrefix(StringRef lead, StringRef next) {
  StringRef rest = next;
  consumeAlike(lead, rest);
  StringRef common = next.drop_back(rest.size());
  // Other output may have run into the banner's line, and start like the IR.
  if (!lead.empty() && !common.ends_with(' '))
    return common.take_front(common.rfind(' ') + 1);
  // A dump starts without indentation.
  return common.empty() ? common : next.drop_back(rest.ltrim(' ').size());
}

StringRef dropLinePrefix(StringRef line, StringRef prefix) {
  StringRef rest = line;
  consumeAlike(prefix, rest);
  // A blank line may have lost the blanks at the end of its prefix.
  return prefix.empty() || (prefix.trim().empty() && rest.trim().empty())
             ? rest
             : line;
}

} // namespace lens
