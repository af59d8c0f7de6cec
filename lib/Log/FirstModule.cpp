#include "lib/Log/FirstModule.h"
#include <set>

namespace lens {

namespace {

struct ModuleText {
  StringRef head;
  /// The symbol of each member, and its lines.
  std::vector<std::pair<std::string, StringRef>> members;
};

} // namespace

static ModuleText splitModule(StringRef ir) {
  ModuleText module;
  for (StringRef line : llvm::split(ir, '\n')) {
    StringRef content = line.ltrim();
    if (content.empty())
      continue;
    size_t indentation = line.size() - content.size();
    if (module.head.empty() && !line.starts_with('#') && !line.starts_with('!'))
      module.head = line;
    else if (indentation == 2 && !StringRef("}^").contains(content.front()))
      module.members.emplace_back(keyOfLine(content).symbol, line);
    else if (indentation >= 2 && !module.members.empty())
      module.members.back().second =
          ir.slice(module.members.back().second.begin() - ir.begin(),
                   line.end() - ir.begin());
  }
  return module;
}

static void addReferences(StringRef text, std::set<std::string> &symbols) {
  for (size_t at = text.find('@'); at != StringRef::npos;
       at = text.find('@', at + 1))
    symbols.insert(symbolOnLine(text.substr(at)));
}

bool isRestOfModuleNew(StringRef dumped, StringRef result) {
  ModuleText before = splitModule(dumped);
  ModuleText after = splitModule(result);
  std::multiset<std::string> known;
  for (const std::string &symbol : llvm::make_first_range(before.members))
    known.insert(symbol);
  std::set<std::string> oldReferences;
  std::set<std::string> newReferences;
  addReferences(dumped, oldReferences);
  std::vector<std::string> others;
  for (auto &[symbol, text] : after.members) {
    if (known.extract(symbol))
      addReferences(text, newReferences);
    else
      others.push_back(std::move(symbol));
  }
  // A pass that adds no member has hardly set the module's attributes.
  if (others.empty())
    return before.head == after.head;
  return llvm::all_of(others, [&](const std::string &symbol) {
    return !symbol.empty() && newReferences.contains(symbol) &&
           !oldReferences.contains(symbol);
  });
}

} // namespace lens
