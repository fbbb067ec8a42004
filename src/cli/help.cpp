// The manual's command reference is made from these texts. Keep them within 80 columns.
#include "cli/help.hpp"

namespace softcu::cli::help {

constexpr std::string_view overview = R"(usage: softcu COMMAND [ARGUMENT...]

softcu finds the CUDA components on this machine, picks a set that works
together, and gives programs the libraries that they lack.

Commands:
  find     Print the path of a CUDA library, tool or include folder
  explain  Show every copy of a component, and why each is taken or not
  list     Show every CUDA installation and what it holds
  compile  Compile a CUDA source file with NVRTC
  run      Run a program with the CUDA libraries that it lacks
  env      Print the variables that run would set, as shell commands
  build    Run a build, and link softcu in place of CUDA's libraries
  fix      Make Python packages find their CUDA libraries from now on
  doctor   Say whether CUDA or a program will run here, and how to fix it
  compare  Show how the machines of a cluster differ

Options:
  -h, --help  Show this help.
  --version   Show softcu's version.

Exit codes:
  0  Success.
  1  Something was not found, or failed.
  2  Wrong usage.

Run "softcu COMMAND --help" for a command's options and examples.
)";

constexpr std::string_view find =
    R"(usage: softcu find NAME [--headers] [--cuda-major N] [--min-version V] [--json]

Prints the path of the copy of a component that softcu would use. NAME is a
library (cublas, nvrtc, driver), a tool (nvcc, ptxas), a set of headers (cub)
or a library's file name (libnvrtc.so.13). If no copy will do, the error says
why and what to install.

Options:
  --headers        Find the component's include folder instead.
  --cuda-major N   Take only a copy for this CUDA major version, such as 12.
  --min-version V  Take only this version of the component or a later one.
  --json           Print the path, the version and the source as JSON.
  -h, --help       Show this help.

Examples:
  softcu find nvrtc
  softcu find cudart --headers --cuda-major 12
  softcu find cudnn --min-version 9.10 --json
)";

constexpr std::string_view explain =
    R"(usage: softcu explain NAME [--headers] [--cuda-major N] [--min-version V]
                      [--json]

Makes the same search as "softcu find", and shows every copy of the component
that it met, with the reason why that copy was taken or passed over. Use it
when softcu finds nothing, or picks a copy that you did not expect.

Options:
  --headers        Search for the component's include folder instead.
  --cuda-major N   Take only a copy for this CUDA major version, such as 12.
  --min-version V  Take only this version of the component or a later one.
  --json           Print the copies and the reasons as JSON.
  -h, --help       Show this help.

Examples:
  softcu explain cublas
  softcu explain nvrtc --cuda-major 12

Exit codes:
  0  A copy was taken.
  1  No copy will do. The explanation is printed all the same.
  2  Wrong usage.
)";

constexpr std::string_view list = R"(usage: softcu list [--json]

Shows every CUDA installation that softcu can see: toolkits, pip's wheels,
conda environments and the driver. Under each one are its libraries, tools and
headers, with their versions. The installations stand in the order in which
softcu searches them.

Options:
  --json      Print the list as JSON.
  -h, --help  Show this help.

Examples:
  softcu list
  softcu list --json
)";

constexpr std::string_view compile =
    R"(usage: softcu compile FILE.cu [--arch ARCH] [-o OUT] [-I DIR] [-D NAME[=VALUE]]
                      [--cuda-major N] [--json] [-- FLAG...]

Compiles the device code in FILE.cu to PTX or to a cubin, with NVRTC and the
CUDA headers that match it. It needs neither nvcc nor a GPU. If FILE.cu is "-",
the source is read from stdin. Each FLAG after "--" is passed to NVRTC.

Options:
  --arch ARCH      Compile for this architecture, such as sm_90 or compute_90.
                   Without it, PTX is for NVRTC's default architecture, and a
                   cubin is for the first GPU.
  -o OUT           Write to this file. Without it, PTX goes to stdout. A name
                   that ends in .ptx or .cubin picks that format. Any other
                   name gets a cubin if ARCH starts with sm_ or the driver is
                   too old for this NVRTC's PTX, and otherwise PTX.
  -I DIR           Search DIR for headers, after the source's own folder.
                   May be repeated.
  -D NAME[=VALUE]  Define a macro. May be repeated.
  --cuda-major N   Use the NVRTC of this CUDA major version, such as 12.
  --json           Print the format, the compiler and its log as JSON. Without
                   -o, the JSON also holds the PTX.
  -h, --help       Show this help.

Examples:
  softcu compile saxpy.cu
  softcu compile saxpy.cu --arch sm_90 -o saxpy.cubin
  softcu compile saxpy.cu -I include -D BLOCK=256 -- --use_fast_math
)";

constexpr std::string_view run =
    R"(usage: softcu run [--for NAME] [--no-bridges] [--toolkit] [--alias-cuda]
                  [--cuda-major N] -- PROGRAM [ARGUMENT...]

Runs a program that was built without softcu, and gives it the CUDA libraries
that it would not find. softcu reads which libraries the program needs, and puts
a folder of links to them first on LD_LIBRARY_PATH. (On Windows it changes
PATH.) If the program is Python, softcu reads the packages in its environment.

Where the machine has a library only for another CUDA major version, the program
may get a bridge, which is a small library that passes each call on. Each bridge
is named on stderr. If a need cannot be met, softcu warns and starts the program
all the same.

Options:
  --for NAME      Also provide what NAME needs. NAME is a program that PROGRAM
                  starts, a plug-in's file or a Python package. It may also be
                  the soname of a library that PROGRAM opens, such as
                  libcublas.so.12. May be repeated.
  --no-bridges    Provide only real libraries.
  --toolkit       Also point CUDA_HOME, CUDA_PATH and PATH at a CUDA toolkit,
                  for a program that compiles as it runs. Linux only.
  --alias-cuda    Make Python import softcu in place of cuda.bindings and
                  cuda.pathfinder. This needs the softcu that pip installs.
  --cuda-major N  Take libraries of this CUDA major version, such as 12.
  -h, --help      Show this help.

Examples:
  softcu run -- ./app --size 1024
  softcu run -- python transcribe.py
  softcu run --for ./app -- sh start.sh

Exit codes:
  Once the program has started, the exit code is the program's own. Before that:
  1  The program could not be prepared or started.
  2  Wrong usage.
)";

constexpr std::string_view env =
    R"help(usage: softcu env [--for NAME] [--no-bridges] [--toolkit] [--cuda-major N]
                  [--json]

Prints shell commands that set the variables which "softcu run" would set, so
that every program you then start from that shell finds the CUDA libraries.
Without --for, it provides one set of libraries that work together, and no
bridges.

Options:
  --for NAME      Provide what NAME needs. NAME is a program, a plug-in's file,
                  a Python package, or a soname such as libcublas.so.12. May be
                  repeated.
  --no-bridges    Provide only real libraries, and never a bridge to a library
                  of another CUDA major version.
  --toolkit       Also point CUDA_HOME, CUDA_PATH and PATH at a CUDA toolkit.
                  Linux only.
  --cuda-major N  Take libraries of this CUDA major version, such as 12.
  --json          Print the variables and their values as JSON.
  -h, --help      Show this help.

Examples:
  eval "$(softcu env)"
  eval "$(softcu env --for ./app --toolkit)"
)help";

constexpr std::string_view build =
    R"(usage: softcu build [--library NAME] [--toolkit [--cuda-major N]]
                    -- COMMAND [ARGUMENT...]

Runs a build as it stands, and makes every link in it take softcu in place of
CUDA's libraries. The programs then start on a machine without CUDA, and open
each library at its first call. At the end, softcu lists what it switched and
warns of what it could not. This command works only on Linux.

Only the links change, so a build that is up to date has nothing to switch.
Remove its programs and shared libraries first; the object files can stay.

Options:
  --library NAME  Also switch this library. Name it as you would for -l. May be
                  repeated.
  --toolkit       First point CUDA_HOME, CUDA_PATH and PATH at a CUDA toolkit.
                  If CUDA comes from wheels or conda, softcu makes a folder of
                  links that has a toolkit's layout.
  --cuda-major N  With --toolkit, take this CUDA major version, such as 12.
  -h, --help      Show this help.

Examples:
  softcu build -- make
  softcu build --toolkit --cuda-major 13 -- cmake --build build

Exit codes:
  Once the build has started, the exit code is the build's own. Before that:
  1  The build could not be prepared or started.
  2  Wrong usage.
)";

constexpr std::string_view fix = R"(usage: softcu fix [PACKAGE...] [--dry-run] [--json]
       softcu fix --undo [PACKAGE...] [--dry-run] [--json]
       softcu fix --list [--json]

Makes Python packages find their CUDA libraries from now on, in every program
that uses this Python environment. softcu stores a small hook in site-packages.
When a fixed package is imported, the hook loads the libraries that the package
would not find, or bridges to those of another CUDA major version. The package's
own files do not change.

Without a PACKAGE, every package that needs help and can get it is fixed. A
PACKAGE that you name is fixed even if it needs no help yet. Give the name that
you import, or pip's name. First install softcu with pip in the same
environment.

Options:
  --dry-run   Show what would happen, and change nothing.
  --list      Show each stored fix, and what it would do now.
  --undo      Remove the fixes of the named packages, or all fixes.
  --json      Print the outcome for each package as JSON.
  -h, --help  Show this help.

Examples:
  softcu fix
  softcu fix ctranslate2 --dry-run
  softcu fix --list
  softcu fix --undo ctranslate2

Exit codes:
  0  Success. A missing driver is only a warning.
  1  A package cannot be helped (the others are still fixed), or the fixes
     cannot be read or stored.
  2  Wrong usage.
)";

constexpr std::string_view doctor =
    R"(usage: softcu doctor [PROGRAM | PACKAGE] [--all] [--no-probes] [--redact]
                     [--timeout SECONDS] [--json | --framed]
       softcu doctor [OPTION...] --watch -- COMMAND [ARGUMENT...]

Says whether CUDA will run on this machine. Given a program, a plug-in's file or
a Python package, it says whether that will run, by reading its files. The
verdict comes first, then each problem with its fix, worst first.

The doctor also runs probes, which start the driver, open the libraries, compile
a kernel and run it on the first GPU. Each probe is a process of its own, so a
library that crashes or hangs is reported like any other problem.

Options:
  --all              With a program or package, also show and probe the
                     components that it does not use.
  --no-probes        Run no probes; only read files.
  --timeout SECONDS  Give each probe this long. The default is 30.
  --redact           Hide the names of users and of the host, so that you can
                     share the report.
  --json             Print the report as JSON. It is one line unless stdout is
                     a terminal.
  --framed           Print the report for "softcu compare", as short lines that
                     survive when a cluster's launcher mixes its tasks' output.
  --watch            Run COMMAND to its end, and report each CUDA library that
                     it or its children asked for. This needs Linux with glibc.
  -h, --help         Show this help.

Examples:
  softcu doctor
  softcu doctor ./app
  softcu doctor torch --redact --json
  softcu doctor --watch -- python train.py

Exit codes:
  0  The report has no error. With --framed, any report gives 0, since a
     launcher may end the other tasks when one fails.
  1  The report has an error, or no report could be made.
  2  Wrong usage.
)";

constexpr std::string_view compare = R"(usage: softcu compare [FILE...] [--json]

Reads the doctor's reports from many machines, and groups the machines that are
alike. It takes the largest group as the usual one, and shows how each other
group differs from it: in the driver, the GPUs, the libraries or the problems.

Each FILE holds any number of reports from "softcu doctor --json" or from
"softcu doctor --framed". Without a FILE, or for "-", they are read from stdin.
The labels that srun, mpirun, kubectl and pdsh put before each line may stay.

Options:
  --json      Print the groups and their differences as JSON.
  -h, --help  Show this help.

Examples:
  srun softcu doctor --framed | softcu compare
  softcu compare reports/*.json

Exit codes:
  0  Every report was read, whether or not the machines differ.
  1  A file or a report could not be read. The others are still compared.
  2  Wrong usage.
)";

}  // namespace softcu::cli::help
