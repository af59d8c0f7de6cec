#include "lib/Assist/RunLine.h"

namespace lens {

/// What follows the directive on a line that has one.
static std::optional<StringRef> argumentOn(const Text &file, unsigned index) {
  Range range = file.line(index);
  StringRef line =
      file[{std::max(range.begin, file.start()), range.end}].ltrim();
  if (!line.consume_front("//"))
    return std::nullopt;
  line = line.ltrim("/ \t");
  for (StringRef directive : {"RUN:", "DEFINE:", "REDEFINE:"})
    if (line.consume_front(directive))
      return line;
  return std::nullopt;
}

std::optional<RunCommand> runCommandAt(const Text &file, Offset cursor) {
  unsigned index = file.lineOf(cursor);
  std::optional<StringRef> own = argumentOn(file, index);
  if (!own || cursor < file.rangeOf(*own).begin)
    return std::nullopt;

  SmallVector<Range> parts = {file.rangeOf(*own)};
  while (index > 0) {
    std::optional<StringRef> above = argumentOn(file, --index);
    if (!above || !above->rtrim().ends_with("\\"))
      break;
    parts.push_back(file.rangeOf(above->rtrim().drop_back()));
  }
  RunCommand command{"", parts.back().begin};
  for (Range part : llvm::reverse(parts)) {
    command.text.resize(part.begin - command.offset, ' ');
    command.text += file[part];
  }
  return command;
}

} // namespace lens
