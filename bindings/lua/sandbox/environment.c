#include "bindings/lua/sandbox/environment.h"

#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

/* The control register: flushing tiny numbers to zero, traps and rounding. */
#if defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#include <xmmintrin.h>

enum { STANDARD_MODES = 0x1F80, STATUS_FLAGS = 0x3F };

static unsigned read_modes(void) {
    return _mm_getcsr() & ~(unsigned)STATUS_FLAGS;
}

static void write_modes(unsigned modes) {
    _mm_setcsr(modes);
}
#elif defined(__aarch64__) && defined(__GNUC__)
enum { STANDARD_MODES = 0 };

static unsigned read_modes(void) {
    unsigned long long modes;
    __asm__ volatile("mrs %0, fpcr" : "=r"(modes));
    return (unsigned)modes;
}

static void write_modes(unsigned modes) {
    __asm__ volatile("msr fpcr, %0" : : "r"((unsigned long long)modes));
}
#else
enum { STANDARD_MODES = 0 };

static unsigned read_modes(void) {
    return STANDARD_MODES;
}

static void write_modes(unsigned modes) {
    (void)modes;
}
#endif

#ifdef _WIN32
/* `own_locale` is room for the name of the host's locale, and `host_locale` points to it while
 * that locale is set aside. */
enum { LONGEST_LOCALE_NAME = 1024 };

bool dr_environment_open(dr_environment *environment) {
    environment->own_locale = malloc(LONGEST_LOCALE_NAME);
    return environment->own_locale != NULL;
}

void dr_environment_close(dr_environment *environment) {
    free(environment->own_locale);
    environment->own_locale = NULL;
}

/* The old msvcrt.dll has no locale for each thread, and the process's is not ours to change. */
static void enter_locale(dr_environment *environment) {
    const char *name = setlocale(LC_ALL, NULL);
    environment->host_locale = NULL;
    if (!name || strcmp(name, "C") == 0 || strlen(name) >= LONGEST_LOCALE_NAME)
        return;
    memcpy(environment->own_locale, name, strlen(name) + 1);
    environment->host_threading = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (environment->host_threading == -1)
        return;
    environment->host_locale = environment->own_locale;
    (void)setlocale(LC_ALL, "C");
}

static void leave_locale(const dr_environment *environment) {
    if (!environment->host_locale)
        return;
    (void)setlocale(LC_ALL, environment->host_locale);
    (void)_configthreadlocale(environment->host_threading);
}
#else
bool dr_environment_open(dr_environment *environment) {
    environment->own_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return environment->own_locale != NULL;
}

void dr_environment_close(dr_environment *environment) {
    if (environment->own_locale)
        freelocale(environment->own_locale);
    environment->own_locale = NULL;
}

static void enter_locale(dr_environment *environment) {
    environment->host_locale = uselocale(environment->own_locale);
}

static void leave_locale(const dr_environment *environment) {
    uselocale(environment->host_locale);
}
#endif

/* Rounding is also set through fenv, because on x86 printf and strtod follow the x87's mode. */
void dr_environment_enter(dr_environment *environment) {
    enter_locale(environment);
    environment->host_modes = read_modes();
    environment->host_rounding = fegetround();
    if (environment->host_rounding != FE_TONEAREST)
        (void)fesetround(FE_TONEAREST);
    if (environment->host_modes != STANDARD_MODES)
        write_modes(STANDARD_MODES);
}

void dr_environment_leave(dr_environment *environment) {
    if (environment->host_rounding != FE_TONEAREST)
        (void)fesetround(environment->host_rounding);
    if (environment->host_modes != STANDARD_MODES || environment->host_rounding != FE_TONEAREST)
        write_modes(environment->host_modes);
    leave_locale(environment);
}
