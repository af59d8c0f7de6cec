// Random choices, and the text of the program that they add up to.

#ifndef LENS_TEST_DIFFERENTIAL_GENERATOR_WRITER_H
#define LENS_TEST_DIFFERENTIAL_GENERATOR_WRITER_H

#include "mlir/IR/Builders.h"
#include "test/differential/Generator/Generator.h"
#include <map>
#include <random>

namespace lens::differential {

/// Both ends are included.
struct Range {
  int64_t first;
  int64_t last;

  bool isEmpty() const { return last < first; }
};

/// Writes the body of `@kernel`, and the `@main` that calls it. Values are
/// handled by name. Make one random choice per statement: compilers differ in
/// the order of arguments, and a seed must give the same program with each.
class Writer {
public:
  Writer(mlir::MLIRContext &context, uint64_t seed)
      : builder(&context), engine(seed) {}

  mlir::Builder builder;

  int64_t between(int64_t first, int64_t last);
  bool chance(int percent) { return between(1, 100) <= percent; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, choices.size() - 1)];
  }
  SmallVector<int64_t, 4> permutation(int64_t size);

  /// Records that the program has one of the required features.
  void note(const Twine &feature) { features.insert(feature.str()); }
  void noteIf(bool holds, const Twine &feature);

  std::string freshName(StringRef prefix = "%v");
  void line(const Twine &text);
  /// Writes an op with one result, and returns its name.
  std::string define(const Twine &op);

  /// Writes a line that ends in a brace. The region is open until `closeTo`.
  void open(const Twine &header);
  void closeTo(unsigned outerDepth);
  unsigned depth() const { return openRegions; }
  /// Opens a region that never runs, which no pass can know.
  void openDeadRegion();
  /// Opens a loop over a part of `range`, and returns its variable.
  std::string openLoop(Range range, bool isAffine);
  /// Whether one more loop would keep the program quick to run.
  bool hasRoomForLoop() const { return openRegions < 3; }

  std::string constant(mlir::TypedAttr value);
  /// A value that the kernel receives from `@main`, so that no pass knows it.
  std::string argument(mlir::TypedAttr value);
  /// The same for the result of an op that is written into `@main`.
  std::string argument(const Twine &op, mlir::Type type);
  /// An index in `range` that no pass knows. May open a loop.
  std::string opaqueIndex(Range range);
  /// The same, or else a constant.
  std::string index(Range range);

  /// A value of `type` that differs from what memory holds.
  std::string freshValue(mlir::Type type);
  void observe(StringRef value, mlir::Type type);
  void fill(StringRef memref, mlir::Type type);
  /// A filled buffer that `@main` allocates, and passes to the kernel.
  std::string bufferArgument(mlir::MemRefType type);

  /// Makes `@main` call the kernel on each of `count` threads. `attributes` are
  /// the kernel's.
  void runOnThreads(int64_t count, const Twine &attributes);
  /// Gives each buffer argument the attribute `llvm.noalias`.
  void markBuffersDistinct() { areBuffersDistinct = true; }
  using Parameter = std::pair<std::string, mlir::Type>;
  /// Moves the lines so far to a function, which takes `own` and the kernel's
  /// arguments so far. Returns the text of a call with the same names.
  std::string outline(StringRef visibility, SmallVector<Parameter> own);

  Program finish() const;
  /// Only the lines of the kernel, for a caller that writes the rest.
  Program finishBody() const { return {kernelBody, features}; }

private:
  /// Returns the name of the function without a body that has this signature.
  std::string declare(StringRef role, const std::string &signature);
  /// The text of a call that takes `value`.
  std::string consume(StringRef role, StringRef value, mlir::Type type);
  /// The texts of a call of the lines so far, and of the function for them.
  std::pair<std::string, std::string>
  printFunction(StringRef visibility, StringRef name,
                ArrayRef<Parameter> all) const;

  std::mt19937_64 engine;
  std::set<std::string> features;
  unsigned names = 0;
  unsigned openRegions = 0;
  std::map<std::string, std::string> declared;
  std::string declarations;
  std::string mainBody;
  std::string kernelBody;
  std::string callAttributes;
  std::string kernelAttributes;
  SmallVector<Parameter> parameters;
  bool areBuffersDistinct = false;
};

} // namespace lens::differential

#endif
