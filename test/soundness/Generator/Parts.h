// The parts that a function is made of. Each writes the ops that it needs.

#ifndef LENS_TEST_SOUNDNESS_GENERATOR_PARTS_H
#define LENS_TEST_SOUNDNESS_GENERATOR_PARTS_H

#include "test/soundness/Generator/Writer.h"

namespace lens::soundness {

// Generator.cpp

/// Up to `most` statements of any kind.
void writeStatements(Writer &w, int most);

// Scalars.cpp

mlir::Type someType(Writer &w);
/// Not `i1`, which cannot count.
mlir::Type someCountingType(Writer &w);
SmallVector<mlir::Type> someTypes(Writer &w, int most);
Name someConstant(Writer &w, mlir::Type type);
Name someValue(Writer &w, mlir::Type type);
Names someValues(Writer &w, ArrayRef<mlir::Type> types);
/// Likely to be between 0 and a few dozen.
Name smallValue(Writer &w, mlir::Type type);
Name positiveValue(Writer &w, mlir::Type type);
/// `name` is the one in arith, such as "addi". Its twin in index may be
/// written.
Name binary(Writer &w, StringRef name, const Name &lhs, const Name &rhs);
Name addConstant(Writer &w, const Name &value, int64_t amount);
Name compare(Writer &w, StringRef predicate, const Name &lhs, const Name &rhs);
Name select(Writer &w, const Name &condition, const Name &ifTrue,
            const Name &ifFalse);
Name someCondition(Writer &w);
void writeArithmetic(Writer &w);
void writeExtendedArithmetic(Writer &w);
void writeCast(Writer &w);
void writeSelect(Writer &w);

// Affine.cpp

/// A map with its operands, for a bound of `affine.for`.
std::string someAffineBound(Writer &w, bool isUpper);
/// A set with its operands, for `affine.if`.
std::string someAffineCondition(Writer &w);
void writeAffineMap(Writer &w);
void writeLinearize(Writer &w);
void writeDelinearize(Writer &w);

// Branches.cpp

/// As in `^bb1(%a : i8)`.
std::string successor(StringRef label, ArrayRef<Name> operands);
/// As in ` -> (i8)`; or nothing.
std::string arrow(ArrayRef<Name> results);
void writeIf(Writer &w);
void writeIndexSwitch(Writer &w);
void writeBlocks(Writer &w);

// Loops.cpp

void writeFor(Writer &w);
void writeParallel(Writer &w);
void writeWhile(Writer &w);
void writeBlockLoop(Writer &w);

// Memory.cpp

mlir::MemRefType someMemRefType(Writer &w);
Name someMemRef(Writer &w);
Name sizeOf(Writer &w, const Name &memref, unsigned dim);
void writeAllocation(Writer &w);
void writeSubview(Writer &w);
void writeReshape(Writer &w);
void writeShapeQuery(Writer &w);

// Accesses.cpp

/// Mostly 0. Added to a limit, it makes an access that is off by one.
int64_t someOffByOne(Writer &w);
/// Opens an `scf.for`, and returns its variable.
Name openLoop(Writer &w, const Name &from, const Name &to, int64_t step);
/// Opens loops or guards, under which an index is mostly below `size`.
Name openIndex(Writer &w, const Name &size);
/// Opens an `affine.for` over each dimension, and returns the indices. Each
/// mostly leaves room for the length that lines up with it, from the last.
Names openAffineIndices(Writer &w, const Name &memref,
                        ArrayRef<int64_t> lengths);
void writeAccess(Writer &w);
void writeAffineAccess(Writer &w);

// Vectors.cpp

/// 1 unless `lengths`, which end at the last dimension, reach back to `dim`.
int64_t lengthAlong(ArrayRef<int64_t> lengths, int64_t rank, int64_t dim);
Name zeroOf(Writer &w, mlir::Type vector);
void writeVectorAccess(Writer &w);

// Kernels.cpp

/// As in ` attributes {gpu.known_block_size = ...}`; or nothing.
std::string someKnownSizes(Writer &w);
void writeGpuId(Writer &w);
void writeLaunch(Writer &w);
void writeLinalgGeneric(Writer &w);

} // namespace lens::soundness

#endif
