// All that we know of the wording of MLIR's messages. Check it on an upgrade.

#ifndef LENS_SYNTAX_MLIRMESSAGES_H
#define LENS_SYNTAX_MLIRMESSAGES_H

#include "lib/Support/LLVM.h"

namespace lens::messages {

inline bool isIllegalOp(StringRef message) {
  return message.starts_with("failed to legalize operation");
}

/// For an op, or for a value that cannot be cast.
inline bool isFailedConversion(StringRef message) {
  return message.starts_with("failed to legalize");
}

inline bool isWrongOperandType(StringRef message) {
  return message.contains("but got");
}

inline bool isMissingOpName(StringRef message) {
  return message == "expected operation name in quotes";
}

inline bool isInvalidElementType(StringRef message) {
  return message == "invalid memref element type" ||
         message.contains("VectorElementTypeInterface");
}

inline bool isCurrentOpNote(StringRef message) {
  return message.starts_with("see current operation");
}

inline bool isUnmetExpectation(StringRef message) {
  return message.starts_with("expected ") &&
         message.ends_with("\" was not produced");
}

/// `--verify-diagnostics` puts "unexpected remark: " or the like before a
/// message that no comment announces.
inline StringRef withoutUnexpected(StringRef message) {
  auto [lead, rest] = message.split(": ");
  return llvm::is_contained({"unexpected error", "unexpected warning",
                             "unexpected remark", "unexpected note"},
                            lead)
             ? rest
             : message;
}

/// For the output of a program, in which LLVM's signal handler has run.
inline bool tellsOfCrash(StringRef output) {
  return output.contains("Stack dump");
}

// These give the name that the message is about, or nothing for another
// message.

inline StringRef unknownDialect(StringRef message) {
  return message.consume_front("Dialect `") &&
                 message.contains("' not found for custom op")
             ? message.split('\'').first
             : "";
}

inline StringRef unknownOp(StringRef message) {
  return message.consume_front("custom op '") &&
                 message.consume_back("' is unknown")
             ? message
             : "";
}

inline StringRef unknownPassOption(StringRef message) {
  return message.split("no such option ").second.trim();
}

} // namespace lens::messages

#endif
