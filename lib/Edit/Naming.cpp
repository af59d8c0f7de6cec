#include "lib/Edit/Naming.h"
#include "lib/Syntax/NameScopes.h"
#include "lib/Syntax/WrittenType.h"

namespace lens {

/// Splits `%arg12` into `%arg` and 12, if the printer makes names like it.
static std::optional<std::pair<StringRef, unsigned>>
splitSerial(StringRef name) {
  StringRef stem = name.rtrim("0123456789");
  unsigned number = 0;
  if (!llvm::is_contained({"%", "%arg", "^bb"}, stem) ||
      name.drop_front(stem.size()).getAsInteger(10, number))
    return std::nullopt;
  return std::pair(stem, number);
}

/// `%alloc` for the printer's `%alloc_12`.
static StringRef withoutSuffix(StringRef name) {
  StringRef stem = name.rtrim("0123456789");
  return stem.size() > 2 && stem != name && stem.ends_with("_")
             ? stem.drop_back()
             : name;
}

namespace {

/// Assigns the user's names, from the most certain match to the least, and then
/// new names.
class Namer {
public:
  explicit Namer(const Correspondence &texts)
      : texts(texts), written(texts.written), after(texts.after),
        chosen(after.definitions.size()), preferred(chosen.size()),
        isInherited(written.definitions.size()) {}

  std::vector<ChosenName> run() && {
    for (auto [id, definition] : llvm::enumerate(after.definitions))
      if (definition.index == 0 && texts.links[definition.item].isReprinted)
        assign(id, definition.groupSize, definition.name);

    // The text of these is copied, so their names cannot change.
    forEachLinked([&](Id id, const WrittenLink &) {
      if (texts.links[after.memberAround(id)].similarity ==
          Similarity::Identical) {
        inheritResults(id);
        inheritArguments(id);
      }
    });
    forEachLinked([&](Id id, const WrittenLink &link) {
      if (link.keepsText() &&
          texts.links[after[id].parent].source == written[link.source].parent) {
        inheritResults(id);
        inheritArguments(id);
      }
    });
    forEachLinked([&](Id id, const WrittenLink &link) {
      inheritResults(id);
      if (link.keepsText() || after.kindOf(id) == OpKind::Function)
        inheritArguments(id);
    });
    forEachLinked([&](Id id, const WrittenLink &link) {
      if (link.keepsText())
        inheritThroughUses(id);
    });
    forEachLinked([&](Id id, const WrittenLink &link) {
      if (mnemonicOf(after.nameOf(id)) ==
          mnemonicOf(written.nameOf(link.source)))
        inheritArguments(id);
    });
    forEachLinked([&](Id id, const WrittenLink &) { inheritThroughUses(id); });
    forEachLinked(
        [&](Id id, const WrittenLink &) { inheritLeadingArguments(id); });
    nameTheRest();
    for (auto [name, model] : llvm::zip_equal(chosen, preferred))
      name.namedAfter = model.item;
    return std::move(chosen);
  }

private:
  void forEachLinked(function_ref<void(Id, const WrittenLink &)> visit) const {
    for (Id id : after.ids())
      if (const WrittenLink &link = texts.links[id];
          link.source != noId && !link.isReprinted)
        visit(id, link);
  }

  void inheritResults(Id id) {
    const Item &item = after[id];
    const Item &source = written[texts.links[id].source];
    if (item.resultCount == source.resultCount)
      for (const Mention &group : source.results)
        inherit(item.result(group.definition - source.result(0)),
                group.definition);
  }

  void inheritArguments(Id id) {
    const Item &source = written[texts.links[id].source];
    if (texts.links[id].keepsText() ||
        after[id].arguments.size() == source.arguments.size())
      for (auto [own, old] : llvm::zip(after[id].arguments, source.arguments))
        inherit(own.definition, old.definition);
  }

  /// Where arguments have come or gone, a loop still has its variable, and a
  /// function that has gained some may still have the others.
  void inheritLeadingArguments(Id id) {
    Id sourceId = texts.links[id].source;
    ArrayRef<Mention> own = after[id].arguments;
    ArrayRef<Mention> old = written[sourceId].arguments;
    if (own.empty() || old.empty() ||
        after.nameOf(id) != written.nameOf(sourceId))
      return;
    if (mnemonicOf(after.nameOf(id)) == "for")
      return inherit(own[0].definition, old[0].definition);
    auto typeOf = [](const Listing &listing, const Mention &argument) {
      return writtenTypeOf(listing, listing.nameAt(argument.range.begin), 0);
    };
    for (size_t index = 0; own.size() > old.size() && index < old.size() &&
                           typeOf(after.listing, own[index]) ==
                               typeOf(written.listing, old[index]);
         ++index)
      inherit(own[index].definition, old[index].definition);
  }

  /// A new value gets the name of the old one whose uses it has taken over.
  void inheritThroughUses(Id id) {
    const Item &source = written[texts.links[id].source];
    for (auto [old, current] : llvm::zip(source.uses, texts.currentUses(id))) {
      if (current == noId)
        continue;
      const Definition &replaced = written.definitions[old.definition];
      const Item &definer = written[replaced.item];
      // The name of a constant often states its value.
      bool isConstant =
          !definer.isLabel() && definer.uses.empty() && definer.bodies.empty();
      if (replaced.groupSize == 1 && !isConstant)
        inherit(current, old.definition);
    }
  }

  void inherit(Id id, Id writtenId) {
    if (!preferred[id].name.empty() || !chosen[id].name.empty() ||
        isInherited[writtenId])
      return;
    isInherited[writtenId] = true;
    const Definition &old = written.definitions[writtenId];
    preferred[id] = old;
    tryToAssign(id, old.groupSize, old.name);
  }

  void nameTheRest() {
    startCounting(OpTree::root);
    Id function = noId;
    for (Id id = 0; id < chosen.size(); ++id) {
      const Definition &printed = after.definitions[id];
      if (Id member = after.memberAround(printed.item);
          member != function && after.kindOf(member) == OpKind::Function)
        startCounting(texts.links[function = member].source);
      if (!chosen[id].name.empty())
        continue;
      if (preferred[id].name.empty())
        invent(id, isSplit(id) ? 1 : printed.groupSize,
               withoutSuffix(printed.name));
      else
        invent(id, preferred[id].groupSize, preferred[id].name);
    }
  }

  /// Whether any result in the group of `id` has a name of its own.
  bool isSplit(Id id) const {
    const Definition &printed = after.definitions[id];
    return printed.index > 0 ||
           llvm::any_of(llvm::seq(id, id + printed.groupSize), [&](Id other) {
             return !preferred[other].name.empty();
           });
  }

  /// New numbers start above the user's, so that no old name gets a new
  /// meaning.
  void startCounting(Id writtenItem) {
    counters.clear();
    if (writtenItem == noId)
      return;
    const Listing &listing = written.listing;
    for (Id name : listing.namesIn(writtenItem == OpTree::root
                                       ? Range{0, listing.text.size()}
                                       : written[writtenItem].range))
      if (auto serial = splitSerial(listing.text[listing.names[name].range]))
        counters[serial->first] =
            std::max(counters[serial->first], serial->second + 1);
  }

  void invent(Id id, unsigned groupSize, StringRef model) {
    auto serial = splitSerial(model);
    if (!serial && tryToAssign(id, groupSize, model))
      return;
    std::string stem = serial ? serial->first.str() : model.str() + "_";
    // An entry block may be labelled `^bb0`.
    unsigned &next = counters.try_emplace(stem, stem == "^bb").first->second;
    while (!tryToAssign(id, groupSize, stem + std::to_string(next++)))
      continue;
  }

  bool tryToAssign(Id id, unsigned groupSize, StringRef name) {
    if (!scopes.isFree(name, after.definitions[id].scope))
      return false;
    assign(id, groupSize, name);
    return true;
  }

  void assign(Id id, unsigned groupSize, StringRef name) {
    scopes.take(name, after.definitions[id].scope);
    for (unsigned index : llvm::seq(groupSize))
      chosen[id + index] = {name.str(), index, groupSize};
  }

  const Correspondence &texts;
  const OpTree &written;
  const OpTree &after;
  std::vector<ChosenName> chosen;
  /// The written definition that each is named after, if need be with a suffix.
  std::vector<Definition> preferred;
  std::vector<bool> isInherited;
  NameScopes scopes;
  llvm::StringMap<unsigned> counters;
};

} // namespace

std::vector<ChosenName> chooseNames(const Correspondence &texts) {
  return Namer(texts).run();
}

} // namespace lens
