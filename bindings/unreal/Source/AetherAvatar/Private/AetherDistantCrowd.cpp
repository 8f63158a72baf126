#include "AetherDistantCrowd.h"
#include "AetherAvatarComponent.h"
#include "AetherMaterials.h"
#include "AetherModelAsset.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "Materials/MaterialInstanceDynamic.h"

void UAetherDistantCrowd::Draw(const aether::Snapshot& Snapshot, const TArray<TObjectPtr<UAetherAvatarComponent>>& Avatars, const FVector& Camera, const FLinearColor& Ambient)
{
	Gather(Snapshot, Avatars, Camera);
	for (auto Batch = Batches.CreateIterator(); Batch; ++Batch)
	{
		if (!Batch.Value().vertices.empty())
		{
			Upload(Batch.Key(), Batch.Value(), Ambient);
			Batch.Value().vertices.clear();
			continue;
		}
		if (UProceduralMeshComponent* Mesh = Meshes.FindRef(Batch.Key()))
		{
			Mesh->DestroyComponent();
		}
		Meshes.Remove(Batch.Key());
		Batch.RemoveCurrent();
	}
}

void UAetherDistantCrowd::Destroy()
{
	for (const auto& Pair : Meshes)
	{
		if (IsValid(Pair.Value))
		{
			Pair.Value->DestroyComponent();
		}
	}
	Meshes.Reset();
	Batches.Reset();
}

void UAetherDistantCrowd::Gather(const aether::Snapshot& Snapshot, const TArray<TObjectPtr<UAetherAvatarComponent>>& Avatars, const FVector& Camera)
{
	const aether::Vector3 Eye = Aether::ToAether(Camera);
	Billboards.resize(*Snapshot.billboards(Eye, {}));
	Dots.resize(*Snapshot.dots({}));
	if ((Billboards.empty() && Dots.empty()) || !Snapshot.billboards(Eye, Billboards) || !Snapshot.dots(Dots))
	{
		return;
	}
	BillboardMaterials.Reset();
	for (UAetherAvatarComponent* Avatar : Avatars)
	{
		const UAetherModelAsset* Asset = IsValid(Avatar) ? Avatar->GetAsset() : nullptr;
		if (Asset && Asset->BillboardMaterial && Avatar->GetVisibleFlag() && !Avatar->GetOwner()->IsHidden())
		{
			BillboardMaterials.Add(AetherAvatar(Avatar->GetAvatar()).id, Asset->BillboardMaterial.Get());
		}
	}

	for (const AetherBillboard& Billboard : Billboards)
	{
		if (UMaterialInterface* Material = BillboardMaterials.FindRef(Billboard.avatar.id))
		{
			Batches.FindOrAdd(Material).add(Billboard, *Snapshot.state(Billboard.avatar));
		}
	}
	for (const AetherDot& Dot : Dots)
	{
		if (!BillboardMaterials.Contains(Dot.avatar.id))
		{
			continue;
		}
		if (!DotMaterial)
		{
			DotMaterial = FAetherMaterialKind::ForQuads(EAetherShading::Dot).Load();
		}
		const FQuat Facing = (Aether::ToVector(Dot.position) - Camera).ToOrientationQuat();
		Batches.FindOrAdd(DotMaterial.Get()).add(Dot, Aether::ToAether(Facing.GetRightVector()), Aether::ToAether(Facing.GetUpVector()));
	}
}

void UAetherDistantCrowd::Upload(UMaterialInterface* Material, const aether::Quads& Quads, const FLinearColor& Ambient)
{
	UProceduralMeshComponent* Mesh = Meshes.FindRef(Material);
	if (!Mesh)
	{
		Mesh = NewObject<UProceduralMeshComponent>(this, NAME_None, RF_Transient);
		Mesh->SetCastShadow(false);
		Mesh->SetMaterial(0, Material);
		Mesh->RegisterComponentWithWorld(GetWorld());
		Meshes.Add(Material, Mesh);
	}
	Mesh->SetCustomPrimitiveDataVector4(Aether::MaterialParameters::AmbientData, FVector4(Ambient.R, Ambient.G, Ambient.B, Ambient.A));

	// A change of size remakes the section, so it only grows, by doubling. Spare quads have no area.
	const int32 Capacity = Mesh->GetNumSections() > 0 ? Mesh->GetProcMeshSection(0)->ProcVertexBuffer.Num() : 0;
	const int32 Count = int32(Quads.vertices.size());
	const int32 NewCapacity = Count > Capacity ? 2 * Count : Capacity;
	Positions.Reset();
	Uvs.Reset();
	Colors.Reset();
	for (int32 Index = 0; Index < NewCapacity; Index++)
	{
		const aether::QuadVertex& Vertex = Quads.vertices[size_t(Index < Count ? Index : 0)];
		Positions.Add(FVector(Aether::ToVector3f(Vertex.position)));
		Uvs.Add(FVector2D(Vertex.uv[0], Vertex.uv[1]));
		Colors.Add(FColor(Vertex.color[0], Vertex.color[1], Vertex.color[2], Vertex.color[3]));
	}
	if (NewCapacity == Capacity)
	{
		Mesh->UpdateMeshSection(0, Positions, TArray<FVector>(), Uvs, Colors, TArray<FProcMeshTangent>());
		return;
	}
	TArray<int32> Indices;
	for (int32 First = 0; First < NewCapacity; First += 4)
	{
		for (const uint32 Corner : aether::Quads::INDICES)
		{
			Indices.Add(First + int32(Corner));
		}
	}
	Mesh->CreateMeshSection(0, Positions, Indices, TArray<FVector>(), Uvs, Colors, TArray<FProcMeshTangent>(), false);
}
