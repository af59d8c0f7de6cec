#include "lib/Diff/PrintedOps.h"
#include "lib/Diff/InferredLinks.h"
#include "llvm/Support/xxhash.h"

namespace lens {

PrintedOps::PrintedOps(const KeyedListing &listing)
    : listing(listing), links(listPrintedOps(listing)),
      indexOfLine(listing.lineCount(), noId), users(links.size()),
      firstOperand{0} {
  for (OpIndex op : indices())
    indexOfLine[links[op].line] = op;
  std::vector<OpIndex> firstBranches(listing.lineCount(), noId);
  for (OpIndex op : indices()) {
    addOperands(op, firstBranches);
    firstOperand.push_back(operands.size());
  }
}

/// `firstBranches` are by the line of a label.
void PrintedOps::addOperands(OpIndex op, std::vector<OpIndex> &firstBranches) {
  auto use = [&, counts = !isCast(op)](OpIndex producer) {
    if (producer != noId && producer != op && counts)
      users[producer] = {std::min(users[producer].first, op), op,
                         users[producer].count + 1};
  };
  unsigned line = links[op].line;
  for (Id id :
       llvm::seq(listing.firstName[line], listing.firstName[line + 1])) {
    const Name &name = listing.names[id];
    if (name.kind == NameKind::Alias || !name.isUse())
      continue;
    Operand operand{name.definition};
    if (name.definition != noId &&
        listing.names[name.definition].role == NameRole::Definition) {
      unsigned from = listing.lineOfName[name.definition];
      if (name.kind == NameKind::Block && firstBranches[from] == noId)
        firstBranches[from] = op;
      bool isLabel = indexOfLine[from] == noId;
      operand.producer = isLabel ? firstBranches[from] : indexOfLine[from];
      operand.isResult = !isLabel && name.kind == NameKind::Value;
    }
    use(operand.producer);
    if (operand.producer < op && isCast(operand.producer) &&
        operandsOf(operand.producer).size() == 1) {
      operand = operandsOf(operand.producer).front();
      use(operand.producer);
    }
    operands.push_back(operand);
  }
}

bool PrintedOps::usesValues(OpIndex op) const {
  return llvm::any_of(operandsOf(op), [&](const Operand &operand) {
    return operand.definition != noId &&
           listing.names[operand.definition].kind == NameKind::Value;
  });
}

std::optional<Key> PrintedOps::locationOf(OpIndex op) const {
  const Text &text = listing.text;
  Offset end = listing.ops[syntaxOf(op)].range.end;
  StringRef line = text[{text.line(text.lineOf(end - 1)).begin, end}];
  StringRef location = line.rsplit(" loc(").second;
  if (!location.consume_back(")"))
    return std::nullopt;
  if (Id name = listing.nameAt(text.rangeOf(location).begin);
      name != noId && listing.names[name].definition != noId) {
    unsigned definition = listing.lineOfName[listing.names[name].definition];
    if (text[text.line(definition)].ends_with("loc(unknown)"))
      return std::nullopt;
    return listing.keyOfAlias(name);
  }
  if (location == "unknown")
    return std::nullopt;
  return llvm::xxh3_64bits(location);
}

std::optional<StringRef> PrintedOps::constantOf(OpIndex op) const {
  const OpSyntax &syntax = listing.ops[syntaxOf(op)];
  StringRef rest = listing.text[{syntax.name.end, syntax.range.end}];
  if (syntax.firstRegion != noId || rest.contains('%'))
    return std::nullopt;
  return rest.split(" loc(").first.split(" : ").first;
}

SmallVector<StringRef, 8> literalsOn(const KeyedListing &listing,
                                     unsigned line) {
  // The data of a constant may take megabytes.
  constexpr size_t maxColumns = 400;
  StringRef rest = listing.text[listing.text.line(line)].ltrim();
  rest = rest.take_front(maxColumns).split(" loc(").first;
  auto isInWord = [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '.' || c == '-' || c == '%' ||
           c == '#' || c == '^' || c == '@';
  };
  SmallVector<StringRef, 8> literals;
  while (!(rest = rest.drop_until(isInWord)).empty()) {
    StringRef word = rest.take_while(isInWord);
    rest = rest.drop_front(word.size());
    if (word[0] == '@' ||
        llvm::isDigit(word[word[0] == '-' && word.size() > 1]))
      literals.push_back(word);
  }
  return literals;
}

} // namespace lens
