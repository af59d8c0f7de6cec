#include "lib/Assist/PipelineAssist.h"
#include "lib/Catalog/Documentation.h"
#include "lib/Pipeline/OptCommand.h"

namespace lens {
namespace {

/// What kind of word is expected, going by the text before it.
struct Slot {
  enum class Kind : uint8_t { None, Flag, PipelineElement, Option, Value };
  Kind kind = Kind::None;
  const PassTopic *pass = nullptr;
  const OptionTopic *option = nullptr;
};

} // namespace

/// An option can hold a pipeline, whose passes have options in turn.
constexpr unsigned maxNesting = 16;

constexpr auto commonFlags = std::to_array<Topic>({
    {"allow-unregistered-dialect", "Accepts generic ops of unknown dialects"},
    {"mlir-print-debuginfo", "Prints the location of each op"},
    {"mlir-print-local-scope", "Prints attributes in place, without aliases"},
    {"mlir-print-op-generic", "Prints every op in generic form"},
    {"pass-pipeline", "Runs passes, as in `builtin.module(func.func(cse))`"},
    {"split-input-file", "Treats each `// -----` chunk as a file of its own"},
    {"verify-diagnostics", "Checks diagnostics against `expected-*` comments"},
});
constexpr Topic anyAnchor = {"any", "Every op that the passes can run on"};
constexpr auto booleans = std::to_array<Topic>({{"false"}, {"true"}});

static bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || c == '-' || c == '_' || c == '.';
}

static StringRef lastName(StringRef text) {
  size_t start = text.size();
  while (start > 0 && isNameCharacter(text[start - 1]))
    --start;
  return text.drop_front(start);
}

static Slot slotInPipeline(StringRef before, unsigned depth);

/// `before` starts at the first option of the pass.
static Slot slotInOptions(StringRef passName, StringRef before,
                          unsigned depth) {
  const PassTopic *pass = findTopic(catalog().passes, passName);
  if (!pass || depth > maxNesting)
    return {};
  size_t start = 0;
  int braces = 0;
  char quote = 0;
  for (auto [at, c] : llvm::enumerate(before)) {
    if (c == quote || (quote == 0 && (c == '"' || c == '\'')))
      quote = quote == 0 ? c : 0;
    braces += (c == '{') - (c == '}');
    if (llvm::isSpace(c) && quote == 0 && braces <= 0)
      start = at + 1;
  }
  if (start == before.size())
    return {Slot::Kind::Option, pass};

  auto [name, value] = before.drop_front(start).split('=');
  if (name.ends_with("pipeline") || name.ends_with("pipelines"))
    return slotInPipeline(value.ltrim("\"'{"), depth + 1);
  const OptionTopic *option = findTopic(pass->options, name);
  return option ? Slot{Slot::Kind::Value, pass, option} : Slot();
}

static Slot slotInPipeline(StringRef before, unsigned depth) {
  size_t open = 0;
  int braces = 0;
  for (auto [at, c] : llvm::enumerate(before)) {
    if (c == '{' && braces++ == 0)
      open = at;
    braces -= c == '}' && braces > 0;
  }
  if (braces > 0)
    return slotInOptions(lastName(before.take_front(open).rtrim()),
                         before.drop_front(open + 1), depth);
  before = before.rtrim();
  if (before.empty() || before.back() == '(' || before.back() == ',')
    return {Slot::Kind::PipelineElement};
  return {};
}

/// The words of the last command in `text`, without the shell's quoting. The
/// last of them is unfinished, and may be empty.
static std::vector<std::string> wordsOfLastCommand(StringRef text) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == quote || (quote == 0 && (c == '"' || c == '\'')))
      quote = quote == 0 ? c : 0;
    else if (c == '\\' && at + 1 < text.size() && !llvm::isSpace(text[at + 1]))
      words.back() += text[++at];
    else if (quote == 0 &&
             (c == '|' || c == ';' || text.substr(at).starts_with("&&")))
      words.assign(1, "");
    else if (quote != 0 || !(llvm::isSpace(c) || c == '\\'))
      words.back() += c == '\\' ? ' ' : c;
    else if (!words.back().empty())
      words.emplace_back();
  }
  return words;
}

static bool isPipelineFlag(StringRef word) {
  return word.starts_with("-") &&
         classifyFlag(word.ltrim('-')) == OptFlag::Kind::Pipeline;
}

static Slot slotInCommand(StringRef before) {
  std::vector<std::string> words = wordsOfLastCommand(before);
  StringRef first = words.front();
  // A lit substitution may stand for the tool.
  if (!first.starts_with("-") && !first.starts_with("%{") &&
      llvm::none_of(llvm::drop_end(words), isOptTool))
    return {};
  StringRef last = words.back();
  if (words.size() > 1 && isPipelineFlag(words[words.size() - 2]))
    return slotInPipeline(last, 0);
  if (last == "-" || last == "--")
    return {Slot::Kind::Flag};
  if (!last.starts_with("-") || !last.contains('='))
    return {};
  auto [flag, value] = last.split('=');
  return isPipelineFlag(flag) ? slotInPipeline(value, 0)
                              : slotInOptions(flag.ltrim('-'), value, 0);
}

/// The name that ends at `end`, without the dashes of a flag.
static Range wordBefore(StringRef text, Offset end) {
  Offset size = lastName(text.take_front(end)).ltrim('-').size();
  return {end - size, end};
}

static Slot slotOf(StringRef text, Range word, PipelineForm form) {
  StringRef before = text.take_front(word.begin);
  if (form == PipelineForm::Command || isOptCommand(text))
    return slotInCommand(before);
  return slotInPipeline(before, 0);
}

/// The items for a slot. Writing their documentation takes most of the time, so
/// it can be limited to those of one name.
static std::vector<Completion> itemsFor(Slot slot,
                                        std::optional<StringRef> only) {
  std::vector<Completion> items;
  auto add = [&](CompletionKind kind, const auto &topic, StringRef detail) {
    if (!only || topic.name == *only)
      items.push_back(
          {kind, topic.name.str(), detail.str(), documentationOf(topic)});
  };
  auto addPasses = [&] {
    for (const PassTopic &pass : catalog().passes)
      add(CompletionKind::Pass, pass, pass.isPipeline ? "pipeline" : "pass");
  };

  switch (slot.kind) {
  case Slot::Kind::None:
    break;
  case Slot::Kind::Flag:
    addPasses();
    for (const Topic &flag : commonFlags)
      add(CompletionKind::Option, flag, "flag");
    break;
  case Slot::Kind::PipelineElement:
    addPasses();
    add(CompletionKind::Op, anyAnchor, "operation");
    for (const OpTopic &op : catalog().ops)
      if (op.isIsolated)
        add(CompletionKind::Op, op, "operation");
    break;
  case Slot::Kind::Option:
    for (const OptionTopic &option : slot.pass->options)
      add(CompletionKind::Option, option, option.type);
    break;
  case Slot::Kind::Value:
    for (const Topic &choice : slot.option->type == "bool"
                                   ? ArrayRef(booleans)
                                   : ArrayRef(slot.option->choices))
      add(CompletionKind::Keyword, choice, "value");
    break;
  }
  return items;
}

Completions completePipeline(StringRef text, Offset cursor, PipelineForm form) {
  Range typed = wordBefore(text, cursor);
  return {typed, itemsFor(slotOf(text, typed, form), std::nullopt)};
}

std::optional<Explanation> explainPipeline(StringRef text, Offset cursor,
                                           PipelineForm form) {
  Range word = wordBefore(
      text, cursor + text.substr(cursor).take_while(isNameCharacter).size());
  std::vector<Completion> items =
      itemsFor(slotOf(text, word, form), text.slice(word.begin, word.end));
  if (items.empty() || items.front().documentation.empty())
    return std::nullopt;
  return Explanation{word, std::move(items.front())};
}

} // namespace lens
