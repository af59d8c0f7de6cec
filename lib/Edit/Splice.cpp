#include "lib/Edit/Splice.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

std::string fitInto(const Text &target, StringRef printed,
                    StringRef indentation) {
  std::string separator = (target.lineEnding() + indentation).str();
  return llvm::join(llvm::split(printed, '\n'), separator);
}

namespace {

class Splicer {
public:
  explicit Splicer(const Splice &splice)
      : source(splice.source), before(splice.before), after(splice.after),
        omitted(splice.omitted), onlyFunction(splice.onlyFunction) {}

  bool spliceTopModule() {
    std::vector<Id> top = membersOf(source.siblings(0, source.ops.size()));
    if (top.empty())
      return false;
    if (top.size() == 1 &&
        llvm::is_contained({"module", "builtin.module"}, source.opName(top[0])))
      return spliceContainer(top[0], 0, 0);

    // The text has no module of its own, and needs one only for attributes.
    bool needsModule = headerOf(before, 0) != headerOf(after, 0);
    StringRef ending = source.text.lineEnding();
    if (needsModule)
      insert(startWithComments(top.front()), headerOf(after, 0) + ending);
    if (!spliceMembers(top, 0, 0))
      return false;
    if (needsModule)
      insert(endWithComment(top.back()), ending + "}");
    return true;
  }

  /// The pipeline also ran on the function's callees, which stay as they are,
  /// so what it added for them is dropped.
  void keepOnlyWhatFunctionNeeds() {
    if (!hasFunctionChanged)
      return edits.clear();
    for (SmallVector<Id> worklist = std::move(replacements); !worklist.empty();)
      for (Id id : after.namesIn(after.ops[worklist.pop_back_val()].range))
        if (Id definition = after.names[id].definition;
            definition != noId &&
            addedSymbols.erase(after.names[definition].op))
          worklist.push_back(after.names[definition].op);
    for (size_t edit : addedSymbols.values())
      edits[edit].replacement.clear();
    std::erase_if(edits, [](const Edit &edit) {
      return edit.range.empty() && edit.replacement.empty();
    });
  }

  std::vector<Edit> edits;

private:
  bool spliceContainer(Id written, Id old, Id current) {
    std::vector<Id> members = membersOf(source.childrenOf(written));
    if (members.empty() || before.opName(old) != after.opName(current))
      return !holdsOtherFunctions(written) && replace(written, current);
    if (headerOf(before, old) != headerOf(after, current)) {
      // The generic form has a tail that the printed header would not fit.
      Range header = source.text.rangeOf(headerOf(source, written));
      if (source.text[header].starts_with("\""))
        return false;
      edits.push_back({header, headerOf(after, current).str()});
    }
    return spliceMembers(members, old, current);
  }

  bool spliceMembers(ArrayRef<Id> all, Id oldParent, Id currentParent) {
    auto written = llvm::filter_to_vector(
        all, [&](Id op) { return !llvm::binary_search(omitted, op); });
    std::vector<Id> old = before.childrenOf(oldParent);
    if (written.size() != old.size())
      return false;
    llvm::StringMap<size_t> positions;
    for (auto [position, key] : llvm::enumerate(keysOf(before, old)))
      positions[key] = position;

    std::vector<Id> current = after.childrenOf(currentParent);
    size_t next = 0;
    Id previous = noId;
    for (auto [op, key] : llvm::zip(current, keysOf(after, current))) {
      auto found = positions.find(key);
      if (found == positions.end()) {
        if (!add(op, previous, all))
          return false;
        continue;
      }
      size_t position = found->second;
      if (position < next && onlyFunction == noId)
        return false;
      next = position + 1;
      previous = written[position];
      if (!spliceMember(previous, old[position], op))
        return false;
      positions.erase(found);
    }
    for (const auto &gone : positions)
      if (mayChange(written[gone.second]))
        remove(written[gone.second]);
    return true;
  }

  bool spliceMember(Id written, Id old, Id current) {
    if (before.text[before.ops[old].range] ==
        after.text[after.ops[current].range])
      return true;
    if (source.ops[written].kind == OpKind::Container &&
        after.ops[current].kind == OpKind::Container &&
        (mayChange(written) || holdsOnlyFunction(written)))
      return spliceContainer(written, old, current);
    return !mayChange(written) || replace(written, current);
  }

  bool replace(Id written, Id current) {
    hasFunctionChanged |= written == onlyFunction;
    replacements.push_back(current);
    edits.push_back({source.ops[written].range, textOf(current, written)});
    return standsAlone(current);
  }

  /// Puts `current` after `previous`, or else before all `siblings`.
  bool add(Id current, Id previous, ArrayRef<Id> siblings) {
    StringRef symbol = after.symbolOf(current);
    if (source.symbols.contains({source.regionOf(siblings[0]), symbol}))
      return false;
    Id neighbour = previous == noId ? siblings[0] : previous;
    StringRef ending = source.text.lineEnding();
    std::string text =
        indentationOf(neighbour).str() + textOf(current, neighbour);
    if (!symbol.empty())
      addedSymbols[current] = edits.size();
    if (previous == noId)
      insert(startWithComments(neighbour), text + ending);
    else
      insert(endWithComment(neighbour), ending + text);
    return standsAlone(current);
  }

  void remove(Id written) {
    hasFunctionChanged |= written == onlyFunction;
    Range range = source.ops[written].range;
    Range firstLine = lineAt(range.begin);
    unsigned nextLine = source.text.lineOf(range.end) + 1;
    if (source.text[{firstLine.begin, range.begin}].trim().empty() &&
        source.text[{range.end, lineAt(range.end).end}].trim().empty() &&
        nextLine < source.text.lineCount())
      range = {firstLine.begin, source.text.line(nextLine).begin};
    edits.push_back({range, ""});
  }

  void insert(Offset offset, const Twine &text) {
    edits.push_back({{offset, offset}, text.str()});
  }

  /// Whether an op neither defines nor uses a value outside of itself. The
  /// printer's names for those would not be the user's.
  bool standsAlone(Id current) const {
    const OpSyntax &op = after.ops[current];
    return llvm::all_of(after.namesIn(op.range), [&](Id id) {
      const Name &name = after.names[id];
      return name.kind != NameKind::Value ||
             (name.definition != noId &&
              Range{op.name.begin, op.range.end}.contains(
                  after.names[name.definition].range.begin));
    });
  }

  bool mayChange(Id written) const {
    return onlyFunction == noId || written == onlyFunction;
  }
  bool holdsOnlyFunction(Id written) const {
    return written < onlyFunction &&
           onlyFunction < source.ops[written].nestedEnd;
  }
  bool holdsOtherFunctions(Id written) const {
    return onlyFunction != noId && source.ops[written].nestedEnd > written + 1;
  }

  /// The start of the line of an op, or of the comments right above it.
  Offset startWithComments(Id written) const {
    Offset begin = source.ops[written].range.begin;
    unsigned line = source.text.lineOf(begin);
    if (!source.text[{source.text.line(line).begin, begin}].trim().empty())
      return begin;
    while (line > 0 &&
           source.text[source.text.line(line - 1)].ltrim().starts_with("//"))
      --line;
    return source.text.line(line).begin;
  }

  Offset endWithComment(Id written) const {
    Offset end = source.ops[written].range.end;
    Range rest{end, lineAt(end).end};
    return source.text[rest].ltrim().starts_with("//") ? rest.end : end;
  }

  /// The printed op, indented to stand beside an op of the source.
  std::string textOf(Id current, Id neighbour) const {
    Range range = after.ops[current].range;
    std::string lineStart = "\n" + after.text.indentationAt(range.begin).str();
    return fitInto(source.text,
                   llvm::join(llvm::split(after.text[range], lineStart), "\n"),
                   indentationOf(neighbour));
  }

  StringRef indentationOf(Id written) const {
    return source.text.indentationAt(source.ops[written].range.begin);
  }
  Range lineAt(Offset offset) const {
    return source.text.line(source.text.lineOf(offset));
  }

  std::vector<Id> membersOf(std::vector<Id> ops) const {
    std::erase_if(
        ops, [&](Id op) { return source.ops[op].kind == OpKind::Declaration; });
    return ops;
  }

  /// A container up to and with its opening brace.
  static StringRef headerOf(const Listing &listing, Id op) {
    const OpSyntax &syntax = listing.ops[op];
    return listing.text[{syntax.range.begin,
                         listing.regions[syntax.firstRegion].range.begin + 1}];
  }

  /// Each op's symbol, or else its name and its number among namesakes.
  static std::vector<std::string> keysOf(const Listing &listing,
                                         ArrayRef<Id> ops) {
    llvm::StringMap<unsigned> seen;
    std::vector<std::string> keys;
    for (Id op : ops) {
      StringRef symbol = listing.symbolOf(op);
      std::string key =
          symbol.empty() ? listing.opName(op).str() : "@" + symbol.str();
      keys.push_back(formatv("{0} {1}", key, seen[key]++));
    }
    return keys;
  }

  const Listing &source;
  const Listing &before;
  const Listing &after;
  ArrayRef<Id> omitted;
  Id onlyFunction;
  bool hasFunctionChanged = false;
  /// Ops of `after`. Each added symbol maps to its place in `edits`.
  SmallVector<Id> replacements;
  DenseMap<Id, size_t> addedSymbols;
};

} // namespace

std::optional<std::vector<Edit>> spliceChanges(const Splice &splice) {
  Splicer splicer(splice);
  if (!splicer.spliceTopModule())
    return std::nullopt;
  if (splice.onlyFunction != noId)
    splicer.keepOnlyWhatFunctionNeeds();
  std::ranges::stable_sort(splicer.edits, {}, &Edit::range);
  return std::move(splicer.edits);
}

} // namespace lens
