#include "lib/Log/DumpAliases.h"
#include "lib/Log/Banner.h"

namespace lens {

/// Locations that name one another can double a text with each line.
constexpr size_t maxSpelledOutBytes = 2000;

static bool isInAlias(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$';
}

/// The string, or the name with its sigil, that `text` starts with.
static StringRef takeToken(StringRef text) {
  if (!text.starts_with('"'))
    return text.take_front(text.substr(1).take_while(isInAlias).size() + 1);
  size_t end = 1;
  while (end < text.size() && text[end] != '"')
    end += text[end] == '\\' ? 2 : 1;
  return text.take_front(end + 1);
}

/// Gives `onToken` each string and each name after `#` or `!`, with the text
/// before it. Returns the text after the last.
static StringRef
forEachToken(StringRef text, function_ref<void(StringRef, StringRef)> onToken) {
  while (true) {
    StringRef plain = text.take_until(
        [](char c) { return c == '#' || c == '!' || c == '"'; });
    if (plain.size() == text.size())
      return text;
    StringRef token = takeToken(text.drop_front(plain.size()));
    onToken(plain, token);
    text = text.drop_front(plain.size() + token.size());
  }
}

static void appendRenamed(StringRef line,
                          const llvm::StringMap<std::string> &spellings,
                          std::string &result) {
  StringRef rest = forEachToken(line, [&](StringRef plain, StringRef token) {
    auto found = spellings.find(token);
    result += plain;
    result += found == spellings.end() ? token : StringRef(found->second);
  });
  result += rest;
}

DumpAliases::Spellings
DumpAliases::readDefinitions(StringRef dump,
                             function_ref<Id(const Definition &)> idOf) const {
  Spellings spellings;
  llvm::StringMap<unsigned> lookAlikes;
  bool precedesOps = true;
  for (StringRef line : llvm::split(dump, '\n')) {
    if (!definesAlias(line)) {
      precedesOps = false;
      continue;
    }
    auto [name, text] = line.split(" = ");
    std::string value;
    appendRenamed(text, spellings, value);
    if (hasLocalScope && value.starts_with("loc(") && value.ends_with(")") &&
        value.size() <= maxSpelledOutBytes) {
      spellings[name] = StringRef(value).drop_front(4).drop_back();
      continue;
    }
    std::string key = withoutDistinctNumbers(value);
    if (key != value)
      key += std::to_string(lookAlikes[key]++);
    if (Id id = idOf({name, std::move(value), std::move(key), precedesOps});
        id != noId)
      spellings[name] = aliases[id].name;
  }
  return spellings;
}

std::string DumpAliases::unusedName(StringRef printed) {
  std::string name = printed.str();
  StringRef stem = printed.rtrim("0123456789");
  while (byName.contains(name))
    name = (stem + Twine(++lastNumbers[stem])).str();
  return name;
}

void DumpAliases::addSpelling(StringRef value, Id id) {
  auto add = [&](StringRef spelling) {
    if (Id &known = bySpelling.try_emplace(spelling, id).first->second;
        known != id)
      known = noId;
  };
  add(value);
  if (StringRef parameters = value.drop_front(takeToken(value).size());
      parameters.starts_with('<') && StringRef("#!").contains(value[0]))
    add(parameters);
}

void DumpAliases::learn(StringRef dump) {
  hasDefinitions = true;
  DistinctRenumbering numbers(distinctNumbers);
  readDefinitions(dump, [&](const Definition &definition) {
    const std::string &value = definition.value;
    auto [known, isNew] = byKey.try_emplace(definition.key, aliases.size());
    Id id = known->second;
    if (isNew) {
      aliases.push_back({unusedName(definition.name), numbers.renumber(value)});
      byName[aliases.back().name] = id;
      addSpelling(value, id);
      addSpelling(withoutDistinctNumbers(value), id);
    } else if (definition.key != value) {
      numbers.identify(value, aliases[id].value);
    }
    aliases[id].precedesOps |= definition.precedesOps;
    return id;
  });
  for (uint64_t number : numbers.numbers())
    distinctNumbers.insert(number);
}

/// Works from the inside out, since a value is defined with the aliases of its
/// parts.
void DumpAliases::appendAbbreviated(StringRef line, std::string &result) const {
  auto abbreviateFrom = [&](size_t start) {
    StringRef value = StringRef(result).substr(start);
    auto find = [&](StringRef spelling) {
      auto found = bySpelling.find(spelling);
      return found == bySpelling.end() ? noId : found->second;
    };
    Id id =
        distinctNumbers.empty() ? noId : find(withoutDistinctNumbers(value));
    if (id = id == noId ? find(value) : id; id != noId)
      result.replace(start, std::string::npos, aliases[id].name);
  };
  // Where each value starts whose `>` has not come yet.
  SmallVector<size_t> open;
  size_t word = result.size();
  while (!line.empty()) {
    char c = line.front();
    bool startsWord = isInAlias(c) || StringRef("#!\"").contains(c);
    StringRef token = startsWord ? takeToken(line) : line.take_front();
    line = line.drop_front(token.size());
    bool isArrow = c == '>' && result.ends_with('-');
    bool isComparison = !startsWord && line.starts_with('=');
    if (c == '<' && !isComparison)
      open.push_back(word);
    word = result.size();
    result += token;
    if (c == '>' && !isArrow && !isComparison && !open.empty())
      abbreviateFrom(open.pop_back_val());
    else if ((c == '#' || c == '!') && !line.starts_with('<'))
      abbreviateFrom(word);
    if (!startsWord || !line.starts_with('<'))
      word = result.size();
  }
}

std::string DumpAliases::normalize(std::string dump) const {
  if (!hasDefinitions)
    return dump;
  DistinctRenumbering numbers(distinctNumbers);
  Spellings spellings =
      readDefinitions(dump, [&](const Definition &definition) {
        auto found = byKey.find(definition.key);
        if (found == byKey.end())
          return noId;
        if (definition.key != definition.value)
          numbers.identify(definition.value, aliases[found->second].value);
        return found->second;
      });
  std::string result;
  std::string renamed;
  result.reserve(dump.size());
  for (StringRef line : llvm::split(StringRef(dump).rtrim('\n'), '\n')) {
    if (definesAlias(line))
      continue;
    if (hasLocalScope && !aliases.empty()) {
      renamed.clear();
      appendRenamed(line, spellings, renamed);
      appendAbbreviated(renamed, result);
    } else {
      appendRenamed(line, spellings, result);
    }
    result += '\n';
  }
  return distinctNumbers.empty() ? result : numbers.renumber(result);
}

std::string DumpAliases::define(std::string ir) const {
  if (aliases.empty())
    return ir;
  std::vector<Id> used;
  DenseSet<Id> seen;
  auto addUsesIn = [&](StringRef text) {
    forEachToken(text, [&](StringRef, StringRef token) {
      if (auto found = byName.find(token);
          found != byName.end() && seen.insert(found->second).second)
        used.push_back(found->second);
    });
  };
  for (StringRef line : llvm::split(ir, '\n'))
    addUsesIn(line);
  // The list grows meanwhile.
  for (size_t next = 0; next < used.size();)
    addUsesIn(aliases[used[next++]].value);
  llvm::sort(used);

  std::string before;
  std::string after;
  for (Id id : used)
    (aliases[id].precedesOps ? before : after) +=
        aliases[id].name + " = " + aliases[id].value + "\n";
  size_t resources = ir.rfind("\n{-#\n");
  ir.insert(resources == std::string::npos ? ir.size() : resources + 1, after);
  return before + ir;
}

} // namespace lens
