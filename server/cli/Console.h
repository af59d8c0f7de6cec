// Messages and progress on standard error.

#ifndef LENS_SERVER_CLI_CONSOLE_H
#define LENS_SERVER_CLI_CONSOLE_H

#include "lib/Pipeline/FilePipeline.h"
#include "lib/Syntax/Diagnostic.h"

namespace lens {

class Snapshot;

// These print a message, and give the exit status that goes with it.
int fail(Error error);
int wrongUsage(const Twine &message);
int failInPipeline(const PipelineError &error, const PipelineChoice &pipeline,
                   StringRef fileName);

void printWarning(const Twine &message);
void printNote(const Twine &message);
/// Prints them as a compiler does, with the line and a caret.
void printDiagnostics(const Snapshot &file, ArrayRef<Diagnostic> diagnostics);

/// Replaces the line of progress, if standard error is a terminal.
void showProgress(const Twine &activity);
void clearProgress();

} // namespace lens

#endif
