#include "lib/Document/UnknownDialects.h"
#include "lib/Syntax/Dialects.h"
#include "lib/Syntax/MLIRMessages.h"
#include "mlir/IR/MLIRContext.h"

namespace lens {

/// The dialect of the first type in `text` that is of none of the `known`.
static StringRef unknownTypeIn(StringRef text, ArrayRef<StringRef> known) {
  for (StringRef type : llvm::drop_begin(llvm::split(text, '!'))) {
    StringRef dialect =
        type.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    if (type.drop_front(dialect.size()).starts_with(".") &&
        !llvm::is_contained(known, dialect))
      return dialect;
  }
  return "";
}

static StringRef missingDialectIn(const Diagnostic &error, StringRef text,
                                  ArrayRef<StringRef> known) {
  StringRef message = error.message;
  if (StringRef dialect = messages::unknownDialect(message); !dialect.empty())
    return dialect;

  // Only a type's own dialect can say which other spellings are the same type,
  // which ops take it, and whether it may be an element.
  if (StringRef dialect = unknownTypeIn(message, known); !dialect.empty())
    return dialect;
  if (!error.range || !messages::isInvalidElementType(message))
    return "";
  StringRef element = text.substr(error.range->begin).split('>').first;
  bool isAlias = element.contains('!') && !element.contains('.');
  return unknownTypeIn(isAlias ? text : element, known);
}

static StringRef dialectMistypedAs(StringRef name, ArrayRef<StringRef> known) {
  // This is a CIRCT dialect, not a typo for `emitc`.
  if (name == "emit")
    return "";
  const auto *meant = llvm::find_if(known, [&](StringRef dialect) {
    return dialect.size() > 3 && name.edit_distance(dialect) == 1;
  });
  return meant == known.end() ? "" : *meant;
}

void downgradeUnknownDialect(Diagnostic &error, StringRef text,
                             mlir::MLIRContext &context) {
  auto warn = [&](std::string message) {
    error = {Severity::Warning, std::move(message), error.range};
  };
  // Other projects add their own ops to this dialect.
  if (StringRef op = messages::unknownOp(error.message);
      op.starts_with("transform."))
    return warn(("the op '" + op + "'" + notLoadedWarning).str());

  std::vector<StringRef> known = context.getAvailableDialects();
  StringRef dialect = missingDialectIn(error, text, known);
  if (dialect.empty())
    return;
  if (StringRef meant = dialectMistypedAs(dialect, known); !meant.empty())
    error = makeErrorDiagnostic(formatv("{0}. Did you mean '{1}'?",
                                        StringRef(error.message).trim(), meant),
                                error.range);
  else
    warn(unknownDialectWarning(dialect));
}

} // namespace lens
