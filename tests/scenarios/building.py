"""What the tests of `softcu build` share."""

from harness import FAKES, PREFIX, assert_free_of_cuda, fake_library, run

SOFTCU = PREFIX / "bin/softcu"
NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}

# `work` returns the status of one cuBLAS call if that fails, and otherwise the fake's value.
CALLER = """int cublasGetProperty(int, int*);
int work(void) { int value = 0, status = cublasGetProperty(0, &value); return status ? status : value; }
"""
MAIN = "int work(void); int main(void) { return work(); }\n"
ABSENT, PRESENT = 1, 42


def linkable(path, source="", *flags):
    """A fake library, with the name that -l looks for beside it."""
    fake_library(path, source, *flags)
    plain = path.with_name(path.name.partition(".so")[0] + ".so")
    if plain != path:
        plain.symlink_to(path.name)
    return path


def fake_cublas(folder, major=13, more=""):
    source = f"int cublasGetProperty(int what, int* value) {{ *value = {PRESENT}; return 0; }}"
    return linkable(folder / f"libcublas.so.{major}", source + more)


def build(*command, options=(), **keywords):
    return run(SOFTCU, "build", *options, "--", *command, **keywords)


def link(source, output, *flags, compiler=("gcc", "-w", "-xc"), **keywords):
    """Compiles and links under `softcu build`, and gives what that printed."""
    words = [*compiler, "-", "-xnone", "-o", output.name, *flags]
    return build(*words, stdin=source, cwd=output.parent, **keywords).stderr


def assert_switched(program, library):
    """`program` returns what CALLER's function does."""
    assert_free_of_cuda(program)
    run(program, code=ABSENT, SOFTCU_DISABLE=1)
    run(program, code=PRESENT, SOFTCU_CUBLAS_PATH=library, **NO_DRIVER)


def fake_runtime(release):
    return next((FAKES / release).glob("libcudart.so.*"))


# Every kind of argument, in registers and on the stack, a variadic call and a result in memory.
SIGNATURES = """
typedef struct { long a, b, c; } Large;
typedef struct { float x, y; } Pair;
double mixed(long a, double b, long c, float d, long e, long f, long g, long h, long i, long j, long k,
             double l, double m, double n, double o, double p, double q, double r, Large s, Pair t);
Large large(Large given, int more);
double variadic(int count, ...);
"""
CALLEES = (
    SIGNATURES
    + """#include <stdarg.h>
double mixed(long a, double b, long c, float d, long e, long f, long g, long h, long i, long j, long k,
             double l, double m, double n, double o, double p, double q, double r, Large s, Pair t) {
  double all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s.a, s.b, s.c, t.x, t.y};
  for (int at = 0; at < 23; ++at) if (all[at] != at + 1) return -at;
  return 0.5;
}
Large large(Large given, int more) { given.c += more; return given; }
double variadic(int count, ...) {
  va_list list; va_start(list, count);
  double sum = 0; while (count--) sum += va_arg(list, double);
  return sum;
}"""
)
# A function's first call takes a different path from its later ones.
CALLS = (
    SIGNATURES
    + """int printf(const char*, ...);
int main(void) {
  for (int round = 0; round < 2; ++round) {
    printf("%g ", mixed(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18,
                        (Large){19, 20, 21}, (Pair){22, 23}));
    printf("%ld %g;", large((Large){1, 2, 3}, 4).c, variadic(3, 1.0, 2.0, 4.5));
  }
}"""
)
CALLS_OUTPUT = "0.5 7 7.5;" * 2
