#pragma once

#include "Rendering/SkeletalMeshLODModel.h"

struct FSkeletalMeshModel {
    TIndirectArray<FSkeletalMeshLODModel> LODModels;
};
