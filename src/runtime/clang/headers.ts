// The parts of the C library that narrowc builds in, as headers. The system's own describe another machine.

const UNARY = `acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs
  floor lgamma log log10 log1p log2 logb nearbyint rint round roundeven rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc`;
const BINARY = "atan2 atan2pi copysign fdim fmax fmaximum fmin fminimum fmod hypot nextafter pow remainder";

/** `T` is the float type, and `#` the place of its suffix. */
const MATH = [
  ...UNARY.split(/\s+/).map((name) => `T ${name}#(T);`),
  ...BINARY.split(" ").map((name) => `T ${name}#(T, T);`),
  "T fma#(T, T, T); T frexp#(T, int *); T ldexp#(T, int); T scalbn#(T, int); T scalbln#(T, long); T modf#(T, T *);",
  "T remquo#(T, T, int *); int ilogb#(T); void sincos#(T, T *, T *);",
  "long lrint#(T); long lround#(T); long long llrint#(T); long long llround#(T);",
].join("\n");

const CONSTANTS = {
  M_E: Math.E,
  M_LOG2E: Math.LOG2E,
  M_LOG10E: Math.LOG10E,
  M_LN2: Math.LN2,
  M_LN10: Math.LN10,
  M_PI: Math.PI,
  M_PI_2: Math.PI / 2,
  M_PI_4: Math.PI / 4,
  M_1_PI: 1 / Math.PI,
  M_2_PI: 2 / Math.PI,
  M_2_SQRTPI: 2 / Math.sqrt(Math.PI),
  M_SQRT2: Math.SQRT2,
  M_SQRT1_2: Math.SQRT1_2,
  INFINITY: "__builtin_inff()",
  HUGE_VAL: "__builtin_huge_val()",
  HUGE_VALF: "__builtin_huge_valf()",
  NAN: '__builtin_nanf("")',
};

const CLASSIFIERS = ["isnan", "isinf", "isfinite", "isnormal", "signbit"];

export const HEADERS: Readonly<Record<string, string>> = {
  "math.h": [
    MATH.replace(/\bT\b/g, "double").replaceAll("#", ""),
    MATH.replace(/\bT\b/g, "float").replaceAll("#", "f"),
    ...Object.entries(CONSTANTS).map(([name, value]) => `#define ${name} ${value}`),
    ...CLASSIFIERS.map((name) => `#define ${name}(x) __builtin_${name}(x)`),
  ].join("\n"),
  "string.h": `#include <stddef.h>
    void *memcpy(void *, const void *, size_t); void *memmove(void *, const void *, size_t); void *memset(void *, int, size_t);
    int memcmp(const void *, const void *, size_t); size_t strlen(const char *);`,
  "stdlib.h": `#include <stddef.h>
    int abs(int); long labs(long); long long llabs(long long); _Noreturn void abort(void);
    void *malloc(size_t); void *calloc(size_t, size_t); void free(void *);`,
  "stdio.h": `#include <stddef.h>
    int (printf)(const char *, ...); int puts(const char *); int putchar(int);`,
  "assert.h": `#undef assert
    #define static_assert _Static_assert
    #ifdef NDEBUG
    #define assert(condition) ((void)0)
    #else
    #define assert(condition) ((condition) ? (void)0 : __builtin_trap())
    #endif`,
};
