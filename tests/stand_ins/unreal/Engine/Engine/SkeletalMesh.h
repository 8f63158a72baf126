#pragma once

#include "ReferenceSkeleton.h"
#include "UObject/Object.h"

struct FMeshDescription {};
struct FSkeletalMaterial;
struct FSkeletalMeshLODInfo;
struct FSkeletalMeshModel;
struct FSkeletalMeshRenderData;
class UMorphTarget;
class USkeleton;

class USkeletalMesh : public UObject {
  public:
    bool NeverStream = false, bHasResources = false;

    USkeletalMesh();
    ~USkeletalMesh() override;
    FReferenceSkeleton& GetRefSkeleton() { return RefSkeleton; }
    const FReferenceSkeleton& GetRefSkeleton() const { return RefSkeleton; }
    TArray<FMatrix44f>& GetRefBasesInvMatrix() { return InverseBinds; }
    const TArray<TObjectPtr<UMorphTarget>>& GetMorphTargets() const { return MorphTargets; }
    TArray<FSkeletalMaterial>& GetMaterials();
    FSkeletalMeshRenderData* GetResourceForRendering() const { return RenderData.get(); }
    FSkeletalMeshLODInfo* GetLODInfo(int32 Lod);
    FSkeletalMeshLODInfo& AddLODInfo();
    USkeleton* GetSkeleton() const { return Skeleton; }
    void SetSkeleton(USkeleton* NewSkeleton) { Skeleton = NewSkeleton; }
    void SetImportedBounds(const FBoxSphereBounds&) {}
    void SetHasVertexColors(bool) {}
    void RegisterMorphTarget(UMorphTarget* Target, bool) { MorphTargets.Add(Target); }
    void AllocateResourceForRendering();
    void CalculateInvRefMatrices();
    void InitMorphTargets();
    void InitResources();
#if STAND_IN_VERSION < 507
    void ResetLODInfo() {}
#else
    void SetNumSourceModels(int32) {}
#endif
#if WITH_EDITOR
    FSkeletalMeshModel* GetImportedModel() const;
    void SetLODSettings(class USkeletalMeshLODSettings*) {}
#if STAND_IN_VERSION >= 504
    FMeshDescription* CreateMeshDescription(int32) { return &Description; }
    FMeshDescription Description;
#endif
#endif

  private:
    // What a user of the real header must include more to see.
    struct FHidden;
    std::unique_ptr<FHidden> Hidden;
    std::unique_ptr<FSkeletalMeshRenderData> RenderData;
    FReferenceSkeleton RefSkeleton;
    TArray<FMatrix44f> InverseBinds;
    TArray<TObjectPtr<UMorphTarget>> MorphTargets;
    USkeleton* Skeleton = nullptr;
};
