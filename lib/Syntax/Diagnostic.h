#ifndef LENS_SYNTAX_DIAGNOSTIC_H
#define LENS_SYNTAX_DIAGNOSTIC_H

#include "lib/Syntax/Text.h"

namespace lens {

enum class Severity : uint8_t { Error, Warning, Remark };

inline StringRef nameOf(Severity severity) {
  constexpr std::array<StringRef, 3> names = {"error", "warning", "remark"};
  return names[llvm::to_underlying(severity)];
}

struct Note {
  std::string message;
  std::optional<Range> range;

  bool operator==(const Note &) const = default;
};

/// A message about some text. The range is absent if it has no place there.
struct Diagnostic {
  Severity severity = Severity::Error;
  std::string message;
  std::optional<Range> range;
  std::vector<Note> notes;

  bool isError() const { return severity == Severity::Error; }
  bool operator==(const Diagnostic &) const = default;
};

inline Diagnostic makeErrorDiagnostic(std::string message,
                                      std::optional<Range> range = {}) {
  return {Severity::Error, std::move(message), range, {}};
}

/// Moves the places of diagnostics in a text that starts at `offset` in
/// another.
inline void shiftDiagnostics(std::vector<Diagnostic> &diagnostics,
                             Offset offset) {
  auto shift = [&](std::optional<Range> &range) {
    if (range)
      range = {range->begin + offset, range->end + offset};
  };
  for (Diagnostic &diagnostic : diagnostics) {
    shift(diagnostic.range);
    for (Note &note : diagnostic.notes)
      shift(note.range);
  }
}

/// Null if there is none.
inline const Diagnostic *findError(ArrayRef<Diagnostic> diagnostics) {
  const auto *found =
      llvm::find_if(diagnostics, std::mem_fn(&Diagnostic::isError));
  return found == diagnostics.end() ? nullptr : found;
}

inline Diagnostic firstError(ArrayRef<Diagnostic> diagnostics) {
  const Diagnostic *found = findError(diagnostics);
  return found ? *found : makeErrorDiagnostic("it gave no reason");
}

} // namespace lens

#endif
