#pragma once

#include "CoreMinimal.h"

struct FSkeletalMeshAttributes {
    explicit FSkeletalMeshAttributes(struct FMeshDescription&) {}
    bool RegisterMorphTargetAttribute(FName, bool) { return true; }
};
