#include "os/loader_traits.hpp"

#include <gnu/libc-version.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/version.hpp"

namespace softcu::os {
namespace {

#ifdef __x86_64__
/// The processor's x86-64 level, such as 3 for x86-64-v3. Only two features of each level are
/// tested, since every processor that has those has the rest.
int processor_level() {
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt")) return 1;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 2;
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") ? 4 : 3;
}

bool is_intel() { return __builtin_cpu_is("intel"); }
#else
int processor_level() { return 1; }
bool is_intel() { return false; }
#endif

bool gains_rights(const std::string& program, uid_t user, gid_t group) {
  struct stat facts {};
  struct statvfs volume {};
  if (::stat(program.c_str(), &facts) != 0 || ::statvfs(program.c_str(), &volume) != 0 ||
      (volume.f_flag & ST_NOSUID) != 0) {
    return false;
  }
  return ((facts.st_mode & S_ISUID) != 0 && facts.st_uid != user) ||
         ((facts.st_mode & S_ISGID) != 0 && facts.st_gid != group) ||
         (user != 0 && ::getxattr(program.c_str(), "security.capability", nullptr, 0) > 0);
}

}  // namespace

base::Strings hwcaps_folders() {
  base::Strings folders;
  if (base::Version(::gnu_get_libc_version()) < base::Version("2.33")) return folders;
  for (int level = processor_level(); level >= 2; --level) {
    folders.push_back("glibc-hwcaps/x86-64-v" + std::to_string(level));
  }
  return folders;
}

std::string loader_platform() {
  // On these processors, glibc uses "haswell" instead of the platform name that the kernel gives.
  if (is_intel() && processor_level() >= 3) return "haswell";
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* name = reinterpret_cast<const char*>(::getauxval(AT_PLATFORM));
  return name != nullptr ? name : "";
}

bool starts_in_secure_mode(const std::string& program) {
  return gains_rights(program, ::getuid(), ::getgid());
}

bool may_start_in_secure_mode(const std::string& program) {
  return gains_rights(program, ~uid_t{0}, ~gid_t{0});
}

}  // namespace softcu::os
