#include "lib/Edit/Merge.h"
#include "lib/Edit/ImplicitModule.h"
#include "lib/Edit/Naming.h"
#include "lib/Edit/Trivia.h"

namespace lens {
namespace {

/// Moves lines from one indentation to another.
struct Shift {
  std::string from;
  std::string to;

  std::string operator()(StringRef line) const {
    return line.consume_front(from) ? to + line.str() : line.str();
  }
};

/// How the items of one body of the result are indented.
struct Margin {
  /// The written item whose body this continues, and how far that has moved.
  Id source = noId;
  Shift shift;
  /// For what comes from elsewhere.
  std::string ops;
  std::string labels;
};

/// Writes the result item by item, from the user's text where it can.
class Writer {
public:
  Writer(const Correspondence &texts, const Aliases &aliases)
      : texts(texts), written(texts.written), after(texts.after),
        text(written.listing.text), aliases(aliases), names(chooseNames(texts)),
        trivia(placeTrivia(texts, names)), lineEnding(text.lineEnding()),
        indentationStep(findIndentationStep()) {}

  std::string run() && {
    out = text[{0, text.start()}];
    writeBody(OpTree::root, 0, "");
    if (text[text.line(text.lineCount() - 1)].trim().empty())
      startLine("");
    return std::move(out);
  }

private:
  void writeBody(Id parent, unsigned index, const std::string &indentation) {
    Margin margin = marginOf(parent, index, indentation);
    const Body *source =
        margin.source == noId ? nullptr : &written[margin.source].bodies[index];
    if (parent != OpTree::root)
      resumeAt(source ? source->range.begin : noId);
    writeTrivia(trivia.opening.lookup({parent, index}), margin);
    for (Id id : after[parent].bodies[index].items)
      if (!texts.links[id].isImplicit)
        writeItem(id, margin);
    writeTrivia(trivia.closing.lookup({parent, index}), margin);

    if (parent == OpTree::root || (source && continueLine(source->range.end)))
      return;
    startLine(source && startsLine(source->range.end)
                  ? margin.shift(text.indentationAt(source->range.end))
                  : indentation);
  }

  void writeItem(Id id, const Margin &margin) {
    const WrittenLink &link = texts.links[id];
    const Item *source = link.source == noId ? nullptr : &written[link.source];
    writeTrivia(trivia.above.lookup(id), margin);
    const std::string &usual = after[id].isLabel() ? margin.labels : margin.ops;
    if (!source || source->parent != margin.source)
      startLine(usual);
    else if (!continueLine(source->range.begin))
      startLine(startsLine(source->range.begin)
                    ? margin.shift(text.indentationAt(source->range.begin))
                    : usual);

    if (link.similarity == Similarity::Identical)
      out += text[source->range];
    else if (link.keepsText())
      writePieces(id, written, *source, editsOfWritten(id));
    else
      writePieces(id, after, after[id], editsOfPrinted(id));
    resumeAt(source ? source->range.end : noId);
    for (const Trivia &comment : trivia.trailing.lookup(id)) {
      resumeAt(comment.range.begin);
      writeTrivia(comment, margin);
    }
  }

  /// Writes `item` of `tree` with `edits`, around the bodies of `id`.
  void writePieces(Id id, const OpTree &tree, const Item &item,
                   std::vector<TextEdit> edits) {
    const Text &from = tree.listing.text;
    Shift shift{from.indentationAt(item.range.begin).str(), lineIndentation};
    std::ranges::sort(edits, {}, &TextEdit::range);
    ArrayRef<TextEdit> rest = edits;
    for (unsigned index = 0;; ++index) {
      Range piece = item.piece(index);
      for (; !rest.empty() && rest[0].range.begin < piece.end;
           rest = rest.drop_front()) {
        if (rest[0].range.begin < piece.begin)
          continue;
        writeLines(from[{piece.begin, rest[0].range.begin}], shift);
        out += rest[0].replacement;
        piece.begin = rest[0].range.end;
      }
      writeLines(from[piece], shift);
      if (index == item.bodies.size())
        return;
      writeBody(id, index, shift.to);
    }
  }

  std::vector<TextEdit> editsOfWritten(Id id) const {
    Id sourceId = texts.links[id].source;
    const Item &item = after[id], &source = written[sourceId];
    std::vector<TextEdit> edits;
    if (item.resultCount == source.resultCount)
      for (const Mention &group : source.results)
        edits.push_back(
            {group.range,
             names[item.result(group.definition - source.result(0))].name});
    for (auto [own, old] : llvm::zip(item.arguments, source.arguments))
      edits.push_back({old.range, names[own.definition].name});
    for (auto [use, current] : llvm::zip(source.uses, texts.currentUses(id))) {
      if (current == noId)
        continue;
      const Definition &old = written.definitions[use.definition];
      if (names[current].name != old.name || names[current].index != old.index)
        edits.push_back({use.range, names[current].asUse()});
    }
    // A `call` that moves into a loop has to be a `func.call`.
    const WrittenLink &parent = texts.links[item.parent];
    bool hasSameParent = parent.keepsText() && parent.source == source.parent;
    if (!hasSameParent && !written.nameOf(sourceId).contains('.') &&
        after.nameOf(id).contains('.'))
      edits.push_back(
          {text.rangeOf(written.nameOf(sourceId)), after.nameOf(id).str()});
    return edits;
  }

  std::vector<TextEdit> editsOfPrinted(Id id) const {
    const Item &item = after[id];
    const Text &printed = after.listing.text;
    std::vector<TextEdit> edits;
    if (!item.results.empty())
      edits.push_back(editOfResults(item));
    for (const Mention &mention :
         llvm::concat<const Mention>(item.arguments, item.uses))
      if (mention.definition != noId)
        edits.push_back({mention.range, names[mention.definition].asUse()});
    // The generic form gives its regions no default dialect.
    if (const WrittenLink &parent = texts.links[item.parent];
        !item.isLabel() && parent.keepsText() &&
        written.isGeneric(parent.source))
      edits.push_back(
          {printed.rangeOf(after.nameOf(id)), after.fullNameOf(id)});
    if (!texts.links[id].isReprinted)
      for (unsigned piece = 0; piece <= item.bodies.size(); ++piece)
        llvm::append_range(edits, aliases.abbreviate(printed, item.piece(piece),
                                                     declaredUpTo));
    return edits;
  }

  TextEdit editOfResults(const Item &item) const {
    SmallVector<std::string> groups;
    for (const ChosenName &result :
         ArrayRef(names).slice(item.result(0), item.resultCount))
      if (result.groupSize == 1)
        groups.push_back(result.name);
      else if (result.index == 0)
        groups.push_back(formatv("{0}:{1}", result.name, result.groupSize));
    const Text &printed = after.listing.text;
    Range range = item.isLabel()
                      ? item.results[0].range
                      : printed.rangeOf(printed[item.range].split(" = ").first);
    return {range, llvm::join(groups, ", ")};
  }

  void writeTrivia(ArrayRef<Trivia> list, const Margin &margin) {
    for (const auto &[range, parent] : list) {
      if (range.empty())
        startLine("");
      else if (!continueLine(range.begin))
        startLine(parent == margin.source && startsLine(range.begin)
                      ? margin.shift(text.indentationAt(range.begin))
                      : margin.ops);
      out += text[range];
      resumeAt(range.empty() || text[range].starts_with("//") ? noId
                                                              : range.end);
      if (parent == OpTree::root)
        declaredUpTo = std::max(declaredUpTo, range.end);
    }
  }

  Margin marginOf(Id parent, unsigned index,
                  const std::string &indentation) const {
    Margin margin{noId, {}, indentation, indentation};
    if (parent != OpTree::root)
      margin.ops += indentationStep;
    Id source = texts.links[parent].source;
    if (source == noId || index >= written[source].bodies.size())
      return margin;
    margin.source = source;
    if (parent != OpTree::root)
      margin.shift = {text.indentationAt(written[source].range.begin).str(),
                      indentation};
    for (Id id : llvm::reverse(written[source].bodies[index].items))
      if (Offset begin = written[id].range.begin; startsLine(begin))
        (written[id].isLabel() ? margin.labels : margin.ops) =
            margin.shift(text.indentationAt(begin));
    return margin;
  }

  StringRef findIndentationStep() const {
    for (const Item &item : written.items)
      if (!item.isLabel() && item.parent != OpTree::root)
        if (StringRef step = text.indentationAt(item.range.begin);
            step.consume_front(
                text.indentationAt(written[item.parent].range.begin)) &&
            !step.empty())
          return step;
    return "  ";
  }

  bool startsLine(Offset offset) const {
    return text.rangeOf(text.indentationAt(offset)).end == offset ||
           offset == text.start();
  }

  /// Says where in the user's text the output now stands, if a line may go on
  /// from there.
  void resumeAt(Offset offset) {
    openLine = offset == noId ? noId : text.lineOf(offset);
  }

  /// Writes the blanks before `offset`, if that is on the line being written.
  bool continueLine(Offset offset) {
    if (text.lineOf(offset) != openLine || startsLine(offset))
      return false;
    StringRef before = text[{0, offset}];
    out += before.drop_front(before.rtrim(" \t").size());
    return true;
  }

  void startLine(std::string indentation) {
    if (!std::exchange(isFirstLine, false))
      out += lineEnding;
    lineIndentation = std::move(indentation);
    out += lineIndentation;
    openLine = noId;
  }

  /// The first line of `lines` goes on from the output's last.
  void writeLines(StringRef lines, const Shift &shift) {
    for (size_t end; (end = lines.find_first_of("\r\n")) != StringRef::npos;) {
      out += lines.take_front(end);
      lines = lines.drop_front(end + 1 + lines.substr(end).starts_with("\r\n"));
      StringRef blanks =
          lines.take_while([](char c) { return c == ' ' || c == '\t'; });
      lines = lines.drop_front(blanks.size());
      bool isBlank = lines.starts_with("\r") || lines.starts_with("\n");
      startLine(isBlank ? "" : shift(blanks));
    }
    out += lines;
  }

  const Correspondence &texts;
  const OpTree &written;
  const OpTree &after;
  const Text &text;
  const Aliases &aliases;
  std::vector<ChosenName> names;
  PlacedTrivia trivia;
  StringRef lineEnding;
  StringRef indentationStep;

  std::string out;
  bool isFirstLine = true;
  std::string lineIndentation;
  unsigned openLine = noId;
  /// The aliases before this place in the user's text have been written.
  Offset declaredUpTo = 0;
};

} // namespace

std::vector<std::string> Reprint::describe() const {
  if (extent == Extent::All)
    return {"the module"};
  if (extent == Extent::Changed)
    return {"each function that changed"};
  std::vector<std::string> names;
  for (StringRef symbol : symbols.keys())
    names.push_back(symbol.empty() ? "the ops outside of functions"
                                   : "@" + symbol.str());
  llvm::sort(names);
  return names;
}

std::string mergeText(const MergeInputs &merge) {
  Correspondence texts(merge);
  std::string text = Writer(texts, merge.aliases).run();
  return texts.isModuleImplicit
             ? addExplicitModule(std::move(text), merge.after)
             : text;
}

} // namespace lens
