#pragma once

struct FPlatformTime {
    // Each reading is a little later, so that work is spread over frames alike on any machine.
    static double Seconds() { return Now += 0.0005; }
    static inline double Now;
};
