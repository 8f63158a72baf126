#pragma once

#include "CoreMinimal.h"

struct FGPUBaseSkinVertexFactory {
    // A phone's.
    static inline int32 MaxBones = 75;
    static int32 GetMaxGPUSkinBones() { return MaxBones; }
};
