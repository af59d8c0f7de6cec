#include "lib/Edit/Locations.h"
#include "lib/Syntax/Lexer.h"
#include "lib/Syntax/TrailingLocations.h"
#include "llvm/ADT/StringSet.h"
#include <climits>

namespace lens {

bool hasLocations(const Text &text) {
  return !findTrailingLocations(text, {0, text.size()}).empty();
}

/// Visits each string, with any `:line:column` that follows it.
static void
forEachString(const Text &text,
              function_ref<void(const std::string &, StringRef, Range)> visit) {
  Lexer lexer(text, {0, text.size()});
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next()) {
    // Weights are strings too.
    if (!token.is(TokenKind::String) || token.range.size() > 4 * PATH_MAX)
      continue;
    StringRef place = text.str().substr(token.range.end).take_while([](char c) {
      return c == ':' || llvm::isDigit(c);
    });
    visit(unescapeString(text[token.range]), place,
          {token.range.begin, text.rangeOf(place).end});
  }
}

std::string dropParserLocations(const Text &printed, const Text &written) {
  // IR that has been through a pipe may itself have places in standard input.
  auto keyOf = [](const std::string &file, StringRef place) {
    return file == "<stdin>" ? file + place.str() : file;
  };
  llvm::StringSet<> spelled;
  forEachString(written, [&](const std::string &file, StringRef place, Range) {
    spelled.insert(keyOf(file, place));
  });
  std::vector<TextEdit> edits;
  forEachString(printed,
                [&](const std::string &file, StringRef place, Range range) {
                  if (place.size() > 1 && !spelled.contains(keyOf(file, place)))
                    edits.push_back({range, "unknown"});
                });
  return applyEdits(printed.str(), edits);
}

std::string withoutUnknownLocations(const Text &printed) {
  std::vector<TextEdit> removals;
  for (Range location : findTrailingLocations(printed, {0, printed.size()}))
    if (Range spaced{location.begin - 1, location.end};
        location.begin > 0 && printed[spaced] == " loc(unknown)")
      removals.push_back({spaced, ""});
  return applyEdits(printed.str(), removals);
}

} // namespace lens
