/* A Vulkan loader that passes every call to the real one, but for the faults that the environment asks for:
 *
 *   FAIL=NAME       that function returns VK_ERROR_UNKNOWN
 *   LOSE=NAME       its tenth call returns VK_ERROR_DEVICE_LOST, without reaching the driver
 *   HOLD=FILE       a present blocks for as long as the file exists
 *   VSYNC=1         a present blocks until the next sixtieth of a second
 *
 * REAL_LOADER is its path. No function that is wrapped takes more than six arguments, or a float. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef long (*Function)(void *, void *, void *, void *, void *, void *);
typedef Function (*Lookup)(void *, const char *);

static Lookup device_lookup;
static Function real_present, real_lost;

static int is_named(const char *variable, const char *name) {
    return getenv(variable) && !strcmp(getenv(variable), name);
}

static long fail(void) { return -13; }

static long lose(void *a, void *b, void *c, void *d, void *e, void *f) {
    static _Atomic int calls;
    return ++calls == 10 ? -4 : real_lost(a, b, c, d, e, f);
}

static long present(void *queue, void *info) {
    while (getenv("HOLD") && !access(getenv("HOLD"), F_OK)) usleep(1000);
    if (getenv("VSYNC")) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        usleep(16667 - (now.tv_sec * 1000000 + now.tv_nsec / 1000) % 16667);
    }
    return real_present(queue, info, 0, 0, 0, 0);
}

/* The loader's own entry point, which serves every device alike. */
static Function exported(const char *name) { return (Function)dlsym(dlopen(REAL_LOADER, RTLD_NOW), name); }

static Function wrap(const char *name, Function real) {
    if (!real) return real;
    if (is_named("FAIL", name)) return (Function)(void *)fail;
    if (is_named("LOSE", name)) return real_lost = exported(name), lose;
    if (!strcmp(name, "vkQueuePresentKHR")) return real_present = exported(name), (Function)(void *)present;
    return real;
}

static Function get_device_function(void *device, const char *name) { return wrap(name, device_lookup(device, name)); }

Function vkGetInstanceProcAddr(void *instance, const char *name) {
    device_lookup = (Lookup)(void *)exported("vkGetDeviceProcAddr");
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (Function)(void *)get_device_function;
    return wrap(name, ((Lookup)(void *)exported("vkGetInstanceProcAddr"))(instance, name));
}
