#include "lib/Pipeline/OptCommand.h"
#include "lib/Pipeline/Pipeline.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace lens {
namespace {

struct Word {
  std::string text;
  Range range;
  /// Whether this is unquoted, and one of the shell's own, such as `|` or `>`.
  bool isOperator = false;
};

} // namespace

static bool isOperator(char c) { return StringRef("|;&<>").contains(c); }

static bool isRedirection(StringRef word) {
  return word.starts_with("<") || word.starts_with(">");
}

/// LLVM's tokenizer would lose the places that errors point at, and the pipes.
static Expected<std::vector<Word>> splitWords(StringRef command) {
  std::vector<Word> words;
  auto continuesLine = [&](Offset at) {
    return command[at] == '\\' &&
           (at + 1 == command.size() || llvm::isSpace(command[at + 1]));
  };
  for (Offset at = 0; at < command.size();) {
    if (llvm::isSpace(command[at]) || continuesLine(at)) {
      ++at;
      continue;
    }
    Word word{"", {at, at}, isOperator(command[at])};
    char quote = 0;
    for (; at < command.size(); ++at) {
      char c = command[at];
      if (quote == 0 && (llvm::isSpace(c) || continuesLine(at) ||
                         isOperator(c) != word.isOperator))
        break;
      if (c == quote)
        quote = 0;
      else if (quote == 0 && (c == '"' || c == '\''))
        quote = c;
      else if (quote != 0 && continuesLine(at))
        continue;
      else if (c == '\\' && quote != '\'')
        word.text += command[++at];
      else
        word.text += c;
    }
    word.range.end = at;
    if (quote != 0)
      return llvm::make_error<PipelineError>(
          "a " + Twine(quote) + " quote is never closed", word.range);
    words.push_back(std::move(word));
  }
  return words;
}

bool isOptTool(StringRef word) {
  StringRef name = llvm::sys::path::filename(word).rtrim("0123456789-");
  return !word.starts_with("-") &&
         (name.ends_with("-opt") || name.ends_with("_opt"));
}

bool isOptCommand(StringRef text) {
  auto [first, rest] = llvm::getToken(text);
  return first.starts_with("-") ||
         (isOptTool(first) && !first.contains(',') && !rest.trim().empty() &&
          !StringRef(",({").contains(rest.ltrim().front()));
}

OptFlag::Kind classifyFlag(StringRef name) {
  using enum OptFlag::Kind;
  return llvm::StringSwitch<OptFlag::Kind>(name)
      .Cases({"pass-pipeline", "p"}, Pipeline)
      .Case("mlir-print-op-generic", GenericForm)
      .Case("mlir-print-debuginfo", Locations)
      .Case("mlir-print-local-scope", LocalScope)
      .Case("verify-each", VerifyEach)
      .Case("split-input-file", Split)
      .Cases({"", "o", "allow-unregistered-dialect", "color", "debug",
              "debug-only", "dump-pass-pipeline", "irdl-file",
              "load-dialect-plugin", "load-pass-plugin", "no-implicit-module",
              "output-split-marker", "run-reproducer", "verify-diagnostics",
              "verify-roundtrip"},
             Irrelevant)
      .StartsWith("mlir-", Irrelevant)
      .StartsWith("emit-bytecode", Irrelevant)
      .StartsWith("remark", Irrelevant)
      .Default(Pass);
}

/// The place of a word's text from `skipped` bytes on, inside any quotes.
static Range placeOfValue(StringRef command, Range word, size_t skipped) {
  auto begin = static_cast<Offset>(word.begin + skipped);
  begin += command.substr(word.begin, skipped + 1).find_first_of("\"'") !=
           StringRef::npos;
  return {std::min(begin, word.end), word.end};
}

/// Takes one flag, with its value, off the front of `words`.
static OptFlag takeFlag(StringRef command, ArrayRef<Word> &words) {
  const Word &word = words.consume_front();
  StringRef text = word.text;
  if (!text.starts_with("-")) {
    bool isFile =
        !text.contains('=') && (text.find_first_of("%./") != StringRef::npos ||
                                llvm::all_of(text, llvm::isDigit));
    return {isFile ? OptFlag::Kind::Irrelevant : OptFlag::Kind::Stray,
            word.text, "", word.range, word.range};
  }
  auto [name, value] = text.ltrim('-').split('=');
  OptFlag flag{classifyFlag(name), name.str(), value.str(), word.range,
               placeOfValue(command, word.range, text.size() - value.size())};
  bool takesValue = flag.kind == OptFlag::Kind::Pipeline || name == "o";
  if (takesValue && !text.contains('=') && !words.empty()) {
    const Word &next = words.consume_front();
    flag.value = next.text;
    flag.valueRange = placeOfValue(command, next.range, 0);
    flag.range.end = next.range.end;
  }
  return flag;
}

Expected<std::vector<OptFlag>> readOptCommand(StringRef command) {
  Expected<std::vector<Word>> all = splitWords(command);
  if (!all)
    return all.takeError();

  ArrayRef<Word> words = *all;
  if (!words.empty() && !words.front().text.starts_with("-"))
    words =
        words.drop_until([](const Word &word) { return isOptTool(word.text); });

  std::vector<OptFlag> flags;
  while (!words.empty()) {
    const Word &word = words.front();
    bool hasNext = words.size() > 1;
    if (!word.isOperator && isOptTool(word.text))
      words = words.drop_front();
    else if (!word.isOperator)
      flags.push_back(takeFlag(command, words));
    else if (hasNext && (word.text == "|" ? isOptTool(words[1].text)
                                          : isRedirection(word.text)))
      words = words.drop_front(2);
    else
      break;
  }
  return flags;
}

} // namespace lens
