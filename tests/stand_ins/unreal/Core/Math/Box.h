#pragma once

#include "Math/Transform.h"

struct FBox {
    FVector Min, Max;
    explicit FBox(EForceInit) : Min(1e30, 1e30, 1e30), Max(-1e30, -1e30, -1e30) {}
    FBox(const FVector& InMin, const FVector& InMax) : Min(InMin), Max(InMax) {}
    void operator+=(const FVector& V) {
        Min = {FMath::Min(Min.X, V.X), FMath::Min(Min.Y, V.Y), FMath::Min(Min.Z, V.Z)};
        Max = {FMath::Max(Max.X, V.X), FMath::Max(Max.Y, V.Y), FMath::Max(Max.Z, V.Z)};
    }
};

struct FBoxSphereBounds {
    FVector Origin;
    double SphereRadius = 0;
    FBoxSphereBounds() = default;
    FBoxSphereBounds(const FBox& Box) : Origin((Box.Min + Box.Max) / 2), SphereRadius(FVector::Dist(Box.Min, Box.Max) / 2) {}
    FBoxSphereBounds TransformBy(const FTransform& Transform) const {
        FBoxSphereBounds Moved = *this;
        Moved.Origin = Transform.TransformPosition(Origin);
        return Moved;
    }
};
