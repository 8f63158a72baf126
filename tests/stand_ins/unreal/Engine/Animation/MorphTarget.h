#pragma once

#include "UObject/Object.h"

struct FMorphTargetDelta {
    FVector3f PositionDelta, TangentZDelta;
    uint32 SourceIdx = 0;
};

struct FMorphTargetLODModel {
    TArray<FMorphTargetDelta> Vertices;
    TArray<int32> SectionIndices;
    int32 NumVertices = 0, NumBaseMeshVerts = 0;
};

class UMorphTarget : public UObject {
  public:
    TArray<FMorphTargetLODModel>& GetMorphLODModels() { return Models; }
    const TArray<FMorphTargetLODModel>& GetMorphLODModels() const { return Models; }

  private:
    TArray<FMorphTargetLODModel> Models;
};
