#include "server/pool/CrashDump.h"
#include "lib/Trace/PatternName.h"
#include "lib/Trace/Stack.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

namespace lens {

bool isWholeDump(StringRef dump) {
  constexpr std::array<char, 5> end = {llvm::to_underlying(DumpEntry::End)};
  return dump.ends_with({end.data(), end.size()});
}

/// Whether a function of this program only watches MLIR. A hook has the name of
/// one of the library's functions, and its helpers are named `observe...`.
static bool isHook(const std::string &mangled, StringRef name) {
  return name.starts_with("observe") ||
         (name.starts_with("mlir::") && !name.split('(').first.contains('<') &&
          dlsym(RTLD_NEXT, mangled.c_str()) != nullptr) ||
         (name.contains("::callback_fn<mlir::") && name.contains("::$_"));
}

namespace {

class Symbolizer {
public:
  /// With debug information, one address may give several frames.
  void addFrames(StringRef module, uint64_t offset);

  std::vector<StackFrame> frames;

private:
  llvm::symbolize::LLVMSymbolizer symbolizer{{.Demangle = false}};
};

} // namespace

void Symbolizer::addFrames(StringRef module, uint64_t offset) {
  bool isOwn = module.empty();
  std::string place =
      formatv("{0}+{1:x}",
              isOwn ? "mlir-lens" : llvm::sys::path::filename(module), offset);
  llvm::DIInliningInfo found =
      llvm::expectedToOptional(symbolizer.symbolizeInlinedCode(
                                   isOwn ? "/proc/self/exe" : module, {offset}))
          .value_or(llvm::DIInliningInfo());
  if (found.getNumberOfFrames() == 0)
    found.addFrame({});
  for (unsigned index : llvm::seq(found.getNumberOfFrames())) {
    const llvm::DILineInfo &frame = found.getFrame(index);
    std::string name = frame.FunctionName == llvm::DILineInfo::BadString
                           ? ""
                           : llvm::demangle(frame.FunctionName);
    if (!isOwn || !isHook(frame.FunctionName, name))
      frames.push_back(
          {name, frame.Line == 0
                     ? place
                     : formatv("{0}:{1}", frame.FileName, frame.Line).str()});
  }
}

Crash readCrashDump(StringRef dump, StringRef fileName) {
  SmallVector<StringRef> all;
  dump.split(all, '\0');
  Crash crash;
  Symbolizer symbolizer;
  for (ArrayRef<StringRef> fields = all;
       fields.size() > 4 && !fields[0].empty(); fields = fields.drop_front(4)) {
    uint64_t number = 0;
    fields[3].getAsInteger(10, number);
    std::string name = fields[1].str();
    Crash::Op op{name, fields[2] == fileName ? "" : fields[2].str(),
                 static_cast<unsigned>(number)};
    switch (static_cast<DumpEntry>(fields[0].front())) {
    case DumpEntry::Frame:
      symbolizer.addFrames(name, number);
      break;
    case DumpEntry::Gap:
      symbolizer.frames.push_back(
          {"", formatv("{0:N} frames are left out", number)});
      break;
    case DumpEntry::InnerPass:
      crash.innerPass = name;
      break;
    case DumpEntry::Function:
      crash.function = name;
      break;
    case DumpEntry::Pattern:
      crash.pattern = name.empty() ? "" : shortenPatternName(name);
      break;
    case DumpEntry::Op:
      crash.op = op;
      break;
    case DumpEntry::Transform:
      crash.transform = op;
      break;
    case DumpEntry::LastTouched:
      crash.lastTouched = op;
      break;
    case DumpEntry::End:
      break;
    }
  }
  crash.stack = describeStack(symbolizer.frames);
  return crash;
}

} // namespace lens
