// A seccomp filter stops each call that could act outside, and hands it to a
// thread that is not confined. So we learn what was tried, even if the caller
// would pass over the failure. That thread judges a path by its name. Landlock,
// where the kernel has it, also judges the file that the name leads to.

#include "server/worker/Sandbox.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include <climits>
#include <fcntl.h>
#include <filesystem>
#include <future>
#include <linux/landlock.h>
#include <poll.h>
#include <pthread.h>
#include <seccomp.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace lens {
namespace {

constexpr int none = -1;

/// A system call that is stopped, with the positions of its arguments. One that
/// has two paths is listed twice.
struct WatchedCall {
  const char *name;
  int path = none;
  /// The folder that the path starts from; or without a path, the file itself.
  int descriptor = none;
  /// Of `open`. With these, it is stopped only if they ask for writing.
  int flags = none;
  OutsideCall::Kind kind = OutsideCall::Kind::Write;
};

} // namespace

// clang-format off
constexpr auto watchedCalls = std::to_array<WatchedCall>({
    {"execve", 0, none, none, OutsideCall::Kind::Start},
    {"execveat", 1, 0, none, OutsideCall::Kind::Start},
    {"socket", none, none, none, OutsideCall::Kind::Socket},
    {"open", 0, none, 1}, {"openat", 1, 0, 2}, {"creat", 0},
    {"truncate", 0}, {"truncate64", 0},
    {"mkdir", 0}, {"mkdirat", 1, 0}, {"mknod", 0}, {"mknodat", 1, 0},
    {"rmdir", 0}, {"unlink", 0}, {"unlinkat", 1, 0},
    {"rename", 0}, {"renameat", 1, 0}, {"renameat2", 1, 0},
    {"rename", 1}, {"renameat", 3, 2}, {"renameat2", 3, 2},
    {"link", 0}, {"linkat", 1, 0}, {"link", 1}, {"linkat", 3, 2},
    {"symlink", 1}, {"symlinkat", 2, 1},
    {"chmod", 0}, {"fchmod", none, 0}, {"fchmodat", 1, 0}, {"fchmodat2", 1, 0},
    {"chown", 0}, {"lchown", 0}, {"fchown", none, 0}, {"fchownat", 1, 0},
    {"utime", 0}, {"utimes", 0}, {"futimesat", 1, 0}, {"utimensat", 1, 0},
    {"setxattr", 0}, {"lsetxattr", 0}, {"fsetxattr", none, 0},
    {"removexattr", 0}, {"lremovexattr", 0}, {"fremovexattr", none, 0},
});
// clang-format on

/// A filter cannot see what these do. Their users fall back on the calls above.
constexpr std::array hiddenCalls = {"openat2", "io_uring_setup"};
constexpr rlim_t maxStackBytes = 256 << 20;

std::string OutsideCall::describe() const {
  if (kind == Kind::Socket)
    return "open a socket";
  if (kind == Kind::Start)
    return "start " + (path.empty() ? "a program" : path);
  return "write " + (path.empty() ? "a file" : path);
}

static int landlockVersion() {
  return static_cast<int>(syscall(SYS_landlock_create_ruleset, nullptr, 0,
                                  LANDLOCK_CREATE_RULESET_VERSION));
}

/// Returns 0, or a negative error number.
static int applyLandlock(const std::string &scratch) {
  int version = landlockVersion();
  if (version < 1)
    return 0;
  // Each version adds one right, which the installed header may not name.
  constexpr uint64_t lastOfFirstVersion = LANDLOCK_ACCESS_FS_MAKE_SYM;
  uint64_t writing =
      ((lastOfFirstVersion << std::min(version, 3)) - 1) &
      ~(LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
        LANDLOCK_ACCESS_FS_READ_DIR);
  landlock_ruleset_attr handled{.handled_access_fs = writing};
  auto rules = static_cast<int>(
      syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0));
  if (rules < 0)
    return -errno;
  llvm::scope_exit closeRules([&] { close(rules); });
  auto allow = [&](const char *path, uint64_t rights) {
    landlock_path_beneath_attr rule{rights, open(path, O_PATH | O_CLOEXEC)};
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
  };
  allow(scratch.c_str(), writing);
  allow("/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE);
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                 syscall(SYS_landlock_restrict_self, rules, 0) == 0
             ? 0
             : -errno;
}

/// Returns the descriptor on which the stopped calls arrive, or a negative
/// error number.
static int applySeccomp() {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  llvm::scope_exit releaseFilter([&] { seccomp_release(filter); });
  int status = seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1);
  auto add = [&](uint32_t action, const char *name,
                 ArrayRef<scmp_arg_cmp> conditions = {}) {
    // No architecture has all of them.
    if (int number = seccomp_syscall_resolve_name(name);
        number >= 0 && status == 0)
      status = seccomp_rule_add_array(filter, action, number, conditions.size(),
                                      conditions.data());
  };
  for (const char *name : hiddenCalls)
    add(SCMP_ACT_ERRNO(ENOSYS), name);
  for (const WatchedCall &call : watchedCalls) {
    if (call.flags == none)
      add(SCMP_ACT_NOTIFY, call.name);
    else
      for (scmp_datum_t flag : {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC})
        add(SCMP_ACT_NOTIFY, call.name,
            scmp_arg_cmp{static_cast<unsigned>(call.flags), SCMP_CMP_MASKED_EQ,
                         flag, flag});
  }
  if (status == 0)
    status = seccomp_load(filter);
  return status == 0 ? seccomp_notify_fd(filter) : status;
}

static std::optional<std::string> readString(pid_t owner, uint64_t address) {
  std::string text(PATH_MAX, '\0');
  int memory =
      open(formatv("/proc/{0}/mem", owner).str().c_str(), O_RDONLY | O_CLOEXEC);
  ssize_t size =
      pread(memory, text.data(), text.size(), static_cast<off_t>(address));
  close(memory);
  if (size <= 0)
    return std::nullopt;
  return text.substr(0, text.find('\0'));
}

/// As an absolute path. Nothing if the system hides the caller's memory.
static std::optional<fs::path> pathOf(const seccomp_notif &request,
                                      const WatchedCall &call) {
  auto caller = static_cast<pid_t>(request.pid);
  std::optional<std::string> path = "";
  if (call.path != none && request.data.args[call.path] != 0)
    path = readString(caller, request.data.args[call.path]);
  if (!path || path->starts_with('/'))
    return path;
  int descriptor = call.descriptor == none
                       ? AT_FDCWD
                       : static_cast<int>(request.data.args[call.descriptor]);
  std::error_code ignored;
  fs::path start = fs::read_symlink(
      descriptor == AT_FDCWD
          ? formatv("/proc/{0}/cwd", caller).str()
          : formatv("/proc/{0}/fd/{1}", caller, descriptor).str(),
      ignored);
  return path->empty() ? start : start / *path;
}

/// Whether opening it gives the caller no access that it does not have already.
static bool namesOwnStream(StringRef path) {
  return llvm::is_contained({"/dev/null", "/dev/stdout", "/dev/stderr"},
                            path) ||
         ((path.consume_front("/dev/fd/") ||
           path.consume_front("/proc/self/fd/")) &&
          llvm::all_of(path, llvm::isDigit));
}

static bool isInside(const fs::path &path, const std::string &scratch) {
  std::error_code ignored;
  return !scratch.empty() &&
         (fs::weakly_canonical(path, ignored).string() + '/')
             .starts_with(fs::canonical(scratch, ignored).string() + '/');
}

static std::optional<OutsideCall> findOutsideCall(const seccomp_notif &request,
                                                  const std::string &scratch) {
  for (const WatchedCall &call : watchedCalls) {
    if (seccomp_syscall_resolve_name(call.name) != request.data.nr)
      continue;
    OutsideCall outside{call.kind, static_cast<pid_t>(request.pid)};
    if (call.kind == OutsideCall::Kind::Socket)
      return outside;
    std::optional<fs::path> path = pathOf(request, call);
    outside.path = path.value_or("").lexically_normal();
    bool isOpen = call.flags != none;
    bool isHarmless = path ? isInside(*path, scratch) ||
                                 (isOpen && namesOwnStream(path->native()))
                           : isOpen && landlockVersion() > 0;
    if (call.kind == OutsideCall::Kind::Start || !isHarmless)
      return outside;
  }
  return std::nullopt;
}

/// Answers the calls on `listener` until `finished` can be read.
static void supervise(int listener, int finished, const std::string &scratch,
                      function_ref<bool(const OutsideCall &)> allows) {
  std::array<pollfd, 2> events = {{{listener, POLLIN}, {finished, POLLIN}}};
  while (events[1].revents == 0) {
    if (poll(events.data(), events.size(), -1) <= 0 ||
        (events[0].revents & POLLIN) == 0)
      continue;
    seccomp_notif *request = nullptr;
    seccomp_notif_resp *response = nullptr;
    if (seccomp_notify_alloc(&request, &response) == 0 &&
        seccomp_notify_receive(listener, request) == 0) {
      std::optional<OutsideCall> outside = findOutsideCall(*request, scratch);
      response->id = request->id;
      if (outside && !allows(*outside))
        response->error = -EACCES;
      else
        response->flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
      seccomp_notify_respond(listener, response);
    }
    seccomp_notify_free(request, response);
  }
}

static Error cannotConfine(int code) {
  bool isUnsupported =
      llvm::is_contained({ENOSYS, EINVAL, EOPNOTSUPP, EPERM, EBUSY}, code);
  return createStringError(
      "cannot confine passes: " + llvm::sys::StrError(code) +
      (isUnsupported ? ". That takes seccomp in Linux 5.5 or later. Without "
                       "it, give the pipeline with -p"
                     : ""));
}

/// Passes recurse over the IR, so it gets as much stack as the main thread.
/// Returns 0, or an error number.
static int startThread(pthread_t &thread, function_ref<void()> &body) {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes,
                            std::min(stack.rlim_cur, maxStackBytes));
  int failure = pthread_create(
      &thread, &attributes,
      [](void *function) -> void * {
        (*static_cast<function_ref<void()> *>(function))();
        return nullptr;
      },
      &body);
  pthread_attr_destroy(&attributes);
  return failure;
}

/// Returns the previous value.
static std::optional<std::string>
setTemporaryFolder(const std::optional<std::string> &folder) {
  std::optional<std::string> old;
  if (const char *value = getenv("TMPDIR"))
    old = value;
  if (folder)
    setenv("TMPDIR", folder->c_str(), /*replace=*/1);
  else
    unsetenv("TMPDIR");
  return old;
}

Error runInSandbox(StringRef scratch, function_ref<Error()> work,
                   function_ref<bool(const OutsideCall &)> allows) {
  std::string folder = scratch.str();
  int finished = eventfd(0, EFD_CLOEXEC);
  if (finished < 0)
    return cannotConfine(errno);
  std::optional<std::string> usualFolder = setTemporaryFolder(folder);

  // Both kinds of limit hold for one thread, and can never be lifted from it.
  std::promise<int> confinement;
  std::future<int> confinedBy = confinement.get_future();
  std::optional<Error> outcome;
  auto confineAndWork = [&] {
    int status = applyLandlock(folder);
    int listener = status < 0 ? status : applySeccomp();
    confinement.set_value(listener);
    if (listener >= 0)
      outcome.emplace(work());
    eventfd_write(finished, 1);
  };
  function_ref<void()> body = confineAndWork;
  pthread_t confined{};
  int listener = -startThread(confined, body);
  if (listener == 0) {
    listener = confinedBy.get();
    if (listener >= 0)
      supervise(listener, finished, folder, allows);
    pthread_join(confined, nullptr);
  }

  setTemporaryFolder(usualFolder);
  close(finished);
  if (listener < 0)
    return cannotConfine(-listener);
  close(listener);
  // The library remembers the listener, and would not ask for another.
  seccomp_reset(nullptr, 0);
  return std::move(*outcome);
}

} // namespace lens
