// Loads a file with ever more address space to spare, and prints each refusal until it loads. None may be an abort.

#include <sys/resource.h>

#include "harness.h"

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    const File file = read_file(argv[1]);
    unsigned long pages = 0;
    FILE *usage = fopen("/proc/self/statm", "r");
    REQUIRE(usage && fscanf(usage, "%lu", &pages) == 1);
    struct rlimit limit;
    REQUIRE(getrlimit(RLIMIT_AS, &limit) == 0);
    for (unsigned long spare_mib = 8; spare_mib < 1024; spare_mib += 7) {
        limit.rlim_cur = pages * 4096 + (spare_mib << 20);
        REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
        AetherModel model;
        const AetherStatus status = aether_model_load(file.bytes, file.size, NULL, &model);
        if (status == AETHER_STATUS_OK) return puts("loaded") < 0;
        REQUIRE(status == AETHER_STATUS_LIMIT_EXCEEDED);
        puts(last_message());
    }
    return 1;
}
