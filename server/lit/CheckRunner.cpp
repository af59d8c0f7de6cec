#include "server/lit/CheckRunner.h"

namespace lens {

Expected<CheckedBlock> CheckRunner::run(const FileCheckCommand &command,
                                        const Text &checks, const Text &input,
                                        const std::stop_token &stop) {
  FileCheckJob job{command, input.str().str()};
  for (const auto *generation : {&blocks.recent, &blocks.earlier})
    for (const auto &[key, block] : *generation)
      job.known.emplace(key, block.captured);
  FileCheckJob::Reply reply;
  if (Error error =
          workers.run(std::move(job), checks.str(), stop,
                      [&](FileCheckJob::Reply given, const std::string &) {
                        reply = std::move(given);
                      }))
    return createStringError("FileCheck has not ended: " +
                             toString(std::move(error)));

  CheckedBlock whole{.passes = true};
  for (FileCheckJob::Block &placed : reply) {
    if (placed.checked)
      blocks.recent[placed.key] = std::move(*placed.checked);
    const CheckedBlock &block = *blocks.find(placed.key);
    whole.passes &= block.passes;
    for (CheckResult result : block.results) {
      if (result.checkLine)
        *result.checkLine += placed.checkLine;
      result.inputLine += placed.inputLine;
      whole.results.push_back(std::move(result));
    }
  }
  return whole;
}

} // namespace lens
