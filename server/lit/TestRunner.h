// Runs the RUN lines of a test without a shell. The only programs that start
// are the user's own tool and our workers, and no file is written.

#ifndef LENS_SERVER_LIT_TESTRUNNER_H
#define LENS_SERVER_LIT_TESTRUNNER_H

#include "server/lit/CheckRunner.h"
#include "server/lit/OptRunner.h"
#include "server/lit/TestResult.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// For the versions of one file, and for one thread at a time.
class TestRunner {
public:
  explicit TestRunner(WorkerPool &workers)
      : workers(workers), opt(workers), fileCheck{workers} {}

  /// Fails only if it is cancelled.
  Expected<TestResult> run(const Snapshot &file, const std::stop_token &stop);

  size_t chunksRun() const { return opt.chunksRun; }

private:
  WorkerPool &workers;
  OptRunner opt;
  CheckRunner fileCheck;
};

} // namespace lens

#endif
