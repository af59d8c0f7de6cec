// Reads the command lines of `mlir-opt` and similar tools. Nothing is ever run.

#ifndef LENS_PIPELINE_OPTCOMMAND_H
#define LENS_PIPELINE_OPTCOMMAND_H

#include "lib/Syntax/Text.h"

namespace lens {

struct OptFlag {
  enum class Kind : uint8_t {
    Pass,
    /// `--pass-pipeline`.
    Pipeline,
    GenericForm,
    Locations,
    LocalScope,
    VerifyEach,
    Split,
    /// A file, or a flag that has no bearing on the IR.
    Irrelevant,
    /// A word that is neither a flag nor a file.
    Stray,
  };

  Kind kind = Kind::Pass;
  std::string name;
  /// Without the shell's quoting.
  std::string value;
  Range range;
  Range valueRange;

  bool isOn() const {
    return value != "0" && !StringRef(value).equals_insensitive("false");
  }
};

/// `name` has no dashes.
OptFlag::Kind classifyFlag(StringRef name);

/// Whether `word` names `mlir-opt`, or a tool of its kind.
bool isOptTool(StringRef word);

/// Whether `text` starts with a flag, or with an `*-opt` tool and more.
bool isOptCommand(StringRef text);

/// The flags of the first `*-opt` in a shell command, and of those that it
/// pipes into. Flags that lead the text count as a command. Fails with a
/// `PipelineError`.
Expected<std::vector<OptFlag>> readOptCommand(StringRef command);

} // namespace lens

#endif
