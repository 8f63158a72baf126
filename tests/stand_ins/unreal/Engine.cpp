// The stand-ins' methods that need more than their own header. They stop where the engine would, or would draw nothing.
#include "Animation/MorphTarget.h"
#include "Components/PoseableMeshComponent.h"
#include "Engine/Engine.h"
#include "Engine/SkeletalMesh.h"
#include "Engine/SkinnedAssetCommon.h"
#include "Engine/Texture2D.h"
#include "Engine/World.h"
#include "GPUSkinVertexFactory.h"
#include "GameFramework/Actor.h"
#include "IXRTrackingSystem.h"
#include "MotionControllerComponent.h"
#include "Rendering/SkeletalMeshModel.h"
#include "Rendering/SkeletalMeshRenderData.h"
#include "TextureResource.h"

UActorComponent::UActorComponent() {
    for (UObject* Above = GetOuter(); Above && !OwnerPrivate; Above = Above->GetOuter()) OwnerPrivate = Cast<AActor>(Above);
    if (OwnerPrivate) OwnerPrivate->OwnedComponents.Add(this);
}

ENetMode UActorComponent::GetNetMode() const { return GetWorld()->GetNetMode(); }

void UActorComponent::RegisterComponentWithWorld(UWorld* World) { World->Registered.AddUnique(this); }

void UActorComponent::DestroyComponent() {
    if (std::exchange(bIsGarbage, true)) return;
    EndPlay(EEndPlayReason::Destroyed);
    GetWorld()->Registered.Remove(this);
    if (OwnerPrivate) OwnerPrivate->OwnedComponents.Remove(this);
    OnComponentDestroyed(false);
}

bool UPrimitiveComponent::WasRecentlyRendered(float Tolerance) const { return GetWorld()->GetTimeSeconds() - LastRenderTime <= Tolerance; }

void UMotionControllerComponent::TickComponent(float, ELevelTick, FActorComponentTickFunction*) {
    bTracked = GEngine->XRSystem && GEngine->XRSystem->Devices.Contains(MotionSource);
    if (bTracked) SetRelativeTransform(GEngine->XRSystem->Report(MotionSource));
}

bool AActor::HasAuthority() const { return GetWorld()->GetNetMode() != NM_Client; }

bool AActor::WasRecentlyRendered(float Tolerance) const {
    const TInlineComponentArray<UPrimitiveComponent*> Primitives(this);
    return std::any_of(Primitives.begin(), Primitives.end(), [=](auto* Primitive) { return Primitive->WasRecentlyRendered(Tolerance); });
}

void AActor::BeginPlay() {
    for (UActorComponent* Component : OwnedComponents) Component->RegisterComponent();
    for (UActorComponent* Component : OwnedComponents) Component->BeginPlay();
}

void AActor::Destroy() {
    while (OwnedComponents.Num() > 0) OwnedComponents[0]->DestroyComponent();
    bIsGarbage = true;
}

UTexture2D::~UTexture2D() { delete PrivatePlatformData; }

void UTexture2D::UpdateResource() {
    const FTexturePlatformData& Data = *PrivatePlatformData;
    check(NeverStream && GPixelFormats[Data.PixelFormat].Supported);
    for (int32 Level = 0; Level < Data.Mips.Num(); Level++) {
        const FTexture2DMipMap& Mip = Data.Mips[Level];
        check(Mip.SizeX == FMath::Max(Data.SizeX >> Level, 1) && Mip.SizeY == FMath::Max(Data.SizeY >> Level, 1) && !Mip.BulkData.bIsLocked);
        const int32 Size = Data.PixelFormat == PF_R8G8B8A8 ? 4 * Mip.SizeX * Mip.SizeY : 16 * ((Mip.SizeX + 3) / 4) * ((Mip.SizeY + 3) / 4);
        check(Mip.BulkData.Bytes.size() == size_t(Size));
    }
}

struct USkeletalMesh::FHidden {
    TArray<FSkeletalMaterial> Materials;
    TArray<FSkeletalMeshLODInfo> LodInfos;
    FSkeletalMeshModel Imported;
};

USkeletalMesh::USkeletalMesh() : Hidden(new FHidden) {}
USkeletalMesh::~USkeletalMesh() = default;
TArray<FSkeletalMaterial>& USkeletalMesh::GetMaterials() { return Hidden->Materials; }
FSkeletalMeshLODInfo* USkeletalMesh::GetLODInfo(int32 Lod) { return &Hidden->LodInfos[Lod]; }
FSkeletalMeshLODInfo& USkeletalMesh::AddLODInfo() { return Hidden->LodInfos.AddDefaulted_GetRef(); }
void USkeletalMesh::AllocateResourceForRendering() { RenderData = std::make_unique<FSkeletalMeshRenderData>(); }
#if WITH_EDITOR
FSkeletalMeshModel* USkeletalMesh::GetImportedModel() const { return &Hidden->Imported; }
#endif

static TArray<FTransform> ToComponentSpace(const FReferenceSkeleton& Skeleton, TArray<FTransform> Pose) {
    for (int32 Bone = 1; Bone < Pose.Num(); Bone++) Pose[Bone] = Pose[Bone] * Pose[Skeleton.GetParentIndex(Bone)];
    return Pose;
}

void USkeletalMesh::CalculateInvRefMatrices() {
    for (const FTransform& Bone : ToComponentSpace(RefSkeleton, RefSkeleton.GetRefBonePose())) InverseBinds.Add(FMatrix44f(Bone.ToMatrixWithScale().Inverse()));
}

void USkeletalMesh::InitMorphTargets() {
    MorphTargets.RemoveAll([](UMorphTarget* Target) {
        const auto& Models = Target->GetMorphLODModels();
        return std::all_of(Models.begin(), Models.end(), [](const FMorphTargetLODModel& Model) { return Model.NumVertices == 0; });
    });
    TArray<FName> Names;
    for (UMorphTarget* Target : MorphTargets) Names.AddUnique(Target->GetFName());
    check(Names.Num() == MorphTargets.Num());
}

void USkeletalMesh::InitResources() {
    check(NeverStream && Skeleton && InverseBinds.Num() == RefSkeleton.GetNum() && Hidden->LodInfos.Num() == RenderData->LODRenderData.Num());
    check(!WITH_EDITOR || Hidden->Imported.LODModels.Num() == Hidden->LodInfos.Num());
    for (int32 Lod = 0; Lod < Hidden->LodInfos.Num(); Lod++) {
        const FSkeletalMeshLODRenderData& Data = RenderData->LODRenderData[Lod];
        uint32 NextVertex = 0;
        for (const FSkelMeshRenderSection& Section : Data.RenderSections) {
            check(Section.BoneMap.Num() <= FGPUBaseSkinVertexFactory::GetMaxGPUSkinBones() && Hidden->Materials.IsValidIndex(Section.MaterialIndex));
            check(Section.NumTriangles > 0 && Section.BaseVertexIndex == NextVertex && Section.DuplicatedVerticesBuffer.Count == int32(Section.NumVertices));
            for (const FBoneIndexType Bone : Section.BoneMap) check(Data.ActiveBoneIndices.Contains(Bone) && Data.RequiredBones.Contains(Bone));
            NextVertex += Section.NumVertices;
        }
    }
    bHasResources = true;
}

void UPoseableMeshComponent::SetSkinnedAssetAndUpdate(USkeletalMesh* Mesh) {
    check(Mesh->bHasResources);
    USkinnedMeshComponent::SetSkinnedAssetAndUpdate(Mesh);
    BoneSpaceTransforms = Mesh->GetRefSkeleton().GetRefBonePose();
}

void UPoseableMeshComponent::RefreshBoneTransforms(FActorComponentTickFunction*) {
    ComponentSpaceTransforms = ToComponentSpace(GetSkinnedAsset()->GetRefSkeleton(), BoneSpaceTransforms);
    RefreshCount++;
}
