// Text, and places in it. All of lib/ speaks of places as byte offsets.

#ifndef LENS_SYNTAX_TEXT_H
#define LENS_SYNTAX_TEXT_H

#include "lib/Support/LLVM.h"

namespace lens {

using Offset = uint32_t;

/// Larger text is refused where it enters, so that offsets stay small.
constexpr size_t maxTextSize = size_t{2} << 30;

/// The bytes from `begin` up to, but not including, `end`.
struct Range {
  Offset begin = 0;
  Offset end = 0;

  Offset size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(Offset offset) const { return begin <= offset && offset < end; }
  /// Also true just past the end, where a cursor rests after typing.
  bool touches(Offset offset) const { return begin <= offset && offset <= end; }
  auto operator<=>(const Range &) const = default;
};

struct TextEdit {
  Range range;
  std::string replacement;
};

/// Applies edits that do not overlap. Insertions at one place keep their order.
std::string applyEdits(StringRef text, std::vector<TextEdit> edits);

/// Immutable text with a table of its lines, which are counted from 0.
class Text {
public:
  explicit Text(std::string contents);

  StringRef str() const { return contents; }
  Offset size() const { return contents.size(); }
  StringRef operator[](Range range) const {
    return {contents.data() + range.begin, range.size()};
  }
  /// The place of `part`, which must point into this text.
  Range rangeOf(StringRef part) const;
  /// Where the text starts after any byte order mark.
  Offset start() const { return str().starts_with("\xEF\xBB\xBF") ? 3 : 0; }

  unsigned lineCount() const { return lineStarts.size(); }
  unsigned lineOf(Offset offset) const;
  /// A line without its ending.
  Range line(unsigned index) const;
  /// The same, and without any byte order mark.
  Range visibleLine(unsigned index) const;
  /// The blanks that start the line of `offset`.
  StringRef indentationAt(Offset offset) const;
  /// The characters before `offset` on its line.
  unsigned columnOf(Offset offset) const;
  /// Whether any line ends in "\r" alone, which MLIR takes for no ending.
  bool hasLoneReturns() const { return sawLoneReturn; }
  /// The line ending that new lines should get.
  StringRef lineEnding() const;

private:
  std::string contents;
  std::vector<Offset> lineStarts;
  bool sawLoneReturn = false;
};

/// One edit that makes a text of another: all that lies between the start and
/// the end that they share.
struct TextChange {
  Range removed;
  Range inserted;
};
TextChange findChange(const Text &before, const Text &after);

constexpr StringLiteral chunkMarker = "// -----";

/// The parts of `text` between `// -----` lines, each a file of its own.
std::vector<Range> splitChunks(const Text &text);
/// As `--split-input-file` does it: wherever `marker` stands, also in a line.
std::vector<Range> splitAtMarker(const Text &text, StringRef marker);

} // namespace lens

#endif
