#include "lib/Syntax/Text.h"
#include "lib/Support/Strings.h"

namespace lens {

std::string applyEdits(StringRef text, std::vector<TextEdit> edits) {
  std::ranges::stable_sort(edits, {}, &TextEdit::range);
  std::string result;
  result.reserve(text.size());
  Offset copied = 0;
  for (const TextEdit &edit : edits) {
    result += text.slice(copied, edit.range.begin);
    result += edit.replacement;
    copied = edit.range.end;
  }
  result += text.substr(copied);
  return result;
}

Text::Text(std::string contents) : contents(std::move(contents)) {
  StringRef all = str();
  lineStarts.push_back(0);
  size_t lineFeed = all.find('\n');
  size_t carriageReturn = all.find('\r');
  while (std::min(lineFeed, carriageReturn) != StringRef::npos) {
    if (lineFeed < carriageReturn) {
      lineStarts.push_back(lineFeed + 1);
      lineFeed = all.find('\n', lineFeed + 1);
      continue;
    }
    if (lineFeed != carriageReturn + 1) {
      lineStarts.push_back(carriageReturn + 1);
      sawLoneReturn = true;
    }
    carriageReturn = all.find('\r', carriageReturn + 1);
  }
}

Range Text::rangeOf(StringRef part) const {
  auto begin = static_cast<Offset>(part.data() - contents.data());
  return {begin, static_cast<Offset>(begin + part.size())};
}

unsigned Text::lineOf(Offset offset) const {
  return llvm::upper_bound(lineStarts, offset) - lineStarts.begin() - 1;
}

Range Text::line(unsigned index) const {
  Offset next = index + 1 < lineCount() ? lineStarts[index + 1] : size();
  return rangeOf(str().slice(lineStarts[index], next).rtrim("\r\n"));
}

Range Text::visibleLine(unsigned index) const {
  Range range = line(index);
  return {std::max(range.begin, start()), range.end};
}

StringRef Text::indentationAt(Offset offset) const {
  return (*this)[visibleLine(lineOf(offset))].take_while(
      [](char c) { return c == ' ' || c == '\t'; });
}

unsigned Text::columnOf(Offset offset) const {
  Offset begin = std::max(lineStarts[lineOf(offset)], start());
  return llvm::count_if(str().slice(begin, offset),
                        std::not_fn(continuesCharacter));
}

StringRef Text::lineEnding() const {
  return str().substr(line(0).end).starts_with("\r\n") ? "\r\n" : "\n";
}

/// The longest run for which `isShared(from, length)` holds, up to `most`.
static size_t sharedLength(size_t most,
                           function_ref<bool(size_t, size_t)> isShared) {
  size_t length = 0;
  for (size_t step = 1 << 16; step > 0; step /= 16)
    while (length + step <= most && isShared(length, step))
      length += step;
  return length;
}

TextChange findChange(const Text &before, const Text &after) {
  StringRef old = before.str();
  StringRef now = after.str();
  size_t shorter = std::min(old.size(), now.size());
  size_t head = sharedLength(shorter, [&](size_t from, size_t length) {
    return old.substr(from, length) == now.substr(from, length);
  });
  size_t tail = sharedLength(shorter - head, [&](size_t from, size_t length) {
    return old.drop_back(from).take_back(length) ==
           now.drop_back(from).take_back(length);
  });
  return {before.rangeOf(old.drop_front(head).drop_back(tail)),
          after.rangeOf(now.drop_front(head).drop_back(tail))};
}

std::vector<Range> splitChunks(const Text &text) {
  std::vector<Range> chunks;
  Offset begin = text.start();
  for (size_t found = findFast(text.str(), chunkMarker);
       found != StringRef::npos;) {
    Range line = text.line(text.lineOf(found));
    line.begin = std::max(line.begin, begin);
    // The banner of an IR dump starts like the marker, but is only a comment.
    StringRef rest = text[line].trim();
    if (rest.consume_front(chunkMarker) &&
        (rest.empty() ||
         (llvm::isSpace(rest[0]) && rest.ltrim().starts_with("//")))) {
      chunks.push_back({begin, line.begin});
      begin = line.end;
    }
    found = findFast(text.str(), chunkMarker, line.end);
  }
  chunks.push_back({begin, text.size()});
  return chunks;
}

std::vector<Range> splitAtMarker(const Text &text, StringRef marker) {
  std::vector<Range> chunks;
  Offset begin = text.start();
  for (size_t found = findFast(text.str(), marker); found != StringRef::npos;) {
    auto end = static_cast<Offset>(found + marker.size());
    // These two exceptions are `mlir-opt`'s.
    if (end < text.size() && text.str()[end] != '0') {
      chunks.push_back({begin, static_cast<Offset>(found)});
      begin = end;
    }
    found = findFast(text.str(), marker, end);
  }
  chunks.push_back({begin, text.size()});
  return chunks;
}

} // namespace lens
