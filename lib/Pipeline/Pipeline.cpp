#include "lib/Pipeline/Pipeline.h"
#include "lib/Pipeline/OptCommand.h"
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

static Error applyFlag(const OptFlag &flag, Pipeline &pipeline) {
  switch (flag.kind) {
  case OptFlag::Kind::Pass:
    pipeline.passes.push_back({{}, flag.name, flag.value, flag.range});
    break;
  case OptFlag::Kind::Pipeline:
    return TextualParser(flag.value, flag.valueRange, pipeline.passes).parse();
  case OptFlag::Kind::Stray:
    return llvm::make_error<PipelineError>(
        "'" + flag.name +
            "' is not a flag. Write --name for a pass, and "
            "--name=\"a=1 b=2\" for its options",
        flag.range);
  case OptFlag::Kind::GenericForm:
    pipeline.printsGenericForm = flag.isOn();
    break;
  case OptFlag::Kind::Locations:
    pipeline.printsLocations = flag.isOn();
    break;
  case OptFlag::Kind::LocalScope:
    pipeline.printsLocalScope = flag.isOn();
    break;
  case OptFlag::Kind::VerifyEach:
    pipeline.verifiesEachPass = flag.isOn();
    break;
  case OptFlag::Kind::Split:
  case OptFlag::Kind::Irrelevant:
    break;
  }
  return Error::success();
}

Expected<Pipeline> parsePipeline(StringRef text) {
  Pipeline pipeline;
  if (!isOptCommand(text)) {
    Range all{0, static_cast<Offset>(text.size())};
    if (Error error = TextualParser(text, all, pipeline.passes).parse())
      return error;
    return pipeline;
  }

  Expected<std::vector<OptFlag>> flags = readOptCommand(text);
  if (!flags)
    return flags.takeError();
  for (const OptFlag &flag : *flags)
    if (Error error = applyFlag(flag, pipeline))
      return error;
  return pipeline;
}

} // namespace lens
