#pragma once

#include "Components/SceneComponent.h"

class UMaterialInterface;

class UPrimitiveComponent : public USceneComponent {
  public:
    bool bOwnerNoSee = false, bOnlyOwnerSee = false, CastShadow = true, bCastHiddenShadow = false;
    double LastRenderTime = -1000;
    TMap<int32, FVector4> PrimitiveData;

    void SetOwnerNoSee(bool bValue) { bOwnerNoSee = bValue; }
    void SetOnlyOwnerSee(bool bValue) { bOnlyOwnerSee = bValue; }
    void SetCastShadow(bool bValue) { CastShadow = bValue; }
    void SetCastHiddenShadow(bool bValue) { bCastHiddenShadow = bValue; }
    void SetCustomPrimitiveDataVector4(int32 Index, FVector4 Value) { PrimitiveData.Add(Index, Value); }
    bool WasRecentlyRendered(float Tolerance = 0.2f) const;
    UMaterialInterface* GetMaterial(int32 Slot) const { return OverrideMaterials.FindRef(Slot); }
    void SetMaterial(int32 Slot, UMaterialInterface* Material) { OverrideMaterials.Add(Slot, Material); }

  private:
    TMap<int32, UMaterialInterface*> OverrideMaterials;
};
