#ifndef LENS_TEST_DIFFERENTIAL_WARP_WARPWRITER_H
#define LENS_TEST_DIFFERENTIAL_WARP_WARPWRITER_H

#include "test/differential/Generator/Writer.h"
#include "test/differential/Interpreter/Datum.h"

namespace lens::differential {

/// Writes a kernel of warp ops. It starts from the type of a value that it
/// wants, picks an op that gives it, and then wants that op's operands.
class WarpWriter {
public:
  WarpWriter(mlir::MLIRContext &context, uint64_t seed) : out(context, seed) {}

  Program writeProgram();
  static ArrayRef<StringLiteral> requiredFeatures();

private:
  struct Named {
    std::string name;
    mlir::Type type;
  };
  struct Memory {
    std::string name;
    mlir::MemRefType type;
    /// The place of the first name for the same elements.
    size_t original = 0;
    bool isTouchedOutside = false;
    /// `name` holds one of this type for each warp.
    bool isForAllWarps = false;
  };
  /// The operands and attributes that a read and a write have in common.
  struct Transfer {
    std::string place;
    std::string mask;
    std::string attributes;
    mlir::MemRefType type;
  };
  using Yields = SmallVector<mlir::Type>;

  /// The names of the ids that every thread has.
  struct Ids {
    std::string thread;
    std::string lane;
    std::string warp;
  };

  // Workgroups.cpp
  void pickWorkgroup();
  void writeIds();
  void writeCaller();
  /// An index below `end` that differs from warp to warp.
  std::string writeWarpIndex(int64_t end);
  std::string writeWarpCondition();
  /// Lets `write` write into a place that only some warps reach.
  void writeDivergent(function_ref<void()> write);

  // Programs.cpp
  Indices pickShape();
  mlir::Type pickType();
  mlir::Type pickShare(mlir::Type whole);
  std::string writeLaneValue(mlir::Type type);
  SmallVector<Named> writeWarpOp();
  std::string writeWarpOpInFlow(std::string carried);
  void writeLoopOfWarpOps();
  void writeBranchOfWarpOps();
  void writeWarpOps();
  void writeStatements(int64_t most);
  std::string writeFor(mlir::Type wanted);
  std::string writeIf(mlir::Type wanted);
  /// Writes the rest of a region that has been opened, and closes it.
  void writeBody(ArrayRef<Named> arguments, StringRef terminator,
                 const Yields &yields);
  /// Opens an op with a region. Its results have no place in `visible` yet.
  SmallVector<Named> openOp(const Twine &header, const Yields &results);

  // Expressions.cpp
  std::string value(mlir::Type type);
  std::string indexBelow(int64_t end);
  std::string writeLeaf(mlir::Type type);
  std::string writeScalar(mlir::Type type);
  std::string writeVector(mlir::VectorType type);
  std::string writeConstant(mlir::Type type);
  std::string writeCast(const std::string &indices, mlir::Type type);
  std::string writeElementwise(mlir::Type type);
  std::string writeMask(mlir::VectorType type);
  std::string writeBroadcast(mlir::VectorType type);
  std::string writeTranspose(mlir::VectorType type);
  std::string writeShapeCast(mlir::VectorType type);
  std::string writeExtract(mlir::Type type);
  std::string writeInsert(mlir::VectorType type);
  std::string writeExtractSlice(mlir::VectorType type);
  std::string writeInsertSlice(mlir::VectorType type);
  std::string writeReduction(mlir::Type type);
  std::string writePosition(ArrayRef<int64_t> sizes);
  std::string define(StringRef op, const Twine &rest);

  // Memory.cpp
  void writeWorkgroupBuffer();
  void writePrivateBuffer(const Memory &memory);
  /// The type of a buffer that has one of type `own` for each warp.
  mlir::MemRefType forAllWarps(mlir::MemRefType own) const;
  Memory writeWarpsPart(Memory memory);
  Memory pickMemory(mlir::Type element, ArrayRef<int64_t> extents,
                    bool mustFit);
  std::string writePlace(const Memory &memory, ArrayRef<int64_t> extents);
  Transfer writeTransfer(mlir::VectorType type, bool isRead);
  std::string writeRead(mlir::Type type);
  void writeStore(mlir::Type type);
  void writeOutsideAccess();

  Writer out;
  int64_t warpSize = 0;
  int64_t warps = 1;
  int64_t subgroupSize = 0;
  Indices block;
  bool hasDistinctBuffers = false;
  std::string kernelAttributes;
  Ids ids;
  /// One that the kernel makes on each thread, if it has a name.
  Memory privateBuffer;
  mlir::Type element;
  /// Few shapes, so that values and buffers often match.
  SmallVector<Indices> shapes;
  SmallVector<Named> visible;
  SmallVector<Named> observed;
  SmallVector<Memory> memories;
  /// How many ops wait for their operands.
  unsigned depth = 0;
};

/// `type`, a vector or a scalar, with another element.
mlir::Type withElement(mlir::Type type, mlir::Type element);
mlir::VectorType withShape(mlir::VectorType type, ArrayRef<int64_t> shape);

} // namespace lens::differential

#endif
