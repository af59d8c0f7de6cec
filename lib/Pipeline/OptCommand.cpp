#include "lib/Pipeline/OptCommand.h"
#include "llvm/Support/Path.h"

namespace lens {

using enum OptFlag::Kind;

namespace {

struct KnownFlag {
  /// A final `=` says that it needs a value, which may be the next word. A
  /// final `*` stands for any ending.
  StringRef pattern;
  OptFlag::Kind kind;
};

} // namespace

constexpr KnownFlag knownFlags[] = {
    {"p=", Pipeline},
    {"pass-pipeline=", Pipeline},
    {"o=", Output},

    {"allow-unregistered-dialect", Setting},
    {"irdl-file=", Setting},
    {"mlir-very-unsafe-disable-verifier-on-parsing", Setting},
    {"no-implicit-module", Setting},
    {"split-input-file", Setting},
    {"verify-diagnostics", Setting},
    {"verify-each", Setting},

    {"mlir-elide-elementsattrs-if-larger=", Printing},
    {"mlir-elide-resource-strings-if-larger=", Printing},
    {"mlir-pretty-debuginfo", Printing},
    {"mlir-print-assume-verified", Printing},
    {"mlir-print-debuginfo", Printing},
    {"mlir-print-elementsattrs-with-hex-if-larger=", Printing},
    {"mlir-print-local-scope", Printing},
    {"mlir-print-op-generic", Printing},
    {"mlir-print-skip-regions", Printing},
    {"mlir-print-unique-ssa-ids", Printing},
    {"mlir-print-value-users", Printing},
    {"mlir-use-nameloc-as-prefix", Printing},
    {"output-split-marker=", Printing},

    {"color", Irrelevant},
    {"mlir-diagnostic-verbosity-level=", Irrelevant},
    {"mlir-disable-diagnostic-notes", Irrelevant},
    {"mlir-disable-threading", Irrelevant},
    {"mlir-print-ir-after=", Irrelevant},
    {"mlir-print-ir-before=", Irrelevant},
    {"mlir-print-ir-tree-dir=", Report},
    {"mlir-print-ir-*", Irrelevant},
    {"mlir-print-op-on-diagnostic", Irrelevant},
    {"mlir-print-stacktrace-on-diagnostic", Irrelevant},
    {"mlir-timing*", Irrelevant},
    {"run-reproducer", Irrelevant},

    {"debug", Report},
    {"debug-only=", Report},
    {"dump-pass-pipeline", Report},
    {"elide-resource-data-from-bytecode", Report},
    {"emit-bytecode-version=", Report},
    {"emit-bytecode*", Report},
    {"log-actions-to=", Report},
    {"log-mlir-actions-filter=", Report},
    {"mlir-generate-reproducer=", Report},
    {"mlir-output-format=", Report},
    {"mlir-pass-pipeline-crash-reproducer=", Report},
    {"mlir-pass-pipeline-local-reproducer", Report},
    {"mlir-pass-statistics*", Report},
    {"mlir-print-debug-counter", Report},
    {"profile-actions-to=", Report},
    {"remark*", Report},
    {"stats", Report},
    {"stats-json", Report},
    {"time-passes", Report},
    {"verify-roundtrip", Report},

    {"load-dialect-plugin=", Plugin},
    {"load-pass-plugin=", Plugin},

    {"h", Refused},
    {"help*", Refused},
    {"list-passes", Refused},
    {"mlir-debug-counter=", Refused},
    {"mlir-enable-debugger-hook", Refused},
    {"show-dialects", Refused},
    {"version", Refused},
};

static KnownFlag lookUp(StringRef name) {
  for (KnownFlag flag : knownFlags)
    if (flag.pattern.ends_with("*") ? name.starts_with(flag.pattern.drop_back())
                                    : name == flag.pattern.rtrim('='))
      return flag;
  return {name, name.empty() ? Irrelevant : Pass};
}

OptFlag::Kind classifyFlag(StringRef name) { return lookUp(name).kind; }

bool OptFlag::isOff() const {
  return !lookUp(name).pattern.ends_with("=") && name != "split-input-file" &&
         (value == "0" || StringRef(value).equals_insensitive("false"));
}

bool isOptTool(StringRef word) {
  StringRef name = llvm::sys::path::filename(word).rtrim("0123456789-");
  return !word.starts_with("-") &&
         (name.ends_with("-opt") || name.ends_with("_opt"));
}

bool isStockTool(StringRef name) {
  return name.starts_with("mlir-opt") || name == "mlir-lens-opt";
}

bool isOptCommand(StringRef text) {
  text = text.ltrim();
  auto [first, rest] = llvm::getToken(text);
  if (text.starts_with("'") || text.starts_with("\""))
    std::tie(first, rest) = text.drop_front().split(text.front());
  return first.starts_with("-") ||
         (isOptTool(first) && !first.contains(',') && !rest.trim().empty() &&
          !StringRef(",({").contains(rest.ltrim().front()));
}

/// The place of a word's text from `skipped` bytes on, inside any quotes.
static Range placeOfValue(const Word &word, size_t skipped) {
  auto begin = static_cast<Offset>(word.range.begin + skipped);
  begin += word.spelling.find_first_of("\"'") <= skipped;
  return {std::min(begin, word.range.end), word.range.end};
}

/// Takes one flag, with its value, off the front of `words`.
static OptFlag takeFlag(ArrayRef<Word> &words) {
  const Word &word = words.consume_front();
  StringRef text = word.text;
  if (!text.starts_with("-") || text == "-") {
    bool isFile =
        text == "-" || text.starts_with("/") ||
        (!text.contains('=') && text.find_first_of("%./") != StringRef::npos);
    return {isFile ? Input : Stray, word.text,  word.text,
            word.spelling,          word.range, word.range};
  }
  auto [name, value] = text.ltrim('-').split('=');
  KnownFlag known = lookUp(name);
  OptFlag flag{known.kind,  name.str(),
               value.str(), word.spelling,
               word.range,  placeOfValue(word, text.size() - value.size())};
  if (known.pattern.ends_with("=") && !text.contains('=') && !words.empty()) {
    const Word &next = words.consume_front();
    flag.value = next.text;
    flag.spelling += " " + next.spelling;
    flag.valueRange = placeOfValue(next, 0);
    flag.range.end = next.range.end;
  }
  return flag;
}

std::vector<OptFlag> readFlags(ArrayRef<Word> arguments) {
  std::vector<OptFlag> flags;
  while (!arguments.empty())
    flags.push_back(takeFlag(arguments));
  return flags;
}

} // namespace lens
