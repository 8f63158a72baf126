#pragma once

#include "Components/PrimitiveComponent.h"

class UMorphTarget;
class USkeletalMesh;
enum class EVisibilityBasedAnimTickOption : uint8 { AlwaysTickPoseAndRefreshBones, AlwaysTickPose };

class USkinnedMeshComponent : public UPrimitiveComponent {
  public:
    TMap<const UMorphTarget*, int32> ActiveMorphTargets;
    TArray<float> MorphTargetWeights;
    EVisibilityBasedAnimTickOption VisibilityBasedAnimTickOption = EVisibilityBasedAnimTickOption::AlwaysTickPoseAndRefreshBones;

    virtual void SetSkinnedAssetAndUpdate(USkeletalMesh* Mesh) { SkinnedAsset = Mesh; }
    USkeletalMesh* GetSkinnedAsset() const { return SkinnedAsset; }
    const TArray<FTransform>& GetComponentSpaceTransforms() const { return ComponentSpaceTransforms; }
    void SetForcedLOD(int32 OneMoreThanLod) { ForcedLodModel = OneMoreThanLod; }
    void UpdateLODStatus() { PredictedLODLevel = ForcedLodModel - 1; }
    int32 GetPredictedLODLevel() const { return PredictedLODLevel; }
    bool IsMaterialSectionShown(int32 MaterialID, int32 LODIndex) { return !HiddenMaterials.Contains({LODIndex, MaterialID}); }
    void ShowMaterialSection(int32 MaterialID, int32, bool bShow, int32 LODIndex) {
        HiddenMaterials.Remove({LODIndex, MaterialID});
        if (!bShow) HiddenMaterials.Add({LODIndex, MaterialID});
    }

  protected:
    TArray<FTransform> ComponentSpaceTransforms;

  private:
    USkeletalMesh* SkinnedAsset = nullptr;
    int32 ForcedLodModel = 0, PredictedLODLevel = 0;
    TArray<std::pair<int32, int32>> HiddenMaterials;
};
