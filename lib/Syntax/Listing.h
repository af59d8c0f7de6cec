// Text with its syntax index: the ops, regions, blocks and names of IR in any
// dialect, whether or not it parses.

#ifndef LENS_SYNTAX_LISTING_H
#define LENS_SYNTAX_LISTING_H

#include "lib/Syntax/Text.h"
#include "llvm/ADT/Sequence.h"
#include <map>

namespace lens {

/// An index into one of a listing's arrays, which are all in textual order.
using Id = uint32_t;
constexpr Id noId = ~Id{0};

/// Regions nested deeper than this are not indexed.
constexpr unsigned maxRegionDepth = 1000;

enum class OpKind : uint8_t {
  Plain,
  Function,
  /// A module of some kind, which holds functions.
  Container,
  /// Not an op, but the definition of an alias, or a `{-# #-}` section.
  Declaration,
};

/// The kind of an op, as far as its name tells.
OpKind classifyOp(StringRef name);
/// Whether an op names its region's argument after its first operand, as
/// `OpAsmPrinter::shadowRegionArgs` does. Nothing in the text shows that.
bool shadowsOperand(StringRef name);

struct OpSyntax {
  Range range;
  /// Without the quotes of the generic form.
  Range name;
  Id parent = noId;
  Id block = noId;
  /// One past the last op nested in this one.
  Id nestedEnd = noId;
  Id firstRegion = noId;
  /// The name of the symbol that it defines.
  Id symbol = noId;
  OpKind kind = OpKind::Plain;
};

struct RegionSyntax {
  /// With the braces. A chunk is a region without them, and without an op.
  Range range;
  Id op = noId;
};

struct BlockSyntax {
  /// The label with its arguments. Empty if the block has none.
  Range header;
  Id region = noId;
};

enum class NameKind : uint8_t { Value, Block, Symbol, Alias };

enum class NameRole : uint8_t {
  Use,
  Definition,
  /// A value that an op's header defines for its regions, as a loop does.
  Binding,
};

/// One occurrence of a name.
struct Name {
  Range range;
  /// The innermost op and region around it. A label is part of the parent op.
  Id op = noId;
  Id region = noId;
  /// The occurrence that defines the name. A definition gives itself, unless
  /// it repeats a symbol or an alias.
  Id definition = noId;
  NameKind kind = NameKind::Value;
  NameRole role = NameRole::Use;

  bool isUse() const { return role == NameRole::Use; }
};

struct Chunk {
  Range range;
  Id region = noId;
  Id firstOp = 0;
  Id endOp = 0;
};

/// Where each of an index's arrays stands.
struct IndexPlace {
  Id op = 0;
  Id region = 0;
  Id block = 0;
  Id name = 0;
};

/// A function whose part of the index follows from its own text alone, so that
/// the next version can take it over.
struct ReusableFunction {
  IndexPlace begin;
  IndexPlace end;
  /// All the text that was looked at. It may end past the chunk.
  Range read;
  Offset lastToken = 0;
  unsigned depth = 0;
  /// Whether it was itself taken over.
  bool isReused = false;
};

struct SyntaxIndex {
  std::vector<Chunk> chunks;
  std::vector<OpSyntax> ops;
  std::vector<RegionSyntax> regions;
  std::vector<BlockSyntax> blocks;
  std::vector<Name> names;
  /// From a region and a symbol without its `@`, to the name that defines it.
  DenseMap<std::pair<Id, StringRef>, Id> symbols;
  /// What those symbols stand for that are written with escapes.
  std::map<Id, std::string> unescapedSymbols;
  std::vector<ReusableFunction> reusableFunctions;

  IndexPlace endPlace() const;
};

/// Immutable once built, so it can be read on any thread.
class Listing : public SyntaxIndex {
  std::shared_ptr<const Text> sharedText;

public:
  /// An `earlier` version makes this quicker, and changes nothing else.
  explicit Listing(std::shared_ptr<const Text> source,
                   const Listing *earlier = nullptr);
  explicit Listing(std::string source)
      : Listing(std::make_shared<Text>(std::move(source))) {}

  const Text &text;

  StringRef opName(Id op) const { return text[ops[op].name]; }
  /// Whether the op's name is in quotes.
  bool isGeneric(Id op) const {
    return text.str().take_front(ops[op].name.begin).ends_with("\"");
  }
  /// Whether a value's definition is an op's result, and no region's argument.
  bool isResult(const Name &value) const {
    return value.role == NameRole::Definition &&
           value.op != regions[value.region].op;
  }
  /// The `#1` that follows `name` in `%x#1`; or nothing.
  StringRef resultSuffix(const Name &name) const;
  /// The symbol that `op` defines, without `@` and quotes; or nothing.
  StringRef symbolOf(Id op) const;
  /// A symbol's name, without `@` and quotes.
  StringRef symbolSpelling(Id name) const;
  /// The name that defines `symbol` in `region`, or in one around it.
  Id lookUpSymbol(Id region, StringRef symbol) const;
  Id parentRegion(Id region) const;
  /// The region that holds `op`.
  Id regionOf(Id op) const { return blocks[ops[op].block].region; }
  /// The outermost op around `op` that is not a container; or else `op`.
  Id memberAround(Id op) const;
  /// The ops in `[first, end)` that are not nested in one another.
  std::vector<Id> siblings(Id first, Id end) const;
  std::vector<Id> childrenOf(Id op) const {
    return siblings(op + 1, ops[op].nestedEnd);
  }
  /// Whether any other op refers to the symbol of `op`.
  bool isUsedOutside(Id op) const;
  /// How many real ops there are.
  size_t opCount() const;

  Id chunkAt(Offset offset) const;
  /// The innermost op around `offset`.
  Id opAt(Offset offset) const;
  /// The outermost function on the line of `offset`.
  Id functionAt(Offset offset) const;
  /// The name under a cursor at `offset`.
  Id nameAt(Offset offset) const;
  llvm::iota_range<Id> namesIn(Range range) const;
  /// All occurrences of the name that `definition` defines.
  std::vector<Id> occurrencesOf(Id definition) const;
};

/// The op on the line of `offset`, or `noId` for a line with only blanks, a
/// comment or an alias.
Id opOnLine(const Listing &listing, Offset offset);
/// The same for a line counted from 0, which may be past the end.
Id opAtLineNumber(const Listing &listing, unsigned line);

/// The last part of an op's name, which every spelling of it has.
inline StringRef mnemonicOf(StringRef name) {
  return name.substr(name.rfind('.') + 1);
}

} // namespace lens

#endif
