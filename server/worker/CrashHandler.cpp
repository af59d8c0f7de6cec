// The handler may have interrupted `malloc`, so nothing here allocates.

#include "server/worker/CrashHandler.h"
#include "server/pool/CrashDump.h"
#include <charconv>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

namespace lens {

/// Of a deeper stack, the dump has both ends.
constexpr size_t innermostFrames = 512;
constexpr size_t outermostFrames = 128;

static std::atomic<const CrashScope *> scope;
alignas(16) static std::array<char, 256 << 10> handlerStack;

static void put(DumpEntry entry, StringRef name = "", StringRef file = "",
                uint64_t number = 0) {
  char kind = llvm::to_underlying(entry);
  std::array<char, 20> digits = {};
  char *end = number == 0
                  ? digits.data()
                  : std::to_chars(digits.begin(), digits.end(), number).ptr;
  for (StringRef field : {StringRef(&kind, 1), name, file,
                          StringRef(digits.data(), end - digits.data())}) {
    field = field.split('\0').first;
    std::ignore = write(workerDumpFile, field.data(), field.size());
    std::ignore = write(workerDumpFile, "", 1);
  }
}

static void putFrame(uintptr_t address) {
  auto putIfInside = [](dl_phdr_info *module, size_t, void *data) {
    uintptr_t offset = *static_cast<uintptr_t *>(data) - module->dlpi_addr;
    for (const auto &segment : ArrayRef(module->dlpi_phdr, module->dlpi_phnum))
      if (segment.p_type == PT_LOAD &&
          offset - segment.p_vaddr < segment.p_memsz) {
        put(DumpEntry::Frame, module->dlpi_name, "", offset);
        return 1;
      }
    return 0;
  };
  if (dl_iterate_phdr(putIfInside, &address) == 0)
    put(DumpEntry::Frame, "?", "", address);
}

/// The innermost frames are written at once, since a broken stack may crash the
/// unwinder.
static void putStack() {
  struct Walk {
    size_t depth = 0;
    std::array<uintptr_t, outermostFrames> latest = {};
  } walk;
  auto visit = [](_Unwind_Context *context, void *data) {
    auto &[depth, latest] = *static_cast<Walk *>(data);
    int wasInterrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &wasInterrupted);
    // The handler's own frames come first.
    if (address == 0 || (depth == 0 && wasInterrupted == 0))
      return _URC_NO_REASON;
    // A caller's address is that after its call.
    address -= wasInterrupted == 0;
    if (depth < innermostFrames)
      putFrame(address);
    latest[depth++ % outermostFrames] = address;
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(visit, &walk);
  size_t next = innermostFrames;
  if (walk.depth > next + outermostFrames) {
    next = walk.depth - outermostFrames;
    put(DumpEntry::Gap, "", "", next - innermostFrames);
  }
  for (; next < walk.depth; ++next)
    putFrame(walk.latest[next % outermostFrames]);
}

static void putWork(const CurrentWork::Summary &work) {
  auto putOp = [](DumpEntry entry, const CurrentWork::Op &op) {
    auto [file, line] = op.place();
    put(entry, op.name, file, line);
  };
  put(DumpEntry::InnerPass, work.innerPass);
  put(DumpEntry::Function, work.function);
  put(DumpEntry::Pattern, work.pattern);
  putOp(DumpEntry::Op, work.op);
  putOp(DumpEntry::Transform, work.transform);
  putOp(DumpEntry::LastTouched, work.lastTouched);
}

static void dump() {
  if (const CrashScope *current = scope) {
    putWork(current->work.summarize());
    putStack();
  }
  put(DumpEntry::End);
}

static void onDumpRequest(int) {
  const CrashScope *current = scope;
  if (current && pthread_equal(current->thread, pthread_self()) == 0)
    pthread_kill(current->thread, dumpSignal);
  else
    dump();
}

static void onCrash(int signal) {
  // Of several threads that crash, the first ends the process.
  static std::atomic_flag hasCrashed;
  while (hasCrashed.test_and_set())
    pause();
  dump();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void installCrashHandler() {
  fcntl(workerDumpFile, F_SETFD, FD_CLOEXEC);
  struct sigaction action = {};
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  // With all signals blocked, a fault in the handler ends the process.
  sigfillset(&action.sa_mask);
  action.sa_handler = onCrash;
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);
  action.sa_handler = onDumpRequest;
  sigaction(dumpSignal, &action, nullptr);
}

CrashScope::CrashScope() {
  stack_t stack{.ss_sp = handlerStack.data(), .ss_size = handlerStack.size()};
  sigaltstack(&stack, &earlierStack);
  scope = this;
}

CrashScope::~CrashScope() {
  scope = nullptr;
  sigaltstack(&earlierStack, nullptr);
}

} // namespace lens
