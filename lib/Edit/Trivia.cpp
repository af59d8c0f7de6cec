#include "lib/Edit/Trivia.h"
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
        text(written.listing.text), successors(texts.resultOf),
        anchors(texts.resultOf), staysInOrder(written.items.size()) {}

  PlacedTrivia run(ArrayRef<ChosenName> names) && {
    followOrigins(/*takesConstants=*/false);
    followNames(names);
    followOrigins(/*takesConstants=*/true);
    placeContinuedBody(OpTree::root, 0);
    return std::move(placed);
  }

private:
  /// The comments of an op that is gone move to an op that was made from it. A
  /// constant is the last choice, since it may have been hoisted.
  void followOrigins(bool takesConstants) {
    for (Id id : after.ids())
      if (Id origin = texts.links[id].origin;
          origin != noId && anchors[origin] == noId &&
          texts.links[id].source == noId &&
          (takesConstants || !after[id].uses.empty()))
        anchors[origin] = id;
  }

  /// A folded value is hoisted without its location, and only its name shows
  /// what it was.
  void followNames(ArrayRef<ChosenName> names) {
    for (Id id : after.ids())
      if (!after[id].isLabel() && after[id].resultCount > 0 &&
          texts.links[id].source == noId)
        if (Id old = names[after[id].result(0)].namedAfter;
            old != noId && anchors[old] == noId && !written[old].isLabel())
          anchors[old] = successors[old] = id;
  }

  /// The first of the new items right before `id` that are `wanted`.
  Id startOfRun(Id id, function_ref<bool(const WrittenLink &)> wanted) const {
    for (Id previous :
         llvm::reverse(after.siblingsOf(id).take_front(after[id].position))) {
      const WrittenLink &link = texts.links[previous];
      if (link.source != noId || !wanted(link))
        break;
      id = previous;
    }
    return id;
  }

  /// Whether the item that replaces `item` has a body in the place of this one.
  bool isContinued(Id item, unsigned body) const {
    return texts.resultOf[item] != noId &&
           body < after[texts.resultOf[item]].bodies.size();
  }

  /// The items of a body, and those of nested bodies that were inlined into it.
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
    Range range = after[texts.resultOf[parent]].bodies[body].range;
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
    TriviaList pending;
    placeBody(parent, body, pending);
    if (!pending.empty())
      placed.closing[{texts.resultOf[parent], body}] = std::move(pending);
  }

  /// `pending` holds the trivia to put above the next item that has not moved.
  void placeBody(Id parent, unsigned index, TriviaList &pending) {
    const Body &body = written[parent].bodies[index];
    auto gapBefore = [&](size_t position) {
      return triviaIn({position == 0
                           ? body.range.begin
                           : written[body.items[position - 1]].range.end,
                       position == body.items.size()
                           ? body.range.end
                           : written[body.items[position]].range.begin},
                      parent);
    };
    TriviaList gap = gapBefore(0);
    if (parent != OpTree::root && isContinued(parent, index))
      if (std::optional<Trivia> piece = takeTrailing(gap, body.range.begin))
        placed.opening[{texts.resultOf[parent], index}] = {*piece};

    for (auto [position, id] : llvm::enumerate(body.items)) {
      TriviaList above = std::exchange(gap, gapBefore(position + 1));
      std::optional<Trivia> trailing = takeTrailing(gap, written[id].range.end);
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
        if (trailing && (successor != noId || !isWorthKeeping(*trailing, id)))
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

  void placeAbove(Id id, ArrayRef<Trivia> gap, TriviaList &pending) {
    size_t detached = gap.size();
    while (detached > 0 && isComment(gap[detached - 1]) &&
           !text[gap[detached - 1].range].contains("RUN:"))
      --detached;
    llvm::append_range(pending, gap.take_front(detached));
    TriviaList own = gap.drop_front(detached);
    Id anchor = anchors[id];
    if (texts.resultOf[id] == noId || !texts.links[anchor].keepsText())
      appendInnerComments(id, own);
    if (anchor == noId)
      return llvm::append_range(pending, own);

    anchor = startOfRun(
        anchor, [&](const WrittenLink &made) { return made.origin == id; });
    if (staysInOrder[id] && !pending.empty()) {
      // RUN lines and aliases come before a symbol that is added at the top.
      Id first =
          after[anchor].parent == OpTree::root
              ? startOfRun(anchor, [](const WrittenLink &) { return true; })
              : anchor;
      llvm::append_range(placed.above[first], std::exchange(pending, {}));
    }
    for (const Trivia &piece : own)
      (!staysInOrder[id] && isDirective(text[piece.range])
           ? pending
           : placed.above[anchor])
          .push_back(piece);
  }

  void placeNested(Id id, TriviaList &pending) {
    if (Id result = texts.resultOf[id];
        result != noId &&
        texts.links[result].similarity == Similarity::Identical)
      return;
    for (unsigned body : llvm::seq(written[id].bodies.size()))
      if (isContinued(id, body))
        placeContinuedBody(id, body);
      else
        placeBody(id, body, pending);
  }

  /// Adds the comments amid the text of an op that does not keep its text.
  void appendInnerComments(Id id, TriviaList &trivia) const {
    const Item &item = written[id];
    for (unsigned index = 0; index <= item.bodies.size(); ++index)
      for (const Token &token : tokenize(text, item.piece(index)))
        if (Trivia piece{token.range, item.parent};
            token.is(TokenKind::Comment) &&
            (token.startsLine || isWorthKeeping(piece, id)))
          trivia.push_back(piece);
  }

  /// Whether a comment on a line of `id` is worth keeping without the text of
  /// `id`.
  bool isWorthKeeping(const Trivia &comment, Id id) const {
    Offset begin = written[id].range.begin;
    bool sharesLine = text.rangeOf(text.indentationAt(begin)).end != begin;
    return anchors[id] != noId || sharesLine ||
           isDirective(text[comment.range]);
  }

  /// A terminator that the user spelled out stays while it is implicit.
  bool staysUnprinted(Id id) const {
    const Item &item = written[id];
    if (texts.isHidden(id))
      return true;
    if (!isContinued(item.parent, item.body))
      return false;
    Id result = texts.resultOf[item.parent];
    ArrayRef<Id> items = after[result].bodies[item.body].items;
    return !texts.links[result].isReprinted &&
           after.fullNameOf(result) == written.fullNameOf(item.parent) &&
           (items.empty() || after.nameOf(items.back()) != written.nameOf(id));
  }

  TriviaList triviaIn(Range gap, Id parent) const {
    TriviaList trivia;
    for (const Token &token : tokenize(text, gap))
      trivia.push_back({token.range, parent});
    unsigned first = gap.begin <= text.start() ? 0 : text.lineOf(gap.begin) + 1;
    for (unsigned line = first, end = text.lineOf(gap.end); line < end; ++line)
      if (Range range = text.line(line); text[range].trim().empty())
        trivia.push_back({{range.end, range.end}, parent});
    std::ranges::sort(trivia, {}, &Trivia::range);
    return trivia;
  }

  std::optional<Trivia> takeTrailing(TriviaList &gap, Offset previous) const {
    if (gap.empty() || !isComment(gap.front()) ||
        text.lineOf(gap.front().range.begin) != text.lineOf(previous))
      return std::nullopt;
    Trivia piece = gap.front();
    gap.erase(gap.begin());
    return piece;
  }

  bool isComment(const Trivia &piece) const {
    return text[piece.range].starts_with("//");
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
  PlacedTrivia placed;
};

} // namespace

PlacedTrivia placeTrivia(const Correspondence &texts,
                         ArrayRef<ChosenName> names) {
  return Placer(texts).run(names);
}

} // namespace lens
