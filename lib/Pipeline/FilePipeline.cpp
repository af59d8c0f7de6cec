#include "lib/Pipeline/FilePipeline.h"
#include "lib/Pipeline/OptCommand.h"
#include "lib/Pipeline/Spelling.h"
#include "lib/Syntax/Lexer.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace lens {

/// Definitions that refer to one another can make a command grow exponentially.
constexpr size_t maxCommandBytes = 1 << 20;

StringRef nameOf(PipelineSource source) {
  constexpr std::array<StringRef, 4> names = {"none", "user", "RUN line",
                                              "reproducer"};
  return names[llvm::to_underlying(source)];
}

Expected<Pipeline> PipelineChoice::parse() const {
  Expected<Pipeline> pipeline = parsePipeline(text);
  if (pipeline) {
    pipeline->splitsChunks = splitsChunks;
    pipeline->isConfined = isFromFile();
    pipeline->isReproducer = source == PipelineSource::Reproducer;
  }
  return pipeline;
}

static std::optional<std::string> findReproducer(const Text &file) {
  if (!file.str().contains("mlir_reproducer"))
    return std::nullopt;
  Lexer outer(file, {0, file.size()});
  for (Token section = outer.next(); !section.is(TokenKind::End);
       section = outer.next()) {
    if (!section.is(TokenKind::Metadata))
      continue;
    std::vector<Token> all =
        tokenize(file, {section.range.begin + 1, section.range.end});
    auto skipTo = [&](ArrayRef<Token> tokens, StringRef word) {
      return tokens.drop_until(
          [&](const Token &token) { return file[token.range] == word; });
    };
    auto valueOf = [&](StringRef key) {
      ArrayRef<Token> entry = skipTo(skipTo(all, "mlir_reproducer"), key);
      return entry.size() > 2 ? file[entry[2].range] : "";
    };
    if (!valueOf("pipeline").starts_with('"'))
      continue;
    std::string passes = unescapeString(valueOf("pipeline"));
    return valueOf("verify_each") == "false"
               ? "--verify-each=false --pass-pipeline=" + quoteForShell(passes)
               : passes;
  }
  return std::nullopt;
}

/// Fills in lit's `%{name}` substitutions.
static std::string expand(StringRef command,
                          const llvm::StringMap<std::string> &definitions,
                          unsigned &budget) {
  std::string expanded;
  while (!command.empty() && expanded.size() < maxCommandBytes) {
    size_t begin = command.find("%{");
    size_t end = command.find('}', begin);
    if (end == StringRef::npos)
      break;
    StringRef name = command.slice(begin, end + 1);
    auto found = definitions.find(name);
    expanded += command.take_front(begin);
    if (found == definitions.end() || budget == 0)
      expanded += name;
    else
      expanded += expand(found->second, definitions, --budget);
    command = command.drop_front(end + 1);
  }
  return expanded + command.str();
}

static std::string otherToolIn(StringRef command) {
  for (StringRef word : llvm::split(command, ' '))
    if (StringRef name = llvm::sys::path::filename(word).ltrim('%');
        isOptTool(word))
      return name.starts_with("mlir-opt") || name == "mlir-lens-opt"
                 ? ""
                 : name.str();
  return "";
}

static std::optional<PipelineChoice> readRunLine(StringRef command) {
  Expected<std::vector<OptFlag>> flags = readOptCommand(command);
  // The error comes again, with its place, when the choice is parsed.
  if (llvm::errorToBool(flags.takeError()))
    return isOptCommand(command) ? std::optional(PipelineChoice{
                                       command.str(), PipelineSource::RunLine})
                                 : std::nullopt;

  using enum OptFlag::Kind;
  std::vector<StringRef> kept;
  bool hasPasses = false;
  bool splitsChunks = false;
  for (const OptFlag &flag : *flags) {
    hasPasses |= flag.kind == Pass || flag.kind == Pipeline;
    splitsChunks |= flag.kind == Split;
    if (!llvm::is_contained({Split, Irrelevant, Stray}, flag.kind))
      kept.push_back(command.slice(flag.range.begin, flag.range.end));
  }
  if (!hasPasses)
    return std::nullopt;
  return PipelineChoice{llvm::join(kept, " "), PipelineSource::RunLine,
                        splitsChunks, otherToolIn(command)};
}

std::optional<Directive> directiveOn(const Text &file, unsigned line) {
  StringRef rest = file[file.visibleLine(line)].ltrim();
  if (!rest.starts_with("//"))
    return std::nullopt;
  rest = rest.ltrim("/ \t");
  StringRef name = rest.take_while(llvm::isUpper);
  rest = rest.drop_front(name.size());
  if (!llvm::is_contained({"RUN", "DEFINE", "REDEFINE"}, name) ||
      !rest.consume_front(":"))
    return std::nullopt;
  return Directive{name, rest};
}

std::vector<RunLine> findRunLines(const Text &file, size_t limit) {
  std::vector<RunLine> runLines;
  llvm::StringMap<std::string> definitions;
  std::string command;
  Range firstLine;
  for (unsigned index = 0; index < file.lineCount() && runLines.size() < limit;
       ++index) {
    std::optional<Directive> directive = directiveOn(file, index);
    if (!directive)
      continue;
    if (command.empty())
      firstLine = file.rangeOf(file[file.visibleLine(index)].trim());
    StringRef argument = directive->argument.rtrim();
    bool continues = argument.consume_back("\\");
    command += (argument.trim() + " ").str();
    if (continues)
      continue;

    std::string whole = std::exchange(command, "");
    if (directive->name != "RUN") {
      auto [name, value] = StringRef(whole).split('=');
      definitions[name.trim()] = value.trim();
      continue;
    }
    unsigned budget = 100;
    if (auto choice = readRunLine(expand(whole, definitions, budget)))
      runLines.push_back({firstLine, std::move(*choice)});
  }
  return runLines;
}

PipelineChoice findFilePipeline(const Text &file, ArrayRef<RunLine> runLines) {
  if (std::optional<std::string> reproducer = findReproducer(file))
    return {*reproducer, PipelineSource::Reproducer};
  return runLines.empty() ? PipelineChoice() : runLines.front().pipeline;
}

} // namespace lens
