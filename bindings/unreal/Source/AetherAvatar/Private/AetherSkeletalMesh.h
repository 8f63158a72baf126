// Builds a skeletal mesh at run time, in steps. Each section has a material slot of its own, in order, so that it can be hidden alone.
#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"

class UObject;
class USkeletalMesh;

namespace Aether
{
uint32 GetMaxSectionBones();

/** Gives a mesh that has only its skeleton. */
USkeletalMesh* BeginSkeletalMesh(const aether::SkeletalMesh& Source, UObject* Outer);
void AddLod(USkeletalMesh& Mesh, const aether::SkeletalLod& Source);
/** False for a morph that moves nothing, which the engine would drop. */
bool AddMorphTarget(USkeletalMesh& Mesh, const aether::SkeletalMesh& Source, uint32 Morph);
void FinishSkeletalMesh(USkeletalMesh& Mesh, const aether::SkeletalMesh& Source);
}
