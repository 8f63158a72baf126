#pragma once

#include "Rendering/SkeletalMeshLODRenderData.h"

struct FSkeletalMeshRenderData {
    TIndirectArray<FSkeletalMeshLODRenderData> LODRenderData;
};
