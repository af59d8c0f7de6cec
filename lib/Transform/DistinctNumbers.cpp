#include "lib/Transform/DistinctNumbers.h"
#include "lib/Syntax/Lexer.h"
#include "mlir/AsmParser/AsmParserState.h"

using namespace mlir;

namespace lens {

constexpr StringLiteral probePrefix = "mlir_lens_distinct_";

namespace {

struct Occurrence {
  uint64_t number = 0;
  Range digits;
  /// From `distinct` to the end of its angle brackets.
  Range whole;
};

} // namespace

/// One that is nested in another comes before it.
static std::vector<Occurrence> findOccurrences(const Text &text) {
  std::vector<Occurrence> found;
  if (!text.str().contains("distinct"))
    return found;
  std::vector<Token> tokens = tokenize(text, {0, text.size()});
  SmallVector<std::pair<Occurrence, int>> open;
  int depth = 0;
  for (auto [index, token] : llvm::enumerate(tokens)) {
    if (uint64_t number = 0;
        text[token.range] == "distinct" && index + 2 < tokens.size() &&
        tokens[index + 1].is('[') &&
        llvm::to_integer(text[tokens[index + 2].range], number, 10))
      open.push_back({{number, tokens[index + 2].range, token.range}, depth});
    depth += token.is('<') - token.is('>');
    if (token.is('>') && !open.empty() && depth == open.back().second) {
      found.push_back(open.pop_back_val().first);
      found.back().whole.end = token.range.end;
    }
  }
  return found;
}

std::string DistinctNumbers::probesFor(const Text &text) {
  std::string probes;
  DenseSet<uint64_t> probed;
  for (const Occurrence &occurrence : findOccurrences(text))
    if (probed.insert(occurrence.number).second)
      probes += formatv("\n#{0}{1} = {2}", probePrefix, occurrence.number,
                        text[occurrence.whole]);
  return probes;
}

bool DistinctNumbers::isProbe(StringRef alias) {
  return alias.starts_with(probePrefix);
}

DistinctNumbers::DistinctNumbers(const Text &written,
                                 const AsmParserState &probed) {
  for (const Occurrence &occurrence : findOccurrences(written))
    firstFree = std::max(firstFree, occurrence.number + 1);
  for (const auto &alias : probed.getAttributeAliasDefs())
    if (uint64_t number = 0;
        isProbe(alias.name) &&
        llvm::to_integer(alias.name.drop_front(probePrefix.size()), number))
      known.emplace_back(alias.value, number);
}

std::string
DistinctNumbers::print(AsmState &state,
                       function_ref<void(raw_ostream &)> print) const {
  // The printer now has the numbers from 0 for these, since inner ones are
  // first.
  for (Attribute attribute : llvm::make_first_range(known))
    attribute.print(llvm::nulls(), state);
  std::string printed;
  llvm::raw_string_ostream os(printed);
  print(os);
  if (firstFree == 0)
    return printed;

  Text text(std::move(printed));
  std::vector<TextEdit> edits;
  for (auto [number, digits, whole] : findOccurrences(text))
    edits.push_back(
        {digits, std::to_string(number < known.size()
                                    ? known[number].second
                                    : firstFree + number - known.size())});
  return applyEdits(text.str(), std::move(edits));
}

} // namespace lens
