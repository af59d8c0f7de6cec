#include "lib/Syntax/Indexer.h"
#include "lib/Syntax/Brackets.h"
#include "lib/Syntax/TokenStream.h"

namespace lens {
namespace {

class Indexer {
public:
  Indexer(const Text &text, Range range, SyntaxIndex &index, Reuse &reuse)
      : text(text), tokens(text, range), index(index), reuse(reuse),
        chunkEnd(range.end),
        trustsBraces(hasMatchingBraces(text.str(), range)) {}

  std::vector<Id> run(Range range) && {
    Chunk chunk{range, addRegion(range, noId), nextOp(), 0};
    parseBlocks(chunk.region, /*endsAtBrace=*/false);
    chunk.endOp = nextOp();
    index.chunks.push_back(chunk);
    return std::move(possibleBindings);
  }

private:
  void parseBlocks(Id region, bool endsAtBrace) {
    Id block = noId;
    while (!tokens.atEnd()) {
      if (tokens.peek().is('}')) {
        if (endsAtBrace)
          return;
        tokens.take();
      } else if (size_t length = tokens.blockHeaderLength()) {
        block = parseBlockHeader(region, length);
      } else {
        if (block == noId) {
          Offset begin = tokens.peek().range.begin;
          block = addBlock({begin, begin}, region);
        }
        tokens.discardOldTokens();
        if (tokens.startsFunction() && !tokens.isLimited())
          parseFunction(block);
        else
          parseOp(block);
      }
    }
  }

  Id parseBlockHeader(Id region, size_t length) {
    Offset begin = tokens.peek().range.begin;
    for (; length > 0; --length)
      takeToken(index.regions[region].op, region, NameRole::Definition);
    return addBlock({begin, takenEnd()}, region);
  }

  void parseFunction(Id block) {
    Offset begin = tokens.peek().range.begin;
    bool isMember = depth == containerDepth && tokens.peek().startsLine;
    ++functionCount;
    if (isMember && reuse.takeOver(begin, chunkEnd, block, depth))
      return tokens.skipPast(index.reusableFunctions.back().lastToken);

    TokenStream::FunctionExtent extent;
    if (isMember || !trustsBraces)
      extent = tokens.measureFunction();
    // An extra brace further down may have hidden that this function lacks one.
    trustsBraces &= !extent.containsNext;
    if (!extent.bracesMatch && !trustsBraces)
      return parseBrokenFunction(block, extent.length);

    IndexPlace start = index.endPlace();
    size_t countBefore = functionCount;
    parseOp(block);
    // How any other is read depends on whether all the chunk's braces match.
    if (isMember && extent.bracesMatch && functionCount == countBefore)
      index.reusableFunctions.push_back(
          {start,
           index.endPlace(),
           {text.line(text.lineOf(begin)).begin, tokens.readLimit()},
           tokens.peek(-1).range.begin,
           depth});
  }

  /// Takes `length` tokens, even if their braces do not match.
  void parseBrokenFunction(Id block, size_t length) {
    Id op = brokenFunction = nextOp();
    tokens.limitTo(length);
    parseOp(block);
    while (!tokens.atEnd())
      takeToken(op, index.blocks[block].region, NameRole::Use);
    index.ops[op].range.end = takenEnd();
    tokens.liftLimit();
  }

  void parseOp(Id block) {
    Id region = index.blocks[block].region;
    Id op = nextOp();
    Token first = tokens.peek();
    index.ops.push_back({.range = first.range,
                         .name = {first.range.begin, first.range.begin},
                         .parent = index.regions[region].op,
                         .block = block});

    bool hasResults = parseOpName(op, region);
    if (!first.is(TokenKind::Metadata))
      parseOpBody(op, region, first, !hasResults && mayDefineSymbol(op));
    index.ops[op].range.end = takenEnd();
    index.ops[op].nestedEnd = nextOp();
  }

  /// Takes at least one token. Returns whether the op has results.
  bool parseOpName(Id op, Id region) {
    OpSyntax &syntax = index.ops[op];
    if (tokens.startsDeclaration()) {
      syntax.kind = OpKind::Declaration;
      size_t namesBefore = index.names.size();
      takeToken(op, region, NameRole::Use);
      if (index.names.size() > namesBefore)
        index.names.back().role = NameRole::Definition;
      return false;
    }
    size_t results = tokens.resultListLength();
    for (size_t taken = 0; taken < results; ++taken)
      takeToken(op, region, NameRole::Definition);
    if (tokens.peek().is(TokenKind::Word) ||
        tokens.peek().is(TokenKind::String)) {
      syntax.name = text.rangeOf(text[tokens.take().range].trim('"'));
      syntax.kind = results > 0 ? OpKind::Plain : classifyOp(text[syntax.name]);
    } else if (results == 0) {
      takeToken(op, region, NameRole::Use);
    }
    return results > 0;
  }

  void parseOpBody(Id op, Id region, const Token &first, bool awaitsSymbol) {
    bool isGeneric = tokens.peek(-1).is(TokenKind::String);
    bool isFunction = index.ops[op].kind == OpKind::Function;
    bool inBindingList = false;
    Brackets brackets;
    while (!tokens.atEnd()) {
      Token token = tokens.peek();
      if (isInert(token, brackets)) {
        tokens.take();
        brackets.track(token.mark, tokens.peek().mark);
        continue;
      }
      if ((token.is('}') && !brackets.inBraces()) ||
          tokens.startsOpAfter(first, !brackets.empty()) ||
          tokens.blockHeaderLength() > 0)
        return;
      if (token.is('{') &&
          (tokens.surelyOpensRegion() ||
           (brackets.allowRegion() && !(isGeneric && brackets.empty()) &&
            tokens.opensRegion()))) {
        if (!brackets.allowRegion())
          brackets = Brackets();
        parseRegion(op);
        awaitsSymbol = false;
        continue;
      }

      NameRole role = NameRole::Use;
      if (token.is('(') || token.is(')')) {
        inBindingList = token.is('(') && tokens.opensBindingList();
      } else if (token.is(TokenKind::Value) && !isGeneric) {
        if (isFunction || inBindingList || tokens.peek(1).is('='))
          role = NameRole::Binding;
        else if (!brackets.empty() || tokens.peek(1).is(':'))
          possibleBindings.push_back(index.names.size());
      } else if (isGeneric
                     ? brackets.inOwnDictionary() && namesSymbolInDictionary()
                     : awaitsSymbol && brackets.empty() && namesSymbol()) {
        index.ops[op].symbol = index.names.size();
        addName(tokens.take(), NameKind::Symbol, NameRole::Definition, op,
                region);
        awaitsSymbol = false;
        continue;
      }
      brackets.track(token.mark, tokens.peek(1).mark);
      takeToken(op, region, role);
    }
  }

  /// Most tokens are parts of types, and matter only as brackets.
  static bool isInert(Token token, const Brackets &brackets) {
    if (token.is(TokenKind::Punctuation))
      return !token.is('{') && !token.is('}') && !token.is('(') &&
             !token.is(')');
    return token.is(TokenKind::Number) ||
           (token.is(TokenKind::Word) && !token.startsLine &&
            !brackets.empty());
  }

  void parseRegion(Id op) {
    Id region = addRegion(tokens.take().range, op);
    if (index.ops[op].firstRegion == noId)
      index.ops[op].firstRegion = region;
    bool holdsMembers =
        depth == containerDepth && index.ops[op].kind == OpKind::Container;
    containerDepth += holdsMembers;
    if (++depth <= maxRegionDepth)
      parseBlocks(region, /*endsAtBrace=*/op != brokenFunction);
    else
      skipToClosingBrace();
    --depth;
    containerDepth -= holdsMembers;
    if (!tokens.atEnd())
      tokens.take();
    index.regions[region].range.end = takenEnd();
  }

  void skipToClosingBrace() {
    for (int open = 0; !tokens.atEnd(); tokens.take()) {
      open += tokens.peek().is('{') - tokens.peek().is('}');
      if (open < 0)
        return;
    }
  }

  /// Outside of functions, most ops that start with a symbol define it.
  bool mayDefineSymbol(Id op) const {
    const OpSyntax &syntax = index.ops[op];
    if (syntax.kind != OpKind::Plain)
      return syntax.kind != OpKind::Declaration;
    if (syntax.parent != noId) {
      const OpSyntax &parent = index.ops[syntax.parent];
      if (parent.kind == OpKind::Function ||
          (parent.kind == OpKind::Plain && parent.symbol == noId))
        return false;
    }
    return llvm::none_of(
        ArrayRef<StringRef>(
            {"call", "include", "launch", "EntryPoint", "ExecutionMode"}),
        [&](StringRef verb) { return text[syntax.name].contains(verb); });
  }

  bool namesSymbol() const {
    return tokens.peek().is(TokenKind::Symbol) &&
           !StringRef("=,:").contains(tokens.peek(-1).mark) &&
           !(tokens.peek(1).is(':') && tokens.peek(2).is(':'));
  }

  bool namesSymbolInDictionary() const {
    return tokens.peek().is(TokenKind::String) && tokens.peek(-1).is('=') &&
           tokens.spelling(-2).trim('"') == "sym_name";
  }

  /// Takes a token, and records it if it is a name. `role` applies to values
  /// and labels.
  void takeToken(Id op, Id region, NameRole role) {
    Token token = tokens.take();
    if (token.is(TokenKind::Value))
      addName(token, NameKind::Value, role, op, region);
    else if (token.is(TokenKind::Block))
      addName(token, NameKind::Block, role, op, region);
    else if (token.is(TokenKind::Symbol))
      addName(token, NameKind::Symbol, NameRole::Use, op, region);
    else if (isAlias(token))
      addName(token, NameKind::Alias, NameRole::Use, op, region);
  }

  bool isAlias(const Token &token) const {
    if (!token.is(TokenKind::Attribute) && !token.is(TokenKind::Type))
      return false;
    // In `%x#1`, the second token picks a result.
    Token previous = tokens.peek(-2);
    if (previous.is(TokenKind::Value) &&
        previous.range.end == token.range.begin)
      return false;
    return !text[token.range].contains('.');
  }

  void addName(const Token &token, NameKind kind, NameRole role, Id op,
               Id region) {
    if (kind == NameKind::Symbol && text[token.range].contains('\\'))
      index.unescapedSymbols[index.names.size()] =
          unescapeString(text[token.range].ltrim('@'));
    index.names.push_back({token.range, op, region, noId, kind, role});
  }
  Id addRegion(Range range, Id op) {
    index.regions.push_back({range, op});
    return index.regions.size() - 1;
  }
  Id addBlock(Range header, Id region) {
    index.blocks.push_back({header, region});
    return index.blocks.size() - 1;
  }
  Id nextOp() const { return index.ops.size(); }
  Offset takenEnd() const { return tokens.peek(-1).range.end; }

  const Text &text;
  TokenStream tokens;
  SyntaxIndex &index;
  Reuse &reuse;
  Offset chunkEnd;
  /// If not, indentation says where a function ends.
  bool trustsBraces;
  std::vector<Id> possibleBindings;
  Id brokenFunction = noId;
  size_t functionCount = 0;
  unsigned depth = 0;
  /// How many of the outermost open regions are those of containers.
  unsigned containerDepth = 0;
};

} // namespace

std::vector<Id> indexChunk(const Text &text, Range range, SyntaxIndex &index,
                           Reuse &reuse) {
  return Indexer(text, range, index, reuse).run(range);
}

} // namespace lens
