// Loads and unloads the library 100 times, each time with a world that has a pool of threads, and counts the process's threads.
// It takes the library, and an AETHER_BACKEND_ as a number. It is not linked with the library.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "aether_avatar.h"

#define REQUIRE(claim) ((claim) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #claim), exit(1)))
#define CALL(name, ...) REQUIRE((__extension__(__typeof__(&name)) dlsym(library, #name))(__VA_ARGS__) == AETHER_STATUS_OK)

// `format` reads a number from a line of /proc/self/status.
static long status(const char *format) {
    FILE *file = fopen("/proc/self/status", "r");
    char line[256];
    long value = -1;
    while (fgets(line, sizeof line, file)) sscanf(line, format, &value);
    fclose(file);
    return value;
}

static void use_once(const char *path, uint32_t backend) {
    void *library = dlopen(path, RTLD_NOW);
    REQUIRE(library);
    AetherWorldConfig config;
    AetherWorld world;
    AetherWorldInfo info;
    CALL(aether_world_config_default, &config, sizeof config);
    config.backend = backend;
    config.threads = 3;
    CALL(aether_world_create, &config, &world);
    CALL(aether_world_update, world, 0.01f);
    CALL(aether_world_get_info, world, &info, sizeof info);
    REQUIRE(info.backend == backend);
    CALL(aether_world_destroy, world);
    REQUIRE(dlclose(library) == 0);
}

// A thread that has been joined is still counted for a moment.
static long settled_threads(void) {
    usleep(200000);
    return status("Threads: %ld");
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    const uint32_t backend = (uint32_t)atoi(argv[2]);
    use_once(argv[1], backend);
    const long threads = settled_threads();
    const long kibibytes = status("VmRSS: %ld");
    for (int round = 0; round < 100; round++) use_once(argv[1], backend);
    REQUIRE(settled_threads() <= threads);
    const int stays_loaded = dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) != NULL;
    printf("%ld threads, %ld KiB more each time, %s\n", threads, (status("VmRSS: %ld") - kibibytes) / 100, stays_loaded ? "loaded" : "unloaded");
    return 0;
}
