// The text of a function, and the values that are in scope at its end.

#ifndef LENS_TEST_SOUNDNESS_GENERATOR_WRITER_H
#define LENS_TEST_SOUNDNESS_GENERATOR_WRITER_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "test/soundness/Random.h"

namespace lens::soundness {

/// What the affine dialect accepts a value as. Each implies those before it.
enum class AffineRole : uint8_t { None, Dimension, Symbol };

struct Name {
  std::string text;
  mlir::Type type;
  AffineRole role = AffineRole::None;
  /// Whether it is likely to be fit for a trip count or a size.
  bool isSmall = false;
  /// The values that the sizes of a memref were made from, if all are known.
  std::vector<Name> sizes;

  friend raw_ostream &operator<<(raw_ostream &os, const Name &name) {
    return os << name.text;
  }
};

using Names = std::vector<Name>;

/// As in `%a, %b`.
std::string listNames(ArrayRef<Name> names);
/// As in `i8, index`.
std::string listTypes(ArrayRef<Name> names);
/// As in `%a, %b : i8, index`; or nothing.
std::string listOperands(ArrayRef<Name> names);
/// As in `%a: i8, %b: index`.
std::string listParameters(ArrayRef<Name> names);
/// As in `%r:2 = `; or nothing.
std::string assign(ArrayRef<Name> results);
SmallVector<mlir::Type> typesOf(ArrayRef<Name> names);

class Writer : public Random {
public:
  Writer(mlir::MLIRContext &context, uint64_t seed)
      : Random(seed), builder(&context), index(builder.getIndexType()),
        boolean(builder.getI1Type()) {}

  mlir::Builder builder;
  const mlir::Type index;
  const mlir::Type boolean;
  /// How many more statements the function has room for.
  int room = 0;
  bool usesMemory = false;
  bool usesGpu = false;
  unsigned loopDepth = 0;
  unsigned indexWidth = 64;

  unsigned widthOf(mlir::Type type) const;

  void line(const Twine &code);
  const std::string &text() const { return written; }

  /// New names, which are not in scope until they are offered.
  Name fresh(mlir::Type type, StringRef prefix = "%v");
  Names arguments(ArrayRef<mlir::Type> types);
  Names results(ArrayRef<mlir::Type> types);
  std::string freshLabel();
  /// Puts names in scope, or makes them the likeliest to be recalled.
  void offer(ArrayRef<Name> names);
  Name define(mlir::Type type, const Twine &op, bool isSmall = false);
  Name constant(mlir::Type type, int64_t value);
  /// Prefers what was offered last.
  std::optional<Name> recall(function_ref<bool(const Name &)> isFit);

  /// Writes a line that ends in a brace.
  void open(const Twine &header, ArrayRef<Name> arguments = {});
  /// Closes a region, and opens its sibling, as in `} else {`.
  void reopen(StringRef keyword);
  void close(ArrayRef<Name> results = {});
  void closeTo(unsigned outerDepth);
  unsigned depth() const { return regions.size(); }
  void allowBlocks() { regions.back().allowsBlocks = true; }
  bool allowsBlocks() const { return regions.back().allowsBlocks; }

  size_t scopeSize() const { return scope.size(); }
  /// Starts a block that sees only the first `visible` names of the scope.
  void startBlock(StringRef label, size_t visible,
                  ArrayRef<Name> arguments = {});

private:
  struct Region {
    size_t outerScopeSize;
    bool allowsBlocks = false;
  };

  std::string written;
  unsigned nameCount = 0;
  Names scope;
  SmallVector<Region> regions;
};

} // namespace lens::soundness

#endif
