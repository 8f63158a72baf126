#pragma once

#include <cmath>

#include "CoreTypes.h"

#define UE_SMALL_NUMBER 1e-8f
#define UE_PI 3.14159265358979

struct FMath {
    template <class T> static T Min(T A, T B) { return A < B ? A : B; }
    template <class T> static T Max(T A, T B) { return A > B ? A : B; }
    template <class T> static T Abs(T A) { return std::abs(A); }
    static float Frac(float A) { return A - std::floor(A); }
    static double RadiansToDegrees(double A) { return A * 180 / UE_PI; }
    static double DegreesToRadians(double A) { return A * UE_PI / 180; }
};
