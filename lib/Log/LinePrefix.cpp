#include "lib/Log/LinePrefix.h"

namespace lens {

/// Takes a number, with any fraction, or a word of a date.
static bool consumeVarying(StringRef &text) {
  constexpr StringLiteral dateWords =
      "AM PM Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep "
      "Oct Nov Dec";
  StringRef rest = text.ltrim(' ');
  if (StringRef word = rest.take_while(llvm::isAlpha); !word.empty()) {
    bool isDate = word.size() > 1 && word.size() < 4 &&
                  llvm::is_contained(llvm::split(dateWords, ' '), word);
    text = isDate ? rest.drop_front(word.size()) : text;
    return isDate;
  }
  if (rest.empty() || !llvm::isDigit(rest.front()))
    return false;
  text = rest.drop_while(llvm::isDigit);
  if (text.size() > 1 && StringRef(".,").contains(text[0]) &&
      llvm::isDigit(text[1]))
    text = text.drop_front().drop_while(llvm::isDigit);
  return true;
}

/// Takes as much off the start of both as is alike.
static void consumeAlike(StringRef &prefix, StringRef &line) {
  while (!prefix.empty()) {
    StringRef prefixRest = prefix;
    StringRef lineRest = line;
    if (consumeVarying(prefixRest) && consumeVarying(lineRest))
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
