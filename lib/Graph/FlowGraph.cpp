#include "lib/Graph/FlowGraph.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

std::string FlowGraph::textOf(Range range) const {
  constexpr Offset maxBytes = 2000;
  range.end = std::min(range.end, range.begin + maxBytes);
  return spelling ? spelling(range) : listing.text[range].str();
}

std::string FlowGraph::nameOf(Id value) const {
  Range range = listing.names[value].range;
  range.end += listing.resultSuffix(listing.names[value]).size();
  return textOf(range);
}

Id FlowGraph::addVertex(Vertex vertex) {
  vertices.push_back(vertex);
  return vertices.size() - 1;
}

void FlowGraph::closeBox(Id head) {
  vertices[head].hasBox = true;
  vertices[head].boxEnd = vertices.size();
}

Range headerOf(const Listing &listing, Id op) {
  const OpSyntax &syntax = listing.ops[op];
  if (syntax.firstRegion == noId)
    return syntax.range;
  return {syntax.range.begin, listing.regions[syntax.firstRegion].range.begin};
}

unsigned lineOfOp(const Listing &listing, Id op) {
  return listing.text.lineOf(listing.ops[op].range.begin);
}

SmallVector<Id> operandsOf(const Listing &listing, Id op) {
  return llvm::filter_to_vector(
      listing.namesIn(headerOf(listing, op)), [&](Id id) {
        return listing.names[id].kind == NameKind::Value &&
               listing.names[id].isUse();
      });
}

SmallVector<std::pair<Id, Id>> forwardedOperands(const Listing &listing,
                                                 Id successor) {
  const Name &label = listing.names[successor];
  Lexer lexer(listing.text, {label.range.end, listing.ops[label.op].range.end});
  if (!lexer.next().is('('))
    return {};
  SmallVector<Id> operands;
  for (Token token = lexer.next();
       !token.is(':') && !token.is(')') && !token.is(TokenKind::End);
       token = lexer.next())
    if (token.is(TokenKind::Value))
      operands.push_back(listing.nameAt(token.range.begin));

  auto block = std::ranges::lower_bound(
      listing.blocks, listing.names[label.definition].range.begin, {},
      [](const BlockSyntax &syntax) { return syntax.header.begin; });
  // An entry block without a label may start at the same place.
  while (block != listing.blocks.end() && block->header.empty())
    ++block;
  SmallVector<std::pair<Id, Id>> pairs;
  if (block != listing.blocks.end())
    for (Id argument : listing.namesIn(block->header))
      if (listing.names[argument].kind == NameKind::Value &&
          pairs.size() < operands.size())
        pairs.emplace_back(operands[pairs.size()], argument);
  return pairs;
}

} // namespace lens
