// LLVM's vocabulary types, made available without a prefix.

#ifndef LENS_SUPPORT_LLVM_H
#define LENS_SUPPORT_LLVM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

namespace lens {

using llvm::ArrayRef;
using llvm::createStringError;
using llvm::DenseMap;
using llvm::DenseSet;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;
using llvm::function_ref;
using llvm::raw_ostream;
using llvm::SmallVector;
using llvm::StringLiteral;
using llvm::StringRef;
using llvm::Twine;

} // namespace lens

#endif
