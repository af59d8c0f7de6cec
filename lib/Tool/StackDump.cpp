#include "lib/Tool/StackDump.h"
#include "lib/Syntax/MLIRMessages.h"
#include "lib/Trace/Stack.h"
#include "llvm/Support/Path.h"

namespace lens {

/// A frame is in one of these forms, and its function may be missing:
///
///   #4 0x7f55356db7d8 f(int) (/lib/libMLIR.so+0x60db7d8)
///   #4 0x7f55356db7d8 f(int) /src/Pass.cpp:12:3
///   4  libMLIR.so 0x7f55356db7d8 f(int) + 31
static std::optional<StackFrame> parseFrame(StringRef line) {
  line = line.trim();
  bool isSymbolized = line.consume_front("#");
  unsigned number = 0;
  if (line.consumeInteger(10, number) || !line.starts_with(" "))
    return std::nullopt;
  auto [module, afterModule] = line.split(" 0x");
  auto [address, rest] = afterModule.split(' ');
  if (address.empty() || !llvm::all_of(address, llvm::isHexDigit))
    return std::nullopt;
  if (!isSymbolized)
    return StackFrame{rest.rsplit(" + ").first.str(),
                      module.trim().str() +
                          (rest.empty() ? " at 0x" + address.str() : "")};

  size_t start = rest.ends_with(")") && rest.contains("+0x")
                     ? rest.rfind('(')
                     : rest.rfind(' ') + 1;
  StringRef place = rest.substr(start);
  if (place.starts_with("("))
    place = llvm::sys::path::filename(place.trim("()"));
  else if (!place.contains(':'))
    return StackFrame{rest.str(), "0x" + address.str()};
  return StackFrame{rest.take_front(start).rtrim().str(), place.str()};
}

/// The handler's frames end with the C library's return from a signal.
static ArrayRef<StackFrame> withoutHandler(ArrayRef<StackFrame> frames) {
  constexpr size_t deepestHandler = 8;
  for (auto [index, frame] : llvm::enumerate(frames.take_front(deepestHandler)))
    if (StringRef(frame.place).starts_with("libc.") ||
        StringRef(frame.place).starts_with("libpthread.") ||
        frame.function == "__restore_rt")
      return frames.drop_front(index + 1);
  return frames;
}

std::vector<std::string> extractStackDump(std::string &output) {
  std::vector<StackFrame> frames;
  std::string rest;
  bool isInDump = false;
  for (StringRef line : llvm::split(StringRef(output).rtrim('\n'), '\n')) {
    if (messages::tellsOfCrash(line)) {
      isInDump = true;
      continue;
    }
    if (std::optional<StackFrame> frame =
            isInDump ? parseFrame(line) : std::nullopt)
      frames.push_back(std::move(*frame));
    // The arguments are ours, and the bug is not likely to be LLVM's.
    else if (!line.starts_with("PLEASE submit a bug report") &&
             !line.starts_with("0.\tProgram arguments:"))
      rest += line.str() + '\n';
  }
  if (frames.empty())
    return {};
  output = std::move(rest);
  return describeStack(withoutHandler(frames));
}

} // namespace lens
