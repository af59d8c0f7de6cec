#include "lib/Assist/Complete.h"
#include "lib/Assist/OpTopics.h"
#include "lib/Assist/Scope.h"
#include "lib/Assist/TypedWord.h"
#include "lib/Catalog/Documentation.h"
#include "lib/Support/Strings.h"
#include "llvm/ADT/SetVector.h"

namespace lens {

constexpr size_t maxDetailBytes = 200;

constexpr auto builtinTypes = std::to_array<StringRef>(
    {"bf16", "complex", "f16", "f32", "f64", "f80", "f128", "f8E4M3FN",
     "f8E5M2", "i<N>", "index", "memref", "none", "si<N>", "tensor", "tf32",
     "tuple", "ui<N>", "vector"});
constexpr auto builtinAttributes = std::to_array<StringRef>(
    {"affine_map", "affine_set", "array", "dense", "dense_resource", "distinct",
     "false", "loc", "sparse", "strided", "true", "unit"});

/// Whether `name` has the letters of `typed` in order, as editors match them.
static bool matchesLoosely(StringRef name, StringRef typed) {
  for (char c : name)
    if (!typed.empty() && llvm::toLower(c) == llvm::toLower(typed.front()))
      typed = typed.drop_front();
  return typed.empty();
}

namespace {

class Completer {
public:
  Completer(const Listing &listing, const Units &units, TypedWord atCursor,
            AskParser askParser)
      : listing(listing), text(listing.text), units(units), atCursor(atCursor),
        start(atCursor.word.begin), askParser(askParser) {}

  Completions run() && {
    result.typed = atCursor.word;
    switch (atCursor.kind) {
    case TokenKind::Value:
      completeValue();
      break;
    case TokenKind::Block:
      addLabels();
      break;
    case TokenKind::Symbol:
      addSymbols();
      break;
    case TokenKind::Attribute:
    case TokenKind::Type:
      completeAfterSigil();
      break;
    default:
      completeWord();
    }
    return std::move(result);
  }

private:
  void completeValue() {
    std::optional<NextTokens> parsed = parseUpTo(start + 1);
    if (parsed)
      addValues(parsed->values);
    else if (!mayBeDefinition())
      addValues(guessValues());
  }

  bool mayBeDefinition() const {
    return atCursor.previous.is(TokenKind::End) && !continuesLineAbove();
  }

  bool continuesLineAbove() const {
    Offset lineStart = text.line(text.lineOf(start)).begin;
    return StringRef(",=<([").contains(
        text.str()[lastMarkBefore(listing, lineStart)]);
  }

  /// `#alias`, `#dialect` or `#dialect.name`, and the same for `!`.
  void completeAfterSigil() {
    if (mayBeDefinition() &&
        listing.regions[regionAt(listing, start)].op == noId)
      return;
    char sigil = typed().front();
    ++result.typed.begin;
    if (!typed().contains('.')) {
      addDialects("");
      return addAliases(sigil, /*withSigil=*/false);
    }
    StringRef prefix = takeDialectPrefix();
    const auto &topics = sigil == '!' ? catalog().types : catalog().attributes;
    llvm::SetVector<StringRef> names;
    std::optional<NextTokens> parsed = parseUpTo(result.typed.begin);
    if (parsed)
      names.insert_range(parsed->keywords);
    for (const Topic &topic : topicsWithPrefix(topics, prefix))
      names.insert(topic.name.drop_front(prefix.size()));
    for (StringRef name : names) {
      const Topic *topic = findTopic(topics, (prefix + name).str());
      add(CompletionKind::Keyword, name, "",
          topic ? documentationOf(*topic) : "");
    }
  }

  /// A bare word, or the name of an op in generic form.
  void completeWord() {
    bool isString = atCursor.kind == TokenKind::String;
    result.typed.begin += isString;
    if (typed().contains('.'))
      return completeOpOfDialect();
    // Only an op can follow its results, which saves parsing a huge function.
    bool followsResults = atCursor.startsStatement &&
                          atCursor.previous.is('=') && !continuesLineAbove();
    std::optional<NextTokens> parsed =
        followsResults ? std::nullopt : parseUpTo(start);
    NextTokens expected = parsed ? std::move(*parsed) : guess();
    if (expected.op)
      addDialects("");
    // The cases of an enumeration may be written in quotes.
    if (!isString || atCursor.previous.is('='))
      for (const std::string &keyword : expected.optionalKeywords)
        add(CompletionKind::Keyword, keyword, "optional");
    if (isString)
      return;
    if (!expected.dialectOfOps.empty())
      addOps(expected.dialectOfOps + ".");
    for (const std::string &keyword : expected.keywords)
      add(CompletionKind::Keyword, keyword);
    if (expected.type)
      addLiterals(builtinTypes, '!');
    if (expected.attribute)
      addLiterals(builtinAttributes, '#');
    if (expected.block)
      addLabels();
    addValues(expected.values);
  }

  void completeOpOfDialect() {
    StringRef prefix = takeDialectPrefix();
    auto parserAgrees = [&] {
      std::optional<NextTokens> parsed = parseUpTo(result.typed.begin);
      return parsed && parsed->dialectOfOps + "." == prefix;
    };
    if (atCursor.startsStatement || parserAgrees())
      addOps(prefix);
  }

  /// The parser never sees the half-typed word, nor what follows it.
  std::optional<NextTokens> parseUpTo(Offset end) const {
    Slice slice = units.slice(units.at(lastMarkBefore(listing, end)),
                              Units::Symbols::Omitted);
    slice.text.resize(slice.fromSource(end));
    // A slice lacks the blanks around a unit.
    if (Offset cut = slice.toSource(slice.text.size()); cut < end)
      slice.text += text.lineOf(cut) == text.lineOf(end) ? ' ' : '\n';
    return askParser(slice.text);
  }

  NextTokens guess() const {
    NextTokens guessed;
    const Token &previous = atCursor.previous;
    if (atCursor.startsStatement) {
      guessed.op = true;
      guessed.dialectOfOps =
          defaultDialectIn(listing, regionAt(listing, start));
    } else if (previous.is(':') || previous.is(TokenKind::Arrow) ||
               (start > 0 && text.str()[start - 1] == 'x')) {
      guessed.type = true;
    } else if (previous.is('=')) {
      guessed.attribute = true;
    } else if (previous.is(TokenKind::Word) ||
               StringRef(",([").contains(previous.mark)) {
      guessed.values = guessValues();
    }
    return guessed;
  }

  NextTokens::Values guessValues() const {
    NextTokens::Values values;
    for (Id id : valuesInScope(listing, start)) {
      const Name &name = listing.names[id];
      values.emplace_back(spellingOf(id), listing.isResult(name)
                                              ? listing.opName(name.op)
                                              : "argument");
    }
    return values;
  }

  void addValues(const NextTokens::Values &values) {
    if (values.empty())
      return;
    // The parser lists them in no order, and with those not defined yet.
    DenseMap<StringRef, Offset> places;
    for (Id id : valuesInScope(listing, start))
      places[spellingOf(id)] = listing.names[id].range.begin;
    std::vector<Candidate> candidates;
    for (const auto &[name, detail] : values)
      candidates.push_back({places.lookup_or(name, start), name, detail});
    addNearest(CompletionKind::Value, std::move(candidates));
  }

  void addLabels() {
    addNames(CompletionKind::Block, labelsInScope(listing, start),
             [](Id) { return ""; });
  }

  void addSymbols() {
    addNames(CompletionKind::Symbol, symbolsInScope(listing, start),
             [&](Id name) { return listing.opName(listing.names[name].op); });
  }

  void addAliases(char sigil, bool withSigil) {
    size_t first = result.items.size();
    addNames(CompletionKind::Alias, aliasesInScope(listing, start, sigil),
             [&](Id name) {
               Range all = listing.ops[listing.names[name].op].range;
               return text[all].split('=').second.ltrim();
             });
    for (Completion &item : llvm::drop_begin(result.items, first)) {
      item.label.erase(0, withSigil ? 0 : 1);
      item.detail.insert(0, "alias: ");
    }
  }

  void addLiterals(ArrayRef<StringRef> builtins, char sigil) {
    for (StringRef builtin : builtins)
      add(CompletionKind::Literal, builtin);
    addDialects({&sigil, 1});
    addAliases(sigil, /*withSigil=*/true);
  }

  void addDialects(StringRef sigil) {
    for (const Topic &dialect : catalog().dialects)
      add(CompletionKind::Dialect, sigil + dialect.name, "dialect",
          dialect.summary.str());
  }

  /// `prefix` is a dialect and a dot.
  void addOps(StringRef prefix) {
    ArrayRef<OpTopic> known = topicsWithPrefix(catalog().ops, prefix);
    for (const OpTopic &op : known)
      add(CompletionKind::Op, op.name.drop_front(prefix.size()), "operation",
          documentationOf(op));
    if (!known.empty())
      return;
    // Of a foreign dialect, all that is known is what the file uses.
    llvm::SetVector<StringRef> used;
    for (const OpSyntax &op : listing.ops)
      if (StringRef name = text[op.name];
          name.consume_front(prefix) && !op.name.touches(atCursor.word.end))
        used.insert(name);
    for (StringRef name : used)
      add(CompletionKind::Op, name, "operation");
  }

  struct Candidate {
    Offset place;
    StringRef name;
    StringRef detail;
  };

  void addNames(CompletionKind kind, ArrayRef<Id> names,
                function_ref<StringRef(Id)> detailOf) {
    std::vector<Candidate> candidates;
    for (Id id : names)
      candidates.push_back(
          {listing.names[id].range.begin, spellingOf(id), detailOf(id)});
    addNearest(kind, std::move(candidates));
  }

  void addNearest(CompletionKind kind, std::vector<Candidate> candidates) {
    if (candidates.size() > maxNamesOffered) {
      result.isPartial = true;
      StringRef word = text[atCursor.word];
      std::erase_if(candidates, [&](const Candidate &candidate) {
        return !matchesLoosely(candidate.name, word);
      });
      std::ranges::sort(candidates, {}, [&](const Candidate &candidate) {
        return std::pair(!candidate.name.starts_with(word),
                         llvm::AbsoluteDifference(candidate.place, start));
      });
      candidates.resize(std::min(candidates.size(), maxNamesOffered));
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::place);
    for (const Candidate &candidate : candidates)
      add(kind, candidate.name, abbreviate(candidate.detail, maxDetailBytes));
  }

  void add(CompletionKind kind, const Twine &label, std::string detail = "",
           std::string documentation = "") {
    result.items.push_back(
        {kind, label.str(), std::move(detail), std::move(documentation)});
  }

  /// Leaves the dialect and its dot out of what the items replace.
  StringRef takeDialectPrefix() {
    StringRef prefix = typed().take_front(typed().find('.') + 1);
    result.typed.begin += prefix.size();
    return prefix;
  }

  StringRef typed() const { return text[result.typed]; }
  StringRef spellingOf(Id name) const {
    return text[listing.names[name].range];
  }

  const Listing &listing;
  const Text &text;
  const Units &units;
  const TypedWord atCursor;
  const Offset start;
  AskParser askParser;
  Completions result;
};

} // namespace

static bool isInMetadata(const Listing &listing, Offset cursor) {
  Id op = listing.opAt(cursor);
  return op != noId && listing.text[listing.ops[op].range].starts_with("{-#");
}

Completions completeAt(const Listing &listing, const Units &units,
                       Offset cursor, AskParser askParser) {
  std::optional<TypedWord> atCursor = typedWordAt(listing.text, cursor);
  if (!atCursor || isInMetadata(listing, cursor))
    return {{cursor, cursor}};
  return Completer(listing, units, *atCursor, askParser).run();
}

} // namespace lens
