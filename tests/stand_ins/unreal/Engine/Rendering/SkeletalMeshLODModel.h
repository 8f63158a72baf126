#pragma once

#include "CoreMinimal.h"

struct FSkelMeshSection {
    int32 OriginalDataSectionIndex = INDEX_NONE;
};

struct FSkeletalMeshLODModel {
    TArray<FSkelMeshSection> Sections;
    TMap<int32, int32> UserSectionsData;
    FString BuildStringID;
    FString GetLODModelDeriveDataKey() const { return {}; }
};
