#include "lib/Diff/KeyedListing.h"
#include "llvm/Support/xxhash.h"

namespace lens {

KeyedListing::KeyedListing(std::shared_ptr<const Text> source)
    : Listing(std::move(source)) {
  unsigned lines = text.lineOf(text.str().rtrim().size()) + 1;
  lineOfName.reserve(names.size());
  for (unsigned line : llvm::seq(lines)) {
    Range range = text.line(line);
    firstName.push_back(lineOfName.size());
    while (lineOfName.size() < names.size() &&
           names[lineOfName.size()].range.begin < range.end)
      lineOfName.push_back(line);
    StringRef content = text[range].ltrim();
    owner.push_back(content.empty() ? noId : opAt(text.rangeOf(content).begin));
  }
  firstName.push_back(lineOfName.size());
  computeShapes(lines);
  computeLineages();
}

bool KeyedListing::startsOp(unsigned line) const {
  return owner[line] != noId && ops[owner[line]].kind != OpKind::Declaration &&
         ops[owner[line]].range.begin >= text.line(line).begin;
}

Key KeyedListing::keyOfAlias(Id name) const {
  Id definition = names[name].definition;
  return definition == noId ? llvm::xxh3_64bits(text[names[name].range])
                            : shape[lineOfName[definition]];
}

void KeyedListing::computeShapes(unsigned lines) {
  shape.resize(lines);
  std::string buffer;
  // The aliases of locations are defined after the ops that use them.
  for (bool declarations : {true, false})
    for (unsigned line : llvm::seq(lines))
      if (declarations ==
          (owner[line] != noId && ops[owner[line]].kind == OpKind::Declaration))
        computeShape(line, buffer);
}

void KeyedListing::computeShape(unsigned line, std::string &buffer) {
  Range rest = text.rangeOf(text[text.line(line)].ltrim());
  // The comment after a label names its predecessors by number.
  if (text[rest].starts_with('^'))
    if (size_t colon = text[rest].rfind(":  // "); colon != StringRef::npos)
      rest.end = rest.begin + colon + 1;
  buffer.clear();
  for (Id id : llvm::seq(firstName[line], firstName[line + 1])) {
    const Name &name = names[id];
    if (name.kind == NameKind::Symbol || name.range.end > rest.end)
      continue;
    buffer += text[{rest.begin, name.range.begin + 1}];
    rest.begin = name.range.end;
    if (name.kind == NameKind::Alias && name.isUse())
      buffer += llvm::utohexstr(keyOfAlias(id));
  }
  buffer += text[rest];
  shape[line] = llvm::xxh3_64bits(buffer);
}

void KeyedListing::computeLineages() {
  struct OpState {
    /// Tells apart the ops of functions that look alike.
    Key scope = 0;
    Key lineage = 0;
    unsigned lines = 0;
  };
  std::vector<OpState> states(ops.size());
  lineage = role = shape;
  for (unsigned line : llvm::seq(lineCount())) {
    Id op = owner[line];
    if (op == noId || ops[op].kind == OpKind::Declaration)
      continue;
    OpState &state = states[op];
    StringRef symbol = symbolOf(op);
    bool isLast = ops[op].range.end <= text.line(line).end && state.lines > 0;
    role[line] = llvm::hash_combine(symbol.empty() ? opName(op) : symbol,
                                    isLast ? ~0U : state.lines);
    if (state.lines++ > 0) {
      lineage[line] = llvm::hash_combine(state.lineage, shape[line]);
      continue;
    }

    Id parent = ops[op].parent;
    state.scope = parent == noId ? 0 : states[parent].scope;
    if (!symbol.empty())
      state.scope = llvm::hash_combine(state.scope, symbol);
    Key key = llvm::hash_combine(state.scope, shape[line]);
    for (Id id : llvm::seq(firstName[line], firstName[line + 1])) {
      Id definition = names[id].definition;
      if (names[id].kind != NameKind::Value || definition >= firstName[line])
        continue;
      unsigned from = lineOfName[definition];
      // The arguments of a function outlive changes to its signature, and those
      // of nested loops differ even if the loops look alike.
      const Name &defined = names[definition];
      Key origin = lineage[from];
      if (!startsOp(from) || ops[owner[from]].symbol != noId)
        origin = role[from];
      else if (defined.role == NameRole::Binding)
        origin += text.indentationAt(defined.range.begin).size();
      key = llvm::hash_combine(key, origin, definition - firstName[from]);
    }
    lineage[line] = state.lineage = key;
  }
}

} // namespace lens
