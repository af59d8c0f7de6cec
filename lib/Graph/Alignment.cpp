#include "lib/Graph/Alignment.h"
#include <future>

namespace lens {
namespace {

/// Something of the earlier flow, and of the later one.
template <typename T>
using Pair = std::array<T, 2>;
constexpr Pair<size_t> sides = {0, 1};

/// A line by which a vertex is known. One in control flow has several.
struct Anchor {
  Id line = 0;
  NodeKind kind = NodeKind::Op;
  bool hasMoved = false;
  Id vertex = noId;

  bool operator<(const Anchor &other) const {
    return std::pair(line, kind) < std::pair(other.line, other.kind);
  }
};

struct Partner {
  Id vertex = noId;
  bool hasMoved = false;
};

/// A vertex of the union.
struct Place {
  Pair<Id> vertices = {noId, noId};
  /// The innermost place around it that is a box of each flow.
  Pair<Id> boxes = {noId, noId};
  Id boxEnd = noId;
};

/// Merges the vertices of two flows. `matches` must ascend on both sides.
class Merger {
public:
  Merger(Pair<const FlowGraph *> flows, ArrayRef<Pair<Id>> matches)
      : flows(flows), matches(matches) {}

  std::vector<Place> run() && {
    places.reserve(flows[0]->vertices.size() + flows[1]->vertices.size());
    for (;;) {
      if (closeFinishedBox())
        continue;
      if (mustWait(0) && mustWait(1))
        return std::move(places);
      add(chooseSides());
    }
  }

private:
  Id innermostBox(size_t side) const {
    return openBoxes[side].empty() ? noId : openBoxes[side].back();
  }

  /// Whether a side is at the end of its innermost box, or of its flow.
  bool mustWait(size_t side) const {
    const std::vector<Vertex> &vertices = flows[side]->vertices;
    Id box = innermostBox(side);
    return next[side] == (box == noId
                              ? vertices.size()
                              : vertices[places[box].vertices[side]].boxEnd);
  }

  bool closeFinishedBox() {
    Id box = noId;
    for (size_t side : sides)
      if (!openBoxes[side].empty() && (box == noId || innermostBox(side) > box))
        box = innermostBox(side);
    if (box == noId || llvm::any_of(sides, [&](size_t side) {
          return innermostBox(side) == box && !mustWait(side);
        }))
      return false;
    places[box].boxEnd = places.size();
    for (size_t side : sides)
      if (innermostBox(side) == box)
        openBoxes[side].pop_back();
    return true;
  }

  /// How many matches are in the box that a side's next vertex opens.
  size_t matchesInNextBox(size_t side) const {
    Id end = flows[side]->vertices[next[side]].boxEnd;
    if (end == noId)
      return 0;
    return llvm::partition_point(
               matches, [&](Pair<Id> match) { return match[side] < end; }) -
           matches.begin();
  }

  /// The sides whose next vertices make the next place.
  Pair<bool> chooseSides() {
    if (mustWait(0) || mustWait(1))
      return {!mustWait(0), !mustWait(1)};
    matches = matches.drop_while([&](Pair<Id> match) {
      return match[0] < next[0] || match[1] < next[1];
    });
    if (!matches.empty() &&
        (matches.front()[0] == next[0] || matches.front()[1] == next[1]))
      return {matches.front()[1] == next[1], matches.front()[0] == next[0]};
    // Boxes around the next match open last, and the larger one first. Two
    // around the same matches, such as a loop and its lowering, share a place.
    size_t before = matchesInNextBox(0);
    size_t after = matchesInNextBox(1);
    if (before == 0 || after == 0)
      return {before == 0, before != 0};
    return {before >= after, after >= before};
  }

  void add(Pair<bool> isTaken) {
    Place place{.boxes = {innermostBox(0), innermostBox(1)}};
    for (size_t side : sides) {
      if (!isTaken[side])
        continue;
      if (flows[side]->vertices[next[side]].boxEnd != noId)
        openBoxes[side].push_back(places.size());
      place.vertices[side] = next[side]++;
    }
    places.push_back(place);
  }

  Pair<const FlowGraph *> flows;
  /// Those that are still ahead.
  ArrayRef<Pair<Id>> matches;
  Pair<Id> next = {0, 0};
  Pair<SmallVector<Id>> openBoxes;
  std::vector<Place> places;
};

} // namespace

static std::vector<Anchor> anchorsOf(const FlowGraph &flow) {
  const Listing &listing = flow.listing;
  std::vector<Anchor> anchors;
  anchors.reserve(flow.vertices.size());
  for (Id id : llvm::seq<Id>(flow.vertices.size())) {
    const Vertex &vertex = flow.vertices[id];
    if (vertex.name != noId)
      anchors.push_back(
          {listing.text.lineOf(listing.names[vertex.name].range.begin),
           vertex.kind, false, id});
    if (vertex.kind == NodeKind::Results)
      anchors.push_back({lineOfOp(listing, vertex.op), vertex.kind, false, id});
    for (Id op : vertex.ops())
      anchors.push_back({lineOfOp(listing, op), NodeKind::Op, false, id});
  }
  return anchors;
}

/// By vertex of `before`. Anchors of one kind on one line are paired in order.
static std::vector<Partner> findPartners(const FlowGraph &before,
                                         const FlowGraph &after,
                                         ArrayRef<LineMatch> matchOfLine) {
  auto pending = std::async(std::launch::async, anchorsOf, std::cref(after));
  Pair<std::vector<Anchor>> anchors = {anchorsOf(before), pending.get()};
  Id signature = lineOfOp(before.listing, before.function);
  for (Anchor &anchor : anchors[0]) {
    LineMatch match = anchor.line == signature
                          ? LineMatch{lineOfOp(after.listing, after.function)}
                          : matchOfLine[anchor.line];
    // A block is known by the ops that have stayed in it.
    anchor.line = match.hasMoved && before.isControlFlow ? noId : match.after;
    anchor.hasMoved = match.hasMoved;
  }
  std::erase_if(anchors[0],
                [](const Anchor &anchor) { return anchor.line == noId; });
  for (std::vector<Anchor> &list : anchors)
    if (!std::ranges::is_sorted(list, std::less()))
      std::ranges::stable_sort(list, std::less());

  std::vector<Partner> partners(before.vertices.size());
  std::vector<bool> isTaken(after.vertices.size());
  auto other = anchors[1].begin();
  for (const Anchor &anchor : anchors[0]) {
    while (other != anchors[1].end() && *other < anchor)
      ++other;
    if (other == anchors[1].end() || anchor < *other)
      continue;
    if (partners[anchor.vertex].vertex == noId && !isTaken[other->vertex]) {
      partners[anchor.vertex] = {other->vertex, anchor.hasMoved};
      isTaken[other->vertex] = true;
    }
    ++other;
  }
  return partners;
}

static std::vector<Pair<Id>> matchesInOrder(ArrayRef<Partner> partners) {
  std::vector<Pair<Id>> matches;
  for (auto [vertex, partner] : llvm::enumerate(partners))
    if (partner.vertex != noId && !partner.hasMoved &&
        (matches.empty() || matches.back()[1] < partner.vertex))
      matches.push_back({static_cast<Id>(vertex), partner.vertex});
  return matches;
}

/// By vertex of one side.
static std::vector<Id> placesOn(size_t side, const FlowGraph &flow,
                                ArrayRef<Place> places) {
  std::vector<Id> placeOf(flow.vertices.size());
  for (auto [index, place] : llvm::enumerate(places))
    if (place.vertices[side] != noId)
      placeOf[place.vertices[side]] = index;
  return placeOf;
}

/// Brings together partners that are out of order, where one of them can go to
/// the other without leaving its box.
static void joinMoved(ArrayRef<Partner> partners, std::vector<Place> &places,
                      Pair<std::vector<Id>> &placeOf) {
  for (auto [vertex, partner] : llvm::enumerate(partners)) {
    if (partner.vertex == noId)
      continue;
    Pair<Id> pair = {static_cast<Id>(vertex), partner.vertex};
    for (size_t side : sides) {
      Id target = placeOf[1 - side][pair[1 - side]];
      Place &from = places[placeOf[side][pair[side]]];
      Place &to = places[target];
      if (to.vertices[side] == noId && from.boxes[side] == to.boxes[side] &&
          from.boxEnd == noId && to.boxEnd == noId) {
        std::swap(from.vertices[side], to.vertices[side]);
        placeOf[side][pair[side]] = target;
      }
    }
  }
}

static void renumber(FlowGraph &flow, ArrayRef<Id> placeOf,
                     ArrayRef<Place> places) {
  std::vector<Vertex> vertices(places.size());
  for (auto [vertex, place] : llvm::zip_equal(flow.vertices, placeOf))
    vertices[place] = vertex;
  for (auto [vertex, place] : llvm::zip_equal(vertices, places))
    vertex.boxEnd = place.boxEnd;
  flow.vertices = std::move(vertices);
  for (Arc &arc : flow.arcs) {
    arc.from = placeOf[arc.from];
    arc.to = placeOf[arc.to];
  }
  for (Id &vertex : flow.vertexOfOp)
    if (vertex != noId)
      vertex = placeOf[vertex];
}

void alignFlows(FlowGraph &before, FlowGraph &after,
                ArrayRef<LineMatch> matchOfLine) {
  std::vector<Partner> partners = findPartners(before, after, matchOfLine);
  std::vector<Place> places =
      Merger({&before, &after}, matchesInOrder(partners)).run();
  Pair<std::vector<Id>> placeOf = {placesOn(0, before, places),
                                   placesOn(1, after, places)};
  joinMoved(partners, places, placeOf);
  renumber(before, placeOf[0], places);
  renumber(after, placeOf[1], places);
}

} // namespace lens
