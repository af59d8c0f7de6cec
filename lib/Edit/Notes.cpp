#include "lib/Edit/Notes.h"
#include "lib/Diff/Align.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

/// Whether a comment is for a test tool, like `// RUN:` or `// GPU-NEXT:`.
static bool isDirective(StringRef comment) {
  comment = comment.ltrim("/ \t");
  StringRef prefix = comment.take_while([](char c) {
    return llvm::isUpper(c) || llvm::isDigit(c) || c == '-' || c == '_';
  });
  return prefix.starts_with("CHECK") ||
         (!prefix.empty() && !llvm::is_contained({"TODO", "NOTE"}, prefix) &&
          comment.drop_front(prefix.size()).starts_with(":"));
}

namespace {

class Placer {
public:
  explicit Placer(const Correspondence &texts)
      : texts(texts), written(texts.written), after(texts.after),
        text(written.listing.text), successors(texts.heirs),
        anchors(texts.heirs), staysInOrder(written.items.size()) {}

  PlacedNotes run(ArrayRef<Spelling> names) && {
    followOrigins(/*takesConstants=*/false);
    followNames(names);
    followOrigins(/*takesConstants=*/true);
    placeContinuedBody(OpTree::root, 0);
    return std::move(placed);
  }

private:
  /// An op without an heir leaves its comments to what was made from it, by
  /// preference not to a constant, which may have been hoisted.
  void followOrigins(bool takesConstants) {
    for (Id id : after.ids())
      if (Id origin = texts.heritage[id].origin;
          origin != noId && anchors[origin] == noId &&
          texts.heritage[id].source == noId &&
          (takesConstants || !after[id].uses.empty()))
        anchors[origin] = id;
  }

  /// A folded value is hoisted without its location, and only its name shows
  /// what it was.
  void followNames(ArrayRef<Spelling> names) {
    for (Id id : after.ids())
      if (!after[id].isLabel() && after[id].resultCount > 0 &&
          texts.heritage[id].source == noId)
        if (Id old = names[after[id].result(0)].namedAfter;
            old != noId && anchors[old] == noId && !written[old].isLabel())
          anchors[old] = successors[old] = id;
  }

  /// The first of the new items right before `id` that are `wanted`.
  Id startOfRun(Id id, function_ref<bool(const Heritage &)> wanted) const {
    for (Id previous :
         llvm::reverse(after.siblingsOf(id).take_front(after[id].position))) {
      const Heritage &heritage = texts.heritage[previous];
      if (heritage.source != noId || !wanted(heritage))
        break;
      id = previous;
    }
    return id;
  }

  /// Whether the heir of `item` has a body in the place of this one.
  bool isContinued(Id item, unsigned body) const {
    return texts.heirs[item] != noId &&
           body < after[texts.heirs[item]].bodies.size();
  }

  /// The items of a body, and those of the bodies that dissolve into it.
  void flatten(Id parent, unsigned body, std::vector<Id> &items) const {
    for (Id id : written[parent].bodies[body].items) {
      items.push_back(id);
      for (unsigned nested : llvm::seq(written[id].bodies.size()))
        if (!isContinued(id, nested) && !texts.isUnprinted(id))
          flatten(id, nested, items);
    }
  }

  void findOrder(Id parent, unsigned body) {
    std::vector<Id> items;
    flatten(parent, body, items);
    Range range = after[texts.heirs[parent]].bodies[body].range;
    std::erase_if(items, [&](Id id) {
      return anchors[id] == noId ||
             !range.contains(after[anchors[id]].range.begin);
    });
    auto oldOrder =
        llvm::map_to_vector(items, [&](Id id) -> Key { return anchors[id]; });
    auto newOrder = oldOrder;
    llvm::sort(newOrder);
    for (Match match : align({{oldOrder, newOrder}}))
      staysInOrder[items[match.before]] = true;
  }

  void placeContinuedBody(Id parent, unsigned body) {
    findOrder(parent, body);
    Asides pending;
    placeBody(parent, body, pending);
    if (!pending.empty())
      placed.closing[{texts.heirs[parent], body}] = std::move(pending);
  }

  /// `pending` holds the notes that wait for an item that stays in order.
  void placeBody(Id parent, unsigned index, Asides &pending) {
    const Body &body = written[parent].bodies[index];
    auto gapBefore = [&](size_t position) {
      return notesIn({position == 0
                          ? body.range.begin
                          : written[body.items[position - 1]].range.end,
                      position == body.items.size()
                          ? body.range.end
                          : written[body.items[position]].range.begin},
                     parent);
    };
    Asides gap = gapBefore(0);
    if (parent != OpTree::root && isContinued(parent, index))
      if (std::optional<Aside> note = takeTrailing(gap, body.range.begin))
        placed.opening[{texts.heirs[parent], index}] = {*note};

    for (auto [position, id] : llvm::enumerate(body.items)) {
      Asides above = std::exchange(gap, gapBefore(position + 1));
      std::optional<Aside> trailing = takeTrailing(gap, written[id].range.end);
      if (texts.isUnprinted(id) && staysUnprinted(id)) {
        llvm::append_range(pending, above);
        pending.push_back({written[id].range, parent});
      } else {
        placeAbove(id, above, pending);
        placeNested(id, pending);
        bool staysBehind =
            trailing && isDirective(text[trailing->range]) && !staysInOrder[id];
        Id successor = staysBehind ? noId : successors[id];
        if (trailing && successor != noId)
          placed.trailing[successor] = {*trailing};
        if (trailing && (successor != noId || !outlives(*trailing, id)))
          trailing.reset();
        // An op that stood between blank lines leaves one.
        if (anchors[id] == noId && !trailing && !pending.empty() &&
            pending.back().range.empty() && !gap.empty() &&
            gap.front().range.empty())
          pending.pop_back();
      }
      if (trailing)
        pending.push_back(*trailing);
    }
    llvm::append_range(pending, gap);
  }

  void placeAbove(Id id, ArrayRef<Aside> gap, Asides &pending) {
    size_t detached = gap.size();
    while (detached > 0 && isComment(gap[detached - 1]) &&
           !text[gap[detached - 1].range].contains("RUN:"))
      --detached;
    llvm::append_range(pending, gap.take_front(detached));
    Asides own = gap.drop_front(detached);
    Id anchor = anchors[id];
    if (texts.heirs[id] == noId || !texts.heritage[anchor].keepsText())
      appendInnerComments(id, own);
    if (anchor == noId)
      return llvm::append_range(pending, own);

    anchor = startOfRun(
        anchor, [&](const Heritage &made) { return made.origin == id; });
    if (staysInOrder[id] && !pending.empty()) {
      // RUN lines and aliases come before a symbol that is added at the top.
      Id first = after[anchor].parent == OpTree::root
                     ? startOfRun(anchor, [](const Heritage &) { return true; })
                     : anchor;
      llvm::append_range(placed.above[first], std::exchange(pending, {}));
    }
    for (const Aside &note : own)
      (!staysInOrder[id] && isDirective(text[note.range])
           ? pending
           : placed.above[anchor])
          .push_back(note);
  }

  void placeNested(Id id, Asides &pending) {
    if (Id heir = texts.heirs[id];
        heir != noId && texts.heritage[heir].kinship == Kinship::Identical)
      return;
    for (unsigned body : llvm::seq(written[id].bodies.size()))
      if (isContinued(id, body))
        placeContinuedBody(id, body);
      else
        placeBody(id, body, pending);
  }

  /// Adds the comments amid the text of an op that does not keep its text.
  void appendInnerComments(Id id, Asides &notes) const {
    const Item &item = written[id];
    for (unsigned piece = 0; piece <= item.bodies.size(); ++piece)
      for (const Token &token : tokenize(text, item.piece(piece)))
        if (Aside note{token.range, item.parent};
            token.is(TokenKind::Comment) &&
            (token.startsLine || outlives(note, id)))
          notes.push_back(note);
  }

  /// Whether a comment on a line of `id` is of use without the text of `id`.
  bool outlives(const Aside &comment, Id id) const {
    Offset begin = written[id].range.begin;
    bool sharesLine = text.rangeOf(text.indentationAt(begin)).end != begin;
    return anchors[id] != noId || sharesLine ||
           isDirective(text[comment.range]);
  }

  /// A terminator that the user spelled out stays while it is implicit.
  bool staysUnprinted(Id id) const {
    const Item &item = written[id];
    if (texts.isForeign(id))
      return true;
    if (!isContinued(item.parent, item.body))
      return false;
    Id heir = texts.heirs[item.parent];
    ArrayRef<Id> items = after[heir].bodies[item.body].items;
    return !texts.heritage[heir].isReprinted &&
           after.fullNameOf(heir) == written.fullNameOf(item.parent) &&
           (items.empty() || after.nameOf(items.back()) != written.nameOf(id));
  }

  Asides notesIn(Range gap, Id parent) const {
    Asides notes;
    for (const Token &token : tokenize(text, gap))
      notes.push_back({token.range, parent});
    unsigned first = gap.begin <= text.start() ? 0 : text.lineOf(gap.begin) + 1;
    for (unsigned line = first, end = text.lineOf(gap.end); line < end; ++line)
      if (Range range = text.line(line); text[range].trim().empty())
        notes.push_back({{range.end, range.end}, parent});
    std::ranges::sort(notes, {}, &Aside::range);
    return notes;
  }

  std::optional<Aside> takeTrailing(Asides &gap, Offset previous) const {
    if (gap.empty() || !isComment(gap.front()) ||
        text.lineOf(gap.front().range.begin) != text.lineOf(previous))
      return std::nullopt;
    Aside note = gap.front();
    gap.erase(gap.begin());
    return note;
  }

  bool isComment(const Aside &note) const {
    return text[note.range].starts_with("//");
  }

  const Correspondence &texts;
  const OpTree &written;
  const OpTree &after;
  const Text &text;
  /// By written item: the item of the result that has its place or its name,
  /// and the one that gets the comments above it.
  std::vector<Id> successors;
  std::vector<Id> anchors;
  std::vector<bool> staysInOrder;
  PlacedNotes placed;
};

} // namespace

PlacedNotes placeNotes(const Correspondence &texts, ArrayRef<Spelling> names) {
  return Placer(texts).run(names);
}

} // namespace lens
