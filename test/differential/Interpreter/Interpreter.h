// A reference interpreter that stops at the first undefined behaviour.
// See docs/differential-testing.md for the meaning that it gives to accesses.

#ifndef LENS_TEST_DIFFERENTIAL_INTERPRETER_INTERPRETER_H
#define LENS_TEST_DIFFERENTIAL_INTERPRETER_INTERPRETER_H

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/OpDefinition.h"
#include "test/differential/Interpreter/Datum.h"
#include <functional>
#include <unordered_map>

namespace lens::differential {

using Data = SmallVector<Datum, 1>;

/// How a client watches a run, and takes part in it. Each is optional.
struct Hooks {
  /// Sees each result and block argument, every time that it is computed.
  std::function<void(mlir::Value, const Datum &)> onValue;
  /// Sees what `vector.print` prints.
  std::function<void(mlir::Value, const Datum &)> onPrint;
  /// Sees the addresses that a prefetch or a GPU op touches.
  std::function<void(const Buffer &, ArrayRef<int64_t> addresses)> onTouch;
  /// Sees each element that is read or written.
  std::function<void(const Buffer &, int64_t address, bool isWrite)> onAccess;
  /// Stands in for functions that have no body.
  std::function<Data(mlir::Operation *call, StringRef callee,
                     ArrayRef<Datum> arguments)>
      onExternalCall;
  /// Sees each op before it runs, and returns whether it has run the op itself.
  std::function<bool(mlir::Operation *)> onOp;
  /// Marks poison instead of stopping at it. `onOp` must then pass it on.
  bool allowsPoison = false;
  /// Says whether to go on after a fault, with poison for the op's results.
  std::function<bool(mlir::Operation *, StringRef reason)> forgives;
};

/// After a fault, every method still returns something of the right shape, so
/// an op's semantics need not check. The run ends with that op.
class Interpreter {
public:
  /// `indexWidth` is at most 64.
  explicit Interpreter(Hooks hooks = {}, unsigned indexWidth = 64)
      : hooks(std::move(hooks)), indexWidth(indexWidth) {}

  /// Adds the dialects whose ops can be run.
  static void registerDialects(mlir::DialectRegistry &registry);

  /// Runs the body of a function, in a frame of its own.
  Data call(mlir::Region &body, ArrayRef<Datum> arguments);
  /// Why the run stopped early, with the op and its line. Empty if it did not.
  const std::string &fault() const { return firstFault; }
  /// All that was allocated, in order, freed or not.
  ArrayRef<std::shared_ptr<Buffer>> buffers() const { return allocated; }

  // The rest serves the semantics of ops.

  const Hooks hooks;
  /// An index is cut to this many bits as it becomes a value.
  const unsigned indexWidth;

  /// Returns the operands of the terminator that leaves the region.
  Data run(mlir::Region &region, ArrayRef<Datum> arguments = {});
  /// Called by a terminator, to go on in `block`.
  void jump(mlir::Block *block, mlir::ValueRange operands);
  void fail(const Twine &reason);
  /// The results of the running op are poison.
  void poison(const Twine &reason);
  bool failed() const { return !firstFault.empty(); }

  const Datum &get(mlir::Value value) const;
  Data getAll(mlir::ValueRange values) const;
  const Lanes &lanes(mlir::Value value) const { return get(value).lanes; }
  const Descriptor &memref(mlir::Value value) const {
    return get(value).memref;
  }
  int64_t integer(mlir::OpFoldResult value) const;
  Indices integers(ArrayRef<mlir::OpFoldResult> values) const;
  Indices indices(mlir::ValueRange values) const;
  /// For where overflow is undefined behaviour.
  int64_t add(int64_t lhs, int64_t rhs);
  int64_t multiply(int64_t lhs, int64_t rhs);
  /// `inputs` are the map's dimensions, then its symbols.
  Indices apply(mlir::AffineMap map, ArrayRef<int64_t> inputs);

  void set(mlir::Value value, Datum datum);
  void setAll(mlir::ValueRange values, ArrayRef<Datum> data);

  std::shared_ptr<Buffer> allocate(Buffer buffer);
  /// The address of an element, each of whose indices must be in range.
  int64_t locate(const Layout &layout, ArrayRef<int64_t> indices);
  /// The address `distance` elements on from `start`, for an op that spans
  /// several. It may pass the end of a row, but not of the memref.
  int64_t locateFrom(const Layout &layout, ArrayRef<int64_t> start,
                     int64_t distance);
  Lanes read(const Descriptor &memref, int64_t address);
  void write(const Descriptor &memref, int64_t address,
             ArrayRef<llvm::APInt> element);

private:
  using Frame = std::unordered_map<const void *, Datum>;

  void execute(mlir::Operation &op);
  Lanes *findCell(const Descriptor &memref, int64_t address, bool isWrite);

  Frame frame;
  unsigned callDepth = 0;
  uint64_t steps = 0;
  mlir::Operation *current = nullptr;
  bool makesPoison = false;
  mlir::Block *successor = nullptr;
  std::string firstFault;
  std::vector<std::shared_ptr<Buffer>> allocated;
};

/// The line that a parsed op came from, or 0.
unsigned lineOf(mlir::Location location);

} // namespace lens::differential

#endif
