#pragma once

#include "UObject/Object.h"

struct FSkeletalMeshLODGroupSettings;
struct FGuid {};

struct FSkeletalMaterial {
    struct { bool bInitialized = false; } UVChannelData;
};

struct FSkeletalMeshLODInfo {
    struct { float NumOfTrianglesPercentage = 0.5f, NumOfVertPercentage = 0.5f, MaxDeviationPercentage = 0.5f; } ReductionSettings;
    struct { bool bRecomputeNormals = true, bRecomputeTangents = true, bUseFullPrecisionUVs = false; } BuildSettings;
#if WITH_EDITOR
    FGuid BuildGUID;
    FGuid ComputeDeriveDataCacheKey(const FSkeletalMeshLODGroupSettings*) { return {}; }
#endif
};
