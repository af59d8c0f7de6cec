#include "lib/Assist/RunLine.h"
#include "lib/Pipeline/LitScript.h"

namespace lens {

std::optional<RunCommand> runCommandAt(const Text &file, Offset cursor) {
  unsigned index = file.lineOf(cursor);
  std::optional<Directive> own = directiveOn(file, index);
  if (!own || !own->holdsCommand() ||
      cursor < file.rangeOf(own->argument).begin)
    return std::nullopt;

  SmallVector<Range> parts = {file.rangeOf(own->argument)};
  while (index > 0) {
    std::optional<Directive> above = directiveOn(file, --index);
    if (!above || !above->argument.rtrim().ends_with("\\"))
      break;
    parts.push_back(file.rangeOf(above->argument.rtrim().drop_back()));
  }
  RunCommand command{"", parts.back().begin};
  for (Range part : llvm::reverse(parts)) {
    command.text.resize(part.begin - command.offset, ' ');
    command.text += file[part];
  }
  return command;
}

} // namespace lens
