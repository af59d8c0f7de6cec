#include "lib/Checks/CheckPatterns.h"

namespace lens {

std::string takeVariable(StringRef name, llvm::StringSet<> &taken) {
  std::string stem = name.upper();
  for (char &c : stem)
    c = llvm::isAlnum(c) ? c : '_';
  if (stem.empty() || llvm::isDigit(stem.front()))
    stem.insert(0, "VAL_");
  std::string variable = stem;
  for (unsigned number = 1; !taken.insert(variable).second; ++number)
    variable = formatv("{0}_{1}", stem, number);
  return variable;
}

/// The values that each op defines: its results, and its regions' arguments.
static DenseMap<std::pair<Id, unsigned>, SmallVector<Id, 2>>
groupDefinitions(const Listing &listing, Range range) {
  DenseMap<std::pair<Id, unsigned>, SmallVector<Id, 2>> groups;
  for (Id id : listing.namesIn(range))
    if (const Name &name = listing.names[id];
        name.kind == NameKind::Value && !name.isUse())
      groups[{name.op, listing.isResult(name)}].push_back(id);
  return groups;
}

Captures nameValues(const PrintedFunction &function, llvm::StringSet<> &taken) {
  const auto &[output, first, file, sources] = function;
  auto printed = groupDefinitions(output, output.ops[first].range);
  auto written = groupDefinitions(file, {0, file.text.size()});
  auto stemOf = [](const Listing &listing, Id name) {
    StringRef stem = listing.text[listing.names[name].range].drop_front();
    return llvm::all_of(stem, llvm::isDigit) ? "" : stem;
  };

  // Of the ops that one has become, the last has mostly taken over its uses.
  DenseMap<Id, StringRef> inherited;
  for (Id index : llvm::reverse(llvm::seq<Id>(sources.size())))
    for (unsigned isResult : {0, 1}) {
      SmallVector<Id, 2> own = printed.lookup({first + index, isResult});
      auto theirs = written.find({sources[index], isResult});
      if (theirs == written.end() || theirs->second.size() != own.size())
        continue;
      for (auto [name, source] : llvm::zip_equal(own, theirs->second))
        if (StringRef stem = stemOf(file, source); !stem.empty())
          inherited[name] = stem;
      written.erase(theirs);
    }

  Captures captures;
  for (bool isUsers : {true, false})
    for (Id id : output.namesIn(output.ops[first].range)) {
      const Name &name = output.names[id];
      if (name.kind != NameKind::Value || name.isUse() ||
          inherited.contains(id) != isUsers)
        continue;
      StringRef stem = isUsers ? inherited[id] : stemOf(output, id);
      captures[id] = takeVariable(
          stem.empty() ? mnemonicOf(output.opName(name.op)) : stem, taken);
    }
  return captures;
}

/// FileCheck takes `[[` and `{{` for its own.
static std::string escape(StringRef text) {
  std::string escaped;
  while (!text.empty()) {
    StringRef run =
        text.take_front(std::max<size_t>(1, text.find_first_not_of("[{")));
    text = text.drop_front(run.size());
    if (!run.contains("[[") && !run.contains("{{")) {
      escaped += run;
      continue;
    }
    escaped += "{{";
    for (char c : run)
      escaped += {'\\', c};
    escaped += "}}";
  }
  return escaped;
}

std::string PatternSpeller::spell(Range range, StringRef regex) {
  std::string pattern;
  Offset copied = range.begin;
  for (Id id : output.namesIn(range)) {
    const Name &name = output.names[id];
    if (name.definition == noId ||
        (name.kind != NameKind::Value && name.kind != NameKind::Alias))
      continue;
    // The sigil stays outside.
    pattern += escape(output.text[{copied, name.range.begin + 1}]);
    copied = name.range.end;
    std::string variable = captures.lookup(name.definition);
    if (variable.empty())
      pattern += "{{.*}}";
    else if (defined.insert(name.definition).second)
      pattern += formatv("[[{0}:{1}]]", variable, regex);
    else
      pattern += "[[" + variable + "]]";
  }
  return pattern + escape(output.text[{copied, range.end}]);
}

} // namespace lens
