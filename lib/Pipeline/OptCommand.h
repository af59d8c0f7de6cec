// The flags of `mlir-opt` and similar tools.

#ifndef LENS_PIPELINE_OPTCOMMAND_H
#define LENS_PIPELINE_OPTCOMMAND_H

#include "lib/Pipeline/Shell.h"

namespace lens {

struct OptFlag {
  enum class Kind : uint8_t {
    /// Any flag that `mlir-opt` does not have for itself.
    Pass,
    /// `--pass-pipeline`.
    Pipeline,
    /// It says how IR is read or checked.
    Setting,
    /// It says how IR is printed.
    Printing,
    Input,
    Output,
    /// It has no bearing on the IR, or on anything that a trace would show.
    Irrelevant,
    /// It has the tool report on its work, or write something besides text.
    Report,
    Plugin,
    /// It has the tool do something else than run all of its passes.
    Refused,
    /// A word that is neither a flag nor a file.
    Stray,
  };

  Kind kind = Kind::Pass;
  /// Without dashes.
  std::string name;
  /// Without the shell's quoting.
  std::string value;
  /// The flag and its value as they are written.
  std::string spelling;
  Range range;
  Range valueRange;

  /// Whether it is a switch that is set to false.
  bool isOff() const;
  bool runsPasses() const {
    return kind == Kind::Pass || kind == Kind::Pipeline;
  }
};

/// `name` has no dashes.
OptFlag::Kind classifyFlag(StringRef name);

/// Whether `word` names `mlir-opt`, or a tool of its kind.
bool isOptTool(StringRef word);

/// Whether `name` is that of `mlir-opt` itself, or of ours.
bool isStockTool(StringRef name);

/// Whether `text` starts with a flag, or with an `*-opt` tool and more.
bool isOptCommand(StringRef text);

std::vector<OptFlag> readFlags(ArrayRef<Word> arguments);

} // namespace lens

#endif
