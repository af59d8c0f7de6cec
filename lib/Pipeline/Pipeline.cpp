#include "lib/Pipeline/Pipeline.h"
#include "lib/Pipeline/OptChain.h"
#include "lib/Support/Strings.h"

namespace lens {

constexpr size_t maxNesting = 64;

namespace {

/// Reads MLIR's textual form, which is at `place` in the whole pipeline.
class TextualParser {
public:
  TextualParser(StringRef text, Range place, std::vector<PassCall> &passes)
      : text(text), rest(text), place(place), passes(passes) {}

  Error parse() {
    size_t first = passes.size();
    if (Error error = parseList())
      return error;
    if (!rest.empty())
      return fail("expected ',' before '" + abbreviate(rest, 20) + "'",
                  rest.take_front());
    anchorOnTopModule(llvm::MutableArrayRef(passes).drop_front(first));
    return Error::success();
  }

private:
  /// One outer `builtin.module(...)` or `any(...)` names the top module itself.
  void anchorOnTopModule(llvm::MutableArrayRef<PassCall> calls) const {
    if (topLevelElements != 1 || calls.empty() || calls[0].anchors.empty() ||
        !llvm::is_contained({"builtin.module", "any"}, calls[0].anchors[0].op))
      return;
    for (PassCall &call : calls) {
      call.nestsImplicitly = call.anchors[0].op == "any";
      call.anchors.erase(call.anchors.begin());
    }
  }

  Error parseList() {
    do {
      rest = rest.ltrim();
      if (rest.empty() || rest.starts_with(")"))
        break;
      topLevelElements += anchors.empty();
      if (Error error = parseElement())
        return error;
    } while (consume(","));
    return Error::success();
  }

  Error parseElement() {
    StringRef start = rest;
    StringRef name = rest.take_until([](char c) {
      return llvm::isSpace(c) || StringRef(",(){}").contains(c);
    });
    if (name.empty())
      return fail("expected the name of a pass", rest.take_front());
    rest = rest.drop_front(name.size());

    if (consume("(")) {
      if (anchors.size() == maxNesting)
        return fail("passes cannot be nested more than " + Twine(maxNesting) +
                        " deep",
                    name);
      anchors.push_back({name.str(), rangeOf(name).begin});
      if (Error error = parseList())
        return error;
      anchors.pop_back();
      if (consume(")"))
        return Error::success();
      return rest.empty() ? fail("'" + name + "(' is never closed", name)
                          : fail("expected ',' or ')'", rest.take_front());
    }

    StringRef options;
    if (consume("{")) {
      size_t length = findClosingBrace(rest);
      if (length == StringRef::npos)
        return fail("the options of '" + name + "' lack a closing '}'", name);
      options = rest.take_front(length);
      rest = rest.drop_front(length + 1);
    }
    StringRef whole = start.drop_back(rest.size()).rtrim();
    passes.push_back(
        {anchors, name.str(), options.trim().str(), rangeOf(whole)});
    return Error::success();
  }

  static size_t findClosingBrace(StringRef options) {
    int depth = 0;
    for (size_t at = 0; at < options.size(); ++at) {
      char c = options[at];
      if (c == '"' || c == '\'')
        at = std::min(options.find(c, at + 1), options.size());
      depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
      if (depth < 0)
        return at;
    }
    return StringRef::npos;
  }

  bool consume(StringRef punctuation) {
    rest = rest.ltrim();
    return rest.consume_front(punctuation);
  }

  Range rangeOf(StringRef part) const {
    auto begin = static_cast<Offset>(place.begin + (part.data() - text.data()));
    return {std::min(begin, place.end),
            std::min<Offset>(begin + part.size(), place.end)};
  }

  Error fail(const Twine &cause, StringRef part) const {
    return llvm::make_error<PipelineError>(cause, rangeOf(part));
  }

  StringRef text;
  StringRef rest;
  Range place;
  std::vector<PassCall> &passes;
  std::vector<Anchor> anchors;
  size_t topLevelElements = 0;
};

} // namespace

bool Pipeline::hasPlainSettings() const {
  return llvm::all_of(llvm::make_first_range(settings), [](StringRef name) {
    return llvm::is_contained({"allow-unregistered-dialect",
                               "mlir-print-debuginfo", "mlir-print-local-scope",
                               "mlir-print-op-generic", "split-input-file",
                               "verify-diagnostics", "verify-each"},
                              name);
  });
}

std::vector<Range> Pipeline::chunksOf(const Text &file) const {
  std::vector<Range> chunks = {{file.start(), file.size()}};
  if (looksLikeBytecode(file.str()))
    return chunks;
  if (auto marker = settings.find("split-input-file"); marker != settings.end())
    chunks = splitAtMarker(file, marker->second.empty() ? StringRef(chunkMarker)
                                                        : marker->second);
  else if (splitsChunks)
    chunks = splitChunks(file);
  if (chunk)
    return {chunks[std::min<size_t>(*chunk, chunks.size() - 1)]};
  return chunks;
}

static Error applyFlag(const OptFlag &flag, Pipeline &pipeline) {
  if (flag.kind == OptFlag::Kind::Pipeline)
    return TextualParser(flag.value, flag.valueRange, pipeline.passes).parse();
  if (flag.kind == OptFlag::Kind::Pass)
    pipeline.passes.push_back({{}, flag.name, flag.value, flag.range});
  else if (flag.isOff() == (flag.name == "verify-each"))
    pipeline.settings[flag.name] = flag.value;
  else
    pipeline.settings.erase(flag.name);
  return Error::success();
}

static Expected<OptChain> readCommand(StringRef text) {
  Expected<std::vector<Command>> commands = parseShell(text);
  if (!commands)
    return commands.takeError();
  if (commands->empty())
    return OptChain();
  std::vector<Word> &words = commands->front().words;
  if (!isOptTool(words.front().text))
    words.insert(words.begin(), Word{"mlir-opt"});

  std::vector<OptChain> chains =
      ChainFinder("", /*mayHaveChunks=*/true).addLine(*commands);
  for (const OptChain &chain : chains)
    if (!chain.problem.empty() &&
        (&chain == chains.data() || chain.hasPasses()))
      return llvm::make_error<PipelineError>(chain.problem, chain.problemRange);
  if (chains.size() > 1 && chains[1].problem.empty())
    chains[0].notes.emplace_back(
        "a command that reads another input is left out");
  return std::move(chains[0]);
}

Expected<Pipeline> parsePipeline(StringRef text) {
  Pipeline pipeline;
  if (!isOptCommand(text)) {
    Range all{0, static_cast<Offset>(text.size())};
    if (Error error = TextualParser(text, all, pipeline.passes).parse())
      return error;
    return pipeline;
  }

  Expected<OptChain> chain = readCommand(text);
  if (!chain)
    return chain.takeError();
  pipeline.splitsChunks = text.ltrim(" \t\n'\"").starts_with("-");
  pipeline.notes = chain->notes;
  for (const OptFlag &flag : chain->flags)
    if (Error error = applyFlag(flag, pipeline))
      return error;
  return pipeline;
}

} // namespace lens
