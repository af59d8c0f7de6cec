#include "lib/Trace/Splice.h"
#include "llvm/Support/xxhash.h"

namespace lens {

using Member = ModuleLayout::Member;

static ArrayRef<Place> placesOf(PlacedModule module, const Member &member) {
  return module.places.slice(member.firstOp, member.endOp - member.firstOp);
}

std::vector<Id> matchMembers(PlacedModule earlier, PlacedModule current) {
  llvm::StringMap<Id> unmatched;
  for (auto [position, member] : llvm::enumerate(earlier.layout.members))
    unmatched[member.symbol] = position;

  std::vector<Id> matches;
  DenseSet<uint64_t> changedInterfaces;
  auto keyOf = [](uint64_t hash) { return hash >> 1; };
  for (const Member &member : current.layout.members) {
    auto found = unmatched.find(member.symbol);
    const Member *old = found == unmatched.end()
                            ? nullptr
                            : &earlier.layout.members[found->second];
    if (!old || old->interface != member.interface)
      changedInterfaces.insert(keyOf(llvm::xxh3_64bits(member.symbol)));
    bool isSame = old && old->text == member.text &&
                  placesOf(earlier, *old) == placesOf(current, member);
    matches.push_back(isSame ? found->second : noId);
    unmatched.erase(member.symbol);
  }
  for (StringRef gone : unmatched.keys())
    changedInterfaces.insert(keyOf(llvm::xxh3_64bits(gone)));

  for (auto [member, match] : llvm::zip_equal(current.layout.members, matches))
    if (llvm::any_of(member.references, [&](uint64_t symbol) {
          return changedInterfaces.contains(keyOf(symbol));
        }))
      match = noId;
  return matches;
}

namespace {

class Splicer {
public:
  Splicer(const StepRun &earlier, const StepRun &fresh, ArrayRef<Pick> picks)
      : sides{Side{earlier}, Side{fresh}}, picks(picks) {}

  std::optional<SplicedResult> run(const ModuleLayout *input) && {
    const StepRun &earlier = sides[0].run;
    spliced.text.reserve(earlier.text.size() + sides[1].run.text.size());
    spliced.provenance.ops.reserve(earlier.ops.size() +
                                   sides[1].run.ops.size());
    spliced.places.reserve(spliced.provenance.ops.capacity());
    spliced.provenance.isObserved = earlier.provenance.isObserved;
    spliced.layout.members.reserve(picks.size());
    mergeWords();
    addHead();
    for (auto [position, pick] : llvm::enumerate(picks)) {
      Side &side = sides[pick.isFresh];
      Member &member = spliced.layout.members.emplace_back(
          side.run.result.layout.members[pick.member]);
      if (!addOps(side, pick.member,
                  input ? &input->members[position] : nullptr))
        return std::nullopt;
      addText(side, member);
    }
    spliced.text += spliced.layout.tail = earlier.result.layout.tail;
    spliced.layout.aliasValues = std::move(aliases.values);
    return std::move(spliced);
  }

private:
  /// A run, and the new ids of its aliases and words.
  struct Side {
    const StepRun &run;
    std::vector<Id> aliasIds =
        std::vector<Id>(run.result.layout.aliasValues.size(), noId);
    std::vector<Id> wordIds;
  };

  void mergeWords() {
    llvm::StringMap<Id> ids;
    spliced.provenance.words.clear();
    for (Side &side : sides) {
      for (const std::string &word : side.run.provenance.words) {
        auto [entry, isNew] = ids.try_emplace(word, ids.size());
        if (isNew)
          spliced.provenance.words.push_back(word);
        side.wordIds.push_back(entry->second);
      }
    }
  }

  void addHead() {
    for (Pick pick : picks) {
      Side &side = sides[pick.isFresh];
      const ModuleLayout &layout = side.run.result.layout;
      const Member &member = layout.members[pick.member];
      for (Id use : llvm::seq(member.firstAliasUse, member.endAliasUse))
        if (Id value = layout.aliasUses[use].value;
            side.aliasIds[value] == noId)
          side.aliasIds[value] = aliases.idOf(layout.aliasValues[value]);
    }
    const StepRun &earlier = sides[0].run;
    spliced.text += aliases.definitions();
    spliced.text += spliced.layout.head = earlier.result.layout.head;
    line = aliases.values.size();
    spliced.provenance.ops.emplace_back(linkOf(earlier, 0)).line = line++;
    spliced.places.push_back(earlier.result.places[0]);
  }

  static OpLink linkOf(const StepRun &run, OpIndex op) {
    return run.provenance.ops.empty() ? OpLink{0, op, noId, Origin::Kept}
                                      : run.provenance.ops[op];
  }

  bool addOps(const Side &side, Id position, const Member *newInput) {
    const StepRun &run = side.run;
    const Member &member = run.result.layout.members[position];
    Provenance &whole = spliced.provenance;
    // These shifts are unsigned, and wrap around to move an id down.
    Id opShift = whole.ops.size() - member.firstOp;
    Id sourceShift = 0;
    Id eventShift = 0;
    const Member *input = newInput ? &run.input->members[position] : nullptr;
    if (input) {
      sourceShift = newInput->firstOp - input->firstOp;
      eventShift = addEvents(side, *input, sourceShift);
      for (auto merge = std::ranges::lower_bound(
               run.provenance.merges, input->firstOp, {}, &Merge::source);
           merge != run.provenance.merges.end() && merge->source < input->endOp;
           ++merge)
        whole.merges.push_back(
            {merge->source + sourceShift, merge->op + opShift});
    }

    unsigned lineShift = line - run.ops[member.firstOp].line;
    for (OpIndex op : llvm::seq(member.firstOp, member.endOp)) {
      OpLink link = linkOf(run, op);
      if (input && link.source != noId &&
          (link.source < input->firstOp || link.source >= input->endOp))
        return false;
      whole.ops.push_back({run.ops[op].line + lineShift,
                           shifted(link.source, sourceShift),
                           shifted(link.event, eventShift), link.origin});
    }
    llvm::append_range(spliced.places, placesOf(run.result, member));
    line += member.lineCount;
    spliced.layout.members.back().firstOp += opShift;
    spliced.layout.members.back().endOp += opShift;
    return true;
  }

  /// Returns how far their ids have moved.
  Id addEvents(const Side &side, const Member &input, Id rootShift) {
    const std::vector<PatternEvent> &events = side.run.provenance.events;
    auto next = std::ranges::lower_bound(events, input.firstOp, {},
                                         &PatternEvent::root);
    Id shift = spliced.provenance.events.size() - (next - events.begin());
    for (; next != events.end() && next->root < input.endOp; ++next)
      spliced.provenance.events.push_back(
          {side.wordIds[next->pattern], side.wordIds[next->opName],
           side.wordIds[next->reason], next->root + rootShift,
           shifted(next->cause, shift), next->outcome});
    return shift;
  }

  static Id shifted(Id id, Id shift) { return id == noId ? noId : id + shift; }

  void addText(const Side &side, Member &member) {
    auto here = [&] { return static_cast<Offset>(spliced.text.size()); };
    Range rest = std::exchange(member.range, {here(), here()});
    ArrayRef<AliasUse> uses =
        ArrayRef(side.run.result.layout.aliasUses)
            .slice(member.firstAliasUse,
                   member.endAliasUse - member.firstAliasUse);
    member.firstAliasUse = spliced.layout.aliasUses.size();
    for (const AliasUse &use : uses) {
      spliced.text += side.run.text.slice(rest.begin, use.range.begin);
      rest.begin = use.range.end;
      Offset begin = here();
      spliced.text += aliases.nameOf(side.aliasIds[use.value]);
      spliced.layout.aliasUses.push_back(
          {{begin, here()}, side.aliasIds[use.value]});
    }
    spliced.text += side.run.text.slice(rest.begin, rest.end);
    member.range.end = here();
    member.endAliasUse = spliced.layout.aliasUses.size();
  }

  std::array<Side, 2> sides;
  ArrayRef<Pick> picks;
  SplicedResult spliced;
  AliasTable aliases;
  /// Where the next member starts.
  unsigned line = 0;
};

} // namespace

std::optional<SplicedResult> spliceRuns(const StepRun &earlier,
                                        const StepRun &fresh,
                                        ArrayRef<Pick> picks,
                                        const ModuleLayout *input) {
  for (const StepRun *run : {&earlier, &fresh}) {
    const std::vector<PatternEvent> &events = run->provenance.events;
    if (!events.empty() &&
        (events.front().root == 0 || events.back().root == noId))
      return std::nullopt;
  }
  return Splicer(earlier, fresh, picks).run(input);
}

} // namespace lens
