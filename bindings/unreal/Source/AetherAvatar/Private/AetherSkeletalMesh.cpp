#include "AetherSkeletalMesh.h"
#include "Animation/MorphTarget.h"
#include "Animation/Skeleton.h"
#include "Engine/SkeletalMesh.h"
#include "Engine/SkinnedAssetCommon.h"
#include "GPUSkinVertexFactory.h"
#include "Misc/EngineVersionComparison.h"
#include "ReferenceSkeleton.h"
#include "Rendering/SkeletalMeshLODRenderData.h"
#include "Rendering/SkeletalMeshRenderData.h"
#if WITH_EDITOR
#include "Engine/SkeletalMeshLODSettings.h"
#include "Rendering/SkeletalMeshLODModel.h"
#include "Rendering/SkeletalMeshModel.h"
#include "SkeletalMeshAttributes.h"
#endif

namespace AetherSkeletalMesh
{
constexpr int32 InfluenceCount = 4, UvSetCount = 2;

/** Unreal multiplies row vectors, so it is the transpose. */
FMatrix ToMatrix(const AetherMatrix& Source)
{
	FMatrix Matrix = FMatrix::Identity;
	for (int32 Index = 0; Index < 12; Index++)
	{
		Matrix.M[Index % 4][Index / 4] = Source.rows[Index];
	}
	return Matrix;
}

FTransform ToBindPose(const AetherMatrix& InverseBind)
{
	const FMatrix Matrix = ToMatrix(InverseBind);
	return FMath::Abs(Matrix.Determinant()) > UE_SMALL_NUMBER ? FTransform(Matrix.Inverse()) : FTransform::Identity;
}

void FillVertices(FSkeletalMeshLODRenderData& Lod, const std::vector<aether::SkeletalVertex>& Vertices)
{
	const uint32 Count = uint32(Vertices.size());
	FStaticMeshVertexBuffers& Buffers = Lod.StaticVertexBuffers;
	Buffers.PositionVertexBuffer.Init(Count);
	Buffers.StaticMeshVertexBuffer.SetUseFullPrecisionUVs(true);
	Buffers.StaticMeshVertexBuffer.Init(Count, UvSetCount);
	Buffers.ColorVertexBuffer.Init(Count);
	TArray<FSkinWeightInfo> Weights;
	Weights.AddZeroed(int32(Count));
	for (uint32 Index = 0; Index < Count; Index++)
	{
		using Aether::ToVector3f;
		const aether::SkeletalVertex& Vertex = Vertices[Index];
		Buffers.PositionVertexBuffer.VertexPosition(Index) = ToVector3f(Vertex.position);
		Buffers.StaticMeshVertexBuffer.SetVertexTangents(Index, ToVector3f(Vertex.tangent), ToVector3f(Vertex.bitangent), ToVector3f(Vertex.normal));
		for (uint32 Set = 0; Set < UvSetCount; Set++)
		{
			Buffers.StaticMeshVertexBuffer.SetVertexUV(Index, Set, FVector2f(Vertex.uvs[Set][0], Vertex.uvs[Set][1]));
		}
		Buffers.ColorVertexBuffer.VertexColor(Index) = FColor(Vertex.color[0], Vertex.color[1], Vertex.color[2], Vertex.color[3]);
		for (uint32 Influence = 0; Influence < InfluenceCount; Influence++)
		{
			Weights[int32(Index)].InfluenceBones[Influence] = Vertex.bones[Influence];
			Weights[int32(Index)].InfluenceWeights[Influence] = Vertex.weights[Influence];
		}
	}
	Lod.SkinWeightVertexBuffer.SetMaxBoneInfluences(InfluenceCount);
	Lod.SkinWeightVertexBuffer.SetUse16BitBoneIndex(false);
	Lod.SkinWeightVertexBuffer.SetUse16BitBoneWeight(true);
	Lod.SkinWeightVertexBuffer = Weights;
}

void FillSection(FSkelMeshRenderSection& Section, const aether::SkeletalSection& Source, int32 MaterialSlot)
{
	Section.MaterialIndex = uint16(MaterialSlot);
	Section.BaseIndex = Source.first_index;
	Section.NumTriangles = Source.triangle_count;
	Section.BaseVertexIndex = Source.first_vertex;
	Section.NumVertices = Source.vertex_count;
	Section.MaxBoneInfluences = InfluenceCount;
	Section.bCastShadow = !(Source.draw.permutation & AETHER_DRAW_CULL_FRONT);
	Section.BoneMap = TArray<FBoneIndexType>(Source.bone_map.data(), int32(Source.bone_map.size()));
	Section.DuplicatedVerticesBuffer.Init(int32(Source.vertex_count), TMap<int32, TArray<int32>>());
}

#if WITH_EDITOR
/** The editor rebuilds, and so empties, a mesh that has no imported model that matches its settings. */
void FillImportedModel(USkeletalMesh& Mesh, const aether::SkeletalMesh& Source)
{
	USkeletalMeshLODSettings* Settings = NewObject<USkeletalMeshLODSettings>(&Mesh);
	Settings->SetLODSettingsFromMesh(&Mesh);
	Mesh.SetLODSettings(Settings);
	for (int32 Lod = 0; Lod < int32(Source.lods.size()); Lod++)
	{
		FSkeletalMeshLODModel* Model = new FSkeletalMeshLODModel();
		Mesh.GetImportedModel()->LODModels.Add(Model);
		for (int32 Section = 0; Section < int32(Source.lods[size_t(Lod)].sections.size()); Section++)
		{
			Model->Sections.AddDefaulted_GetRef().OriginalDataSectionIndex = Section;
			Model->UserSectionsData.Add(Section);
		}
		FSkeletalMeshLODInfo* Info = Mesh.GetLODInfo(Lod);
		Info->BuildGUID = Info->ComputeDeriveDataCacheKey(&Settings->GetSettingsForLODLevel(Lod));
		Model->BuildStringID = Model->GetLODModelDeriveDataKey();
	}
}
#endif
}

uint32 Aether::GetMaxSectionBones()
{
	// More would need 16-bit indices, which a project must opt in to.
	constexpr int32 MostWithByteIndices = 256;
	return uint32(FMath::Min(FGPUBaseSkinVertexFactory::GetMaxGPUSkinBones(), MostWithByteIndices));
}

USkeletalMesh* Aether::BeginSkeletalMesh(const aether::SkeletalMesh& Source, UObject* Outer)
{
	USkeletalMesh* Mesh = NewObject<USkeletalMesh>(Outer, NAME_None, RF_Transient);
	{
		// The skeleton is rebuilt as this ends.
		FReferenceSkeletonModifier Modifier(Mesh->GetRefSkeleton(), nullptr);
		for (const aether::SkeletalBone& Bone : Source.bones)
		{
			const FString Name = UTF8_TO_TCHAR(Bone.name.c_str());
			const int32 Parent = Bone.source == AETHER_NONE ? int32(INDEX_NONE) : 0;
			Modifier.Add(FMeshBoneInfo(FName(*Name), Name, Parent), AetherSkeletalMesh::ToBindPose(Bone.inverse_bind));
		}
	}
	Mesh->NeverStream = true;
#if UE_VERSION_OLDER_THAN(5, 7, 0)
	Mesh->ResetLODInfo();
#else
	Mesh->SetNumSourceModels(0);
#endif
	Mesh->AllocateResourceForRendering();
	return Mesh;
}

void Aether::AddLod(USkeletalMesh& Mesh, const aether::SkeletalLod& Source)
{
	FSkeletalMeshLODRenderData* Lod = new FSkeletalMeshLODRenderData();
	Mesh.GetResourceForRendering()->LODRenderData.Add(Lod);
	AetherSkeletalMesh::FillVertices(*Lod, Source.vertices);
	const uint8 IndexSize = Source.vertices.size() <= MAX_uint16 ? 2 : 4;
	Lod->MultiSizeIndexContainer.RebuildIndexBuffer(IndexSize, TArray<uint32>(Source.indices.data(), int32(Source.indices.size())));
	for (int32 Bone = 0; Bone < Mesh.GetRefSkeleton().GetNum(); Bone++)
	{
		Lod->RequiredBones.Add(FBoneIndexType(Bone));
		Lod->ActiveBoneIndices.Add(FBoneIndexType(Bone));
	}
	Lod->RenderSections.SetNum(int32(Source.sections.size()));
	for (int32 Section = 0; Section < Lod->RenderSections.Num(); Section++)
	{
		FSkeletalMaterial Slot;
		Slot.UVChannelData.bInitialized = true;
		AetherSkeletalMesh::FillSection(Lod->RenderSections[Section], Source.sections[size_t(Section)], Mesh.GetMaterials().Add(Slot));
	}

	FSkeletalMeshLODInfo& Info = Mesh.AddLODInfo();
	Info.ReductionSettings.NumOfTrianglesPercentage = 1;
	Info.ReductionSettings.NumOfVertPercentage = 1;
	Info.ReductionSettings.MaxDeviationPercentage = 0;
	Info.BuildSettings.bRecomputeNormals = false;
	Info.BuildSettings.bRecomputeTangents = false;
	Info.BuildSettings.bUseFullPrecisionUVs = true;
}

bool Aether::AddMorphTarget(USkeletalMesh& Mesh, const aether::SkeletalMesh& Source, uint32 Morph)
{
	TArray<FMorphTargetLODModel> Models;
	bool bMovesAnything = false;
	for (const aether::SkeletalLod& Lod : Source.lods)
	{
		FMorphTargetLODModel& Model = Models.AddDefaulted_GetRef();
		Model.Vertices.Reserve(int32(Lod.morphs[Morph].deltas.size()));
		for (const AetherVertexDelta& SourceDelta : Lod.morphs[Morph].deltas)
		{
			FMorphTargetDelta& Delta = Model.Vertices.AddDefaulted_GetRef();
			Delta.PositionDelta = FVector3f(ToVector(SourceDelta.position));
			Delta.TangentZDelta = FVector3f(ToVector(SourceDelta.normal));
			Delta.SourceIdx = SourceDelta.vertex;
		}
		for (const uint32 Section : Lod.morphs[Morph].sections)
		{
			Model.SectionIndices.Add(int32(Section));
		}
		Model.NumVertices = Model.Vertices.Num();
		Model.NumBaseMeshVerts = int32(Lod.vertices.size());
		bMovesAnything |= Model.NumVertices > 0;
	}
	if (bMovesAnything)
	{
		// The prefix keeps it from replacing one of the mesh's other subobjects.
		const FString Name = FString(TEXT("Morph_")) + UTF8_TO_TCHAR(Source.morph_names[Morph].c_str());
		UMorphTarget* Target = NewObject<UMorphTarget>(&Mesh, FName(*Name), RF_Transient);
		Target->GetMorphLODModels() = MoveTemp(Models);
		Mesh.RegisterMorphTarget(Target, false);
	}
	return bMovesAnything;
}

void Aether::FinishSkeletalMesh(USkeletalMesh& Mesh, const aether::SkeletalMesh& Source)
{
#if WITH_EDITOR
	AetherSkeletalMesh::FillImportedModel(Mesh, Source);
#endif
	Mesh.CalculateInvRefMatrices();
	// The reference pose cannot hold a sheared bind matrix, but these can.
	for (int32 Bone = 0; Bone < Mesh.GetRefBasesInvMatrix().Num(); Bone++)
	{
		Mesh.GetRefBasesInvMatrix()[Bone] = FMatrix44f(AetherSkeletalMesh::ToMatrix(Source.bones[size_t(Bone)].inverse_bind));
	}
	FBox Bounds(ForceInit);
	for (const aether::SkeletalVertex& Vertex : Source.lods[0].vertices)
	{
		Bounds += FVector(ToVector3f(Vertex.position));
	}
	Mesh.SetImportedBounds(FBoxSphereBounds(Bounds));
	Mesh.SetHasVertexColors(true);
	Mesh.SetSkeleton(NewObject<USkeleton>(&Mesh));
	Mesh.GetSkeleton()->MergeAllBonesToBoneTree(&Mesh);
	Mesh.InitMorphTargets();
	Mesh.InitResources();

#if WITH_EDITOR && !UE_VERSION_OLDER_THAN(5, 7, 0)
	// The editor looks for each morph target's name in the mesh description.
	for (int32 Lod = 0; Lod < int32(Source.lods.size()); Lod++)
	{
		FSkeletalMeshAttributes Attributes(*Mesh.CreateMeshDescription(Lod));
		for (const UMorphTarget* Target : Mesh.GetMorphTargets())
		{
			Attributes.RegisterMorphTargetAttribute(Target->GetFName(), false);
		}
	}
#endif
}
