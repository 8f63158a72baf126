// Which sections a view draws, and the engine's GPU skinning of them: morphs, and then a blend of each section's own bones.
#include "Animation/MorphTarget.h"
#include "Components/SkinnedMeshComponent.h"
#include "Engine/SkeletalMesh.h"
#include "Harness.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "Rendering/SkeletalMeshRenderData.h"

static bool IsDrawnIn(const USkinnedMeshComponent& Mesh, EView View) {
    if (View == EView::Shadow) return Mesh.CastShadow && (Mesh.bCastHiddenShadow || (Mesh.GetVisibleFlag() && !Mesh.bOwnerNoSee));
    return Mesh.GetVisibleFlag() && !(View == EView::Owner ? Mesh.bOwnerNoSee : Mesh.bOnlyOwnerSee);
}

static void AddDraws(USkinnedMeshComponent& Mesh, EView View, TArray<FDraw>& Draws) {
    USkeletalMesh& Asset = *Mesh.GetSkinnedAsset();
    const int32 Lod = Mesh.GetPredictedLODLevel();
    const FSkeletalMeshLODRenderData& Data = Asset.GetResourceForRendering()->LODRenderData[Lod];
    TArray<FVector3f> Positions = Data.StaticVertexBuffers.PositionVertexBuffer.Positions;
    TArray<FVector3f> Normals = Data.StaticVertexBuffers.StaticMeshVertexBuffer.Normals;
    for (const auto& Active : Mesh.ActiveMorphTargets) {
        check(Asset.GetMorphTargets()[Active.Value] == Active.Key);
        for (const FMorphTargetDelta& Delta : Active.Key->GetMorphLODModels()[Lod].Vertices) {
            const int32 Vertex = int32(Delta.SourceIdx);
            Positions[Vertex] = Positions[Vertex] + Delta.PositionDelta * Mesh.MorphTargetWeights[Active.Value];
            Normals[Vertex] = Normals[Vertex] + Delta.TangentZDelta * Mesh.MorphTargetWeights[Active.Value];
        }
    }
    const FTransform ToWorld = Mesh.GetComponentTransform();
    for (const FSkelMeshRenderSection& Section : Data.RenderSections) {
        if (!Mesh.IsMaterialSectionShown(Section.MaterialIndex, Lod) || (View == EView::Shadow && !Section.bCastShadow)) continue;
        TArray<FMatrix44f> RefToLocal;
        for (const FBoneIndexType Bone : Section.BoneMap)
            RefToLocal.Add(Asset.GetRefBasesInvMatrix()[Bone] * FMatrix44f(Mesh.GetComponentSpaceTransforms()[Bone].ToMatrixWithScale()));
        FDraw Draw{&Mesh, Lod, Cast<UMaterialInstanceDynamic>(Mesh.GetMaterial(Section.MaterialIndex)), !Section.bCastShadow, {}, {}};
        for (uint32 Corner = 0; Corner < 3 * Section.NumTriangles; Corner++) {
            const uint32 Vertex = Data.MultiSizeIndexContainer.Indices[int32(Section.BaseIndex + Corner)];
            check(Vertex - Section.BaseVertexIndex < Section.NumVertices);
            const FSkinWeightInfo& Skin = Data.SkinWeightVertexBuffer.Weights[int32(Vertex)];
            FVector Position, Normal;
            for (int32 Influence = 0; Influence < Section.MaxBoneInfluences; Influence++) {
                const FMatrix44f& Matrix = RefToLocal[Skin.InfluenceBones[Influence]];
                const double Weight = Skin.InfluenceWeights[Influence] / 65535.0;
                if (Weight == 0) continue;
                Position = Position + Matrix.TransformPosition(FVector(Positions[int32(Vertex)])) * Weight;
                Normal = Normal + Matrix.TransformVector(FVector(Normals[int32(Vertex)])) * Weight;
            }
            Draw.Corners.Add(ToWorld.TransformPosition(Position));
            Draw.Normals.Add(ToWorld.GetRotation().RotateVector(Normal.GetSafeNormal()));
        }
        Draws.Add(std::move(Draw));
    }
}

TArray<FDraw> Capture(UAetherAvatarComponent* Avatar, EView View) {
    TArray<FDraw> Draws;
    for (USkinnedMeshComponent* Mesh : TInlineComponentArray<USkinnedMeshComponent*>(Avatar->GetOwner()))
        if (IsDrawnIn(*Mesh, View)) AddDraws(*Mesh, View, Draws);
    return Draws;
}

int32 CountCorners(const TArray<FDraw>& Draws) {
    int32 Count = 0;
    for (const FDraw& Draw : Draws) Count += Draw.bIsOutline ? 0 : Draw.Corners.Num();
    return Count;
}

FBox Around(const TArray<FDraw>& Draws) {
    FBox Box(ForceInit);
    for (const FDraw& Draw : Draws)
        for (const FVector& Corner : Draw.Corners) Box += Corner;
    return Box;
}
