#include "lib/Pipeline/FilePipeline.h"
#include "lib/Pipeline/LitScript.h"
#include "lib/Pipeline/OptChain.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

StringRef nameOf(PipelineSource source) {
  constexpr std::array<StringRef, 4> names = {"none", "user", "RUN line",
                                              "reproducer"};
  return names[llvm::to_underlying(source)];
}

Expected<Pipeline> PipelineChoice::parse() const {
  if (!problem.empty())
    return llvm::make_error<PipelineError>(
        "this command cannot be traced: " + problem,
        Range{0, static_cast<Offset>(text.size())});
  Expected<Pipeline> pipeline = parsePipeline(text);
  if (!pipeline)
    return pipeline;
  if (source == PipelineSource::RunLine) {
    pipeline->splitsChunks = false;
    if (splitsChunks)
      pipeline->settings.try_emplace("split-input-file");
    if (allowsUnregistered && pipeline->verifiesDiagnostics())
      pipeline->settings.try_emplace("allow-unregistered-dialect");
  }
  pipeline->chunk = chunk;
  pipeline->isConfined = isFromFile();
  pipeline->isReproducer = source == PipelineSource::Reproducer;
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

static PipelineChoice choiceOf(const OptChain &chain, const ScriptLine &line) {
  std::vector<StringRef> kept;
  for (const OptFlag &flag : chain.flags) {
    bool goesWithoutSaying =
        flag.name == "allow-unregistered-dialect" ||
        (flag.name == "split-input-file" && flag.value.empty());
    if (!goesWithoutSaying)
      kept.emplace_back(flag.spelling);
  }
  PipelineChoice choice{chain.problem.empty()
                            ? llvm::join(kept, " ")
                            : StringRef(line.text).trim().str(),
                        PipelineSource::RunLine,
                        chain.find("split-input-file") != nullptr,
                        chain.otherTool,
                        chain.problem,
                        line.notes};
  llvm::append_range(choice.notes, chain.notes);
  choice.allowsUnregistered =
      chain.find("allow-unregistered-dialect") != nullptr;
  return choice;
}

std::vector<RunLine> findRunLines(const Text &file, StringRef path) {
  LitScript script = readLitScript(file, path);
  if (script.lines.empty())
    return {};
  ChainFinder finder(script.file,
                     findFast(file.str(), chunkMarker) != StringRef::npos);
  std::vector<RunLine> runLines;
  for (const ScriptLine &line : script.lines) {
    std::vector<OptChain> chains = finder.addLine(line.commands);
    if (!line.problem.empty() &&
        llvm::any_of(llvm::split(line.text, ' '), isOptTool))
      runLines.push_back(
          {line.range, choiceOf({.problem = line.problem}, line)});
    // What a substitution stands for may be passes.
    bool isIncomplete = llvm::any_of(line.commands, [](const Command &command) {
      return isOptTool(command.program()) &&
             llvm::any_of(command.arguments(), [](const Word &word) {
               return !word.unknownSubstitution.empty();
             });
    });
    for (const OptChain &chain : chains)
      if (chain.hasPasses() || (isIncomplete && !chain.problem.empty()))
        runLines.push_back({line.range, choiceOf(chain, line)});
  }
  return runLines;
}

PipelineChoice findFilePipeline(const Text &file, ArrayRef<RunLine> runLines) {
  if (std::optional<std::string> reproducer = findReproducer(file))
    return {*reproducer, PipelineSource::Reproducer};
  ArrayRef<RunLine> refused = runLines.take_until(
      [](const RunLine &line) { return line.pipeline.problem.empty(); });
  if (refused.size() == runLines.size())
    return runLines.empty() ? PipelineChoice() : runLines.front().pipeline;
  PipelineChoice choice = runLines[refused.size()].pipeline;
  for (const RunLine &line : refused)
    choice.notes.push_back(formatv("line {0} cannot be traced: {1}",
                                   file.lineOf(line.range.begin) + 1,
                                   line.pipeline.problem));
  return choice;
}

} // namespace lens
