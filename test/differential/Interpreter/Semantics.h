// The table of what each op does. A family of dialects fills it from one file.

#ifndef LENS_TEST_DIFFERENTIAL_INTERPRETER_SEMANTICS_H
#define LENS_TEST_DIFFERENTIAL_INTERPRETER_SEMANTICS_H

#include "test/differential/Interpreter/Interpreter.h"
#include "llvm/ADT/StringMap.h"

namespace lens::differential {

struct Semantics {
  mlir::DialectRegistry dialects;
  llvm::StringMap<std::function<void(Interpreter &, mlir::Operation *)>> ops;

  template <typename Op>
  void define(void (*meaning)(Interpreter &, Op)) {
    ops[Op::getOperationName()] = [meaning](Interpreter &in,
                                            mlir::Operation *op) {
      meaning(in, llvm::cast<Op>(op));
    };
  }
};

void defineAffine(Semantics &semantics);
void defineArith(Semantics &semantics);
void defineControlFlow(Semantics &semantics);
void defineGPU(Semantics &semantics);
void defineMemRef(Semantics &semantics);
void defineVector(Semantics &semantics);
void defineVectorValues(Semantics &semantics);

/// The lane that the binary op called `name`, such as "arith.addi", gives.
llvm::APInt combine(Interpreter &in, StringRef name, mlir::Type type,
                    const llvm::APInt &lhs, const llvm::APInt &rhs);

} // namespace lens::differential

#endif
