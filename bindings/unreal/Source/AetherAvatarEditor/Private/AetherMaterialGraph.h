#pragma once

#include "CoreMinimal.h"
#include "AetherMaterials.h"

class UMaterial;

namespace Aether
{
/** Fills an empty material: parameters that feed Custom nodes, each of which calls one function of AetherMaterial.ush. */
void BuildMaterialGraph(UMaterial& Material, const FAetherMaterialKind& Kind);
}
