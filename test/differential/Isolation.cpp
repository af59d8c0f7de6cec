#include "test/differential/Isolation.h"
#include "llvm/Support/Process.h"
#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>

namespace lens::differential {

/// Only there to end a hang: a job takes milliseconds.
constexpr unsigned secondsPerJob = 60;

[[noreturn]] static void serve(int descriptor, size_t first, size_t count,
                               function_ref<std::string(size_t)> job) {
  llvm::sys::Process::PreventCoreFiles();
  llvm::raw_fd_ostream answers(descriptor, /*shouldClose=*/false);
  for (size_t number = first; number < count; ++number) {
    alarm(secondsPerJob);
    std::string answer = job(number);
    // The write may wait for as long as the parent is busy.
    alarm(0);
    answers << answer << '\n';
    answers.flush();
  }
  _exit(0);
}

void runIsolated(
    size_t count, function_ref<std::string(size_t)> job,
    function_ref<void(size_t, std::optional<StringRef>)> onAnswer) {
  for (size_t next = 0; next < count;) {
    llvm::outs().flush();
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
      llvm::reportFatalUsageError("cannot start a child process");
    if (child == 0) {
      close(ends[0]);
      serve(ends[1], next, count, job);
    }
    close(ends[1]);

    FILE *answers = fdopen(ends[0], "r");
    char *line = nullptr;
    size_t capacity = 0;
    while (getline(&line, &capacity, answers) > 0)
      onAnswer(next++, line);
    free(line);
    fclose(answers);
    waitpid(child, nullptr, 0);
    if (next < count)
      onAnswer(next++, std::nullopt);
  }
}

} // namespace lens::differential
