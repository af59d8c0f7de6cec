#include "lib/Navigation/Rename.h"
#include "lib/Navigation/References.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

static std::string quote(StringRef name) {
  return "'" + abbreviate(name, 80) + "'";
}

static unsigned lineNumberOf(const Listing &listing, Id name) {
  return listing.text.lineOf(listing.names[name].range.begin) + 1;
}

/// "'%x' on line 3".
static std::string describe(const Listing &listing, Id name) {
  return formatv("{0} on line {1}",
                 quote(listing.text[listing.names[name].range]),
                 lineNumberOf(listing, name));
}

static llvm::iota_range<Id> namesInChunkOf(const Listing &listing, Id name) {
  Id chunk = listing.chunkAt(listing.names[name].range.begin);
  return listing.namesIn(listing.chunks[chunk].range);
}

/// Whether `name` is the dialect of `#gpu<...>`, which only looks like an
/// alias.
static bool namesDialect(const Listing &listing, Id name) {
  return listing.names[name].kind == NameKind::Alias &&
         listing.text.str()
             .substr(listing.names[name].range.end)
             .starts_with("<");
}

/// For ops other than functions, it is a guess that they define their symbol.
static bool surelyDefines(const Listing &listing, Id name) {
  const Name &occurrence = listing.names[name];
  return !occurrence.isUse() &&
         (occurrence.kind != NameKind::Symbol ||
          listing.ops[occurrence.op].kind == OpKind::Function);
}

Expected<Id> findRenamable(const Listing &listing, Offset cursor) {
  Id name = nameAtCursor(listing, cursor);
  if (name == noId || namesDialect(listing, name))
    return createStringError(
        "there is no value, block, symbol or alias at the cursor");
  Id definition = listing.names[name].definition;
  if (definition == noId)
    return createStringError("cannot find the definition of " +
                             describe(listing, name));

  for (Id id : namesInChunkOf(listing, name)) {
    const Name &other = listing.names[id];
    if (other.definition == definition && id != definition &&
        surelyDefines(listing, id))
      return createStringError(describe(listing, id) +
                               " is a second definition of that name");
    // A dialect may have its own rules for finding a symbol.
    if (other.definition == noId && other.kind == NameKind::Symbol &&
        listing.names[name].kind == NameKind::Symbol &&
        listing.symbolSpelling(id) == listing.symbolSpelling(name))
      return createStringError("cannot tell whether " + describe(listing, id) +
                               " refers to this symbol");
  }
  return name;
}

/// Whether all of `spelling` is one token, and more than a sigil.
static bool isOneToken(const std::string &spelling) {
  Text text(spelling);
  return text.size() > 1 &&
         Lexer(text, {0, text.size()}).next().range.size() == text.size();
}

/// The new name of a value, block or alias, with its sigil.
static Expected<std::string> readIdentifier(StringRef given, char sigil) {
  std::string spelling =
      given.starts_with(sigil) ? given.str() : sigil + given.str();
  if (!isOneToken(spelling))
    return createStringError(
        quote(given) + " is not a valid name: use a number, or letters, digits "
                       "and any of _ $ . - with no digit first");
  if (StringRef("#!").contains(sigil) && given.contains('.'))
    return createStringError(
        "an alias cannot have a '.' in its name, which marks a dialect");
  return spelling;
}

/// What the new name of a symbol stands for.
static Expected<std::string> readSymbol(StringRef given) {
  StringRef name = given;
  name.consume_front("@");
  bool isQuoted = name.starts_with('"');
  if (isQuoted ? !name.ends_with('"') || !isOneToken(name.str())
               : name.find_first_of("%^#!@") == 0)
    return createStringError(quote(given) + " is not a valid name of a symbol");
  std::string symbol = isQuoted ? unescapeString(name) : name.str();
  if (symbol.empty())
    return createStringError("the new name is empty");
  return symbol;
}

static std::string stringLiteral(StringRef contents) {
  std::string literal = "\"";
  for (char c : contents) {
    if (c == '"' || c == '\\' || (llvm::isASCII(c) && !llvm::isPrint(c)))
      literal += "\\" + llvm::toHex(StringRef(&c, 1));
    else
      literal += c;
  }
  return literal + '"';
}

static std::string symbolReference(const std::string &symbol) {
  bool isBare = (llvm::isAlpha(symbol.front()) || symbol.front() == '_') &&
                isOneToken("@" + symbol);
  return "@" + (isBare ? symbol : stringLiteral(symbol));
}

/// The range in which `occurrence` reserves a value's name in MLIR's parser.
/// Results are defined only after their op's regions, which may reuse their
/// names.
static Range reservation(const Listing &listing, Id occurrence) {
  const Name &name = listing.names[occurrence];
  const Name &definition = listing.names[name.definition];
  Offset end = definition.role == NameRole::Binding
                   ? listing.ops[definition.op].range.end
                   : listing.regions[definition.region].range.end;
  return {listing.isResult(name) ? listing.ops[name.op].range.end
                                 : name.range.begin,
          end};
}

/// The definition of `spelling` that would clash with `occurrences`.
static Id findClash(const Listing &listing, ArrayRef<Id> occurrences,
                    StringRef spelling) {
  Id definition = listing.names[occurrences.front()].definition;
  const Name &defined = listing.names[definition];
  if (defined.kind == NameKind::Symbol)
    return listing.symbols.lookup_or({defined.region, spelling}, noId);

  Range ours = reservation(listing, definition);
  for (Id occurrence : occurrences)
    ours.begin = std::min(ours.begin, reservation(listing, occurrence).begin);
  for (Id id : namesInChunkOf(listing, definition)) {
    const Name &other = listing.names[id];
    if (other.definition == noId || listing.text[other.range] != spelling)
      continue;
    if (other.role == NameRole::Definition && other.role == defined.role &&
        other.region == defined.region)
      return id;
    if (Range theirs = reservation(listing, id);
        defined.kind == NameKind::Value && theirs.begin < ours.end &&
        ours.begin < theirs.end)
      return other.definition;
  }
  return noId;
}

/// Indexes the edited text, where each name must mean what it did before.
static Error checkMeaning(const Listing &before, ArrayRef<Id> occurrences,
                          const std::vector<TextEdit> &edits) {
  Listing after(applyEdits(before.text.str(), edits));
  for (auto [id, edit] : llvm::zip_equal(occurrences, edits))
    if (id >= after.names.size() ||
        after.text[after.names[id].range] != edit.replacement)
      return createStringError("the new name would run into the text after " +
                               describe(before, id));
  for (auto [id, old, now] :
       llvm::zip(llvm::seq<Id>(before.names.size()), before.names, after.names))
    if (old.definition != now.definition && !namesDialect(before, id))
      return createStringError("the new name would change what " +
                               describe(before, id) + " refers to");
  return Error::success();
}

Expected<std::vector<TextEdit>> renameEverywhere(const Listing &listing,
                                                 Id name, StringRef newName) {
  bool isSymbol = listing.names[name].kind == NameKind::Symbol;
  StringRef old = isSymbol ? listing.symbolSpelling(name)
                           : listing.text[listing.names[name].range];
  Expected<std::string> spelling =
      isSymbol ? readSymbol(newName.trim())
               : readIdentifier(newName.trim(), old.front());
  if (!spelling)
    return spelling.takeError();
  std::vector<TextEdit> edits;
  if (*spelling == old)
    return edits;

  std::vector<Id> occurrences =
      listing.occurrencesOf(listing.names[name].definition);
  std::erase_if(occurrences, [&](Id id) { return namesDialect(listing, id); });
  std::string written = isSymbol ? symbolReference(*spelling) : *spelling;
  if (Id clash = findClash(listing, occurrences, *spelling); clash != noId)
    return createStringError(quote(written) + " is already defined on line " +
                             Twine(lineNumberOf(listing, clash)));

  for (Id occurrence : occurrences) {
    Range range = listing.names[occurrence].range;
    bool isSymName = listing.text[range].starts_with('"');
    edits.push_back({range, isSymName ? stringLiteral(*spelling) : written});
  }
  if (Error error = checkMeaning(listing, occurrences, edits))
    return error;
  return edits;
}

} // namespace lens
