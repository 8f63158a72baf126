#include <fstream>

#include "AetherMaterials.h"
#include "Harness.h"
#include "Materials/Material.h"
#include "Materials/MaterialExpressionCustom.h"
#include "Materials/MaterialExpressionTextureObjectParameter.h"
#include "Materials/MaterialExpressionVectorParameter.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "ShaderCore.h"

static std::string HlslType(int32 Width) { return Width == 1 ? "float" : "float" + std::to_string(Width); }

// Writes a Custom node as the engine's translator does, and a stage that calls it, for the Rust test to compile.
static void WriteShader(UMaterialExpressionCustom& Node, const std::string& Path, bool bIsVertex) {
    std::string Declared = bIsVertex ? "FMaterialVertexParameters Parameters" : "FMaterialPixelParameters Parameters";
    std::string Passed = bIsVertex ? "VertexParameters" : "PixelParameters", Locals;
    for (const FCustomInput& Input : Node.Inputs) {
        const std::string Name = StandIn::Narrow(*Input.InputName.ToString());
        const int32 Width = Input.Input.Expression->GetWidth(Input.Input.OutputIndex);
        Declared += Width == 0 ? ", Texture2D " + Name + ", SamplerState " + Name + "Sampler" : ", " + HlslType(Width) + " " + Name;
        Passed += Width == 0 ? ", AnyTexture, AnySampler" : ", AnyValue." + std::string("xyzw", size_t(Width));
    }
    for (const FCustomOutput& Output : Node.AdditionalOutputs) {
        const std::string Name = StandIn::Narrow(*Output.OutputName.ToString());
        Declared += ", inout " + HlslType(Output.OutputType + 1) + " " + Name;
        Locals += HlslType(Output.OutputType + 1) + " " + Name + " = 0; ";
        Passed += ", " + Name;
    }
    std::ofstream(Path) << "float3 CustomExpression0(" << Declared << ") {\n" << StandIn::Narrow(*Node.Code) << "\n}\n"
                        << "float4 main() : " << (bIsVertex ? "SV_Position" : "SV_Target") << " { " << Locals << "return float4(CustomExpression0(" << Passed << "), 1); }\n";
}

TEST(EditorSavesEachMaterialOnceAndReadyForAPackagedGame) {
    const auto Saved = StandIn::Assets;
    StartAetherAvatarEditor();
    check(StandIn::Assets == Saved && StandIn::ShaderFolders.at("/Plugin/AetherAvatar") == "Plugins/AetherAvatar/Shaders");
    for (const FAetherMaterialKind& Kind : FAetherMaterialKind::GetAll()) {
        auto* Material = Cast<UMaterial>(Kind.Load());
        check(Kind.Shading > EAetherShading::Outline || (Material->bUsedWithSkeletalMesh && Material->bUsedWithMorphTargets));
        check(Material->GetExpressionInputForProperty(Material->BlendMode == BLEND_Translucent ? MP_Opacity : MP_OpacityMask)->Expression);
        for (int32 Property = 0; Property < MP_MAX; Property++) {
            const FExpressionInput& Input = *Material->GetExpressionInputForProperty(EMaterialProperty(Property));
            check(!Input.Expression || Input.Expression->GetWidth(Input.OutputIndex) == (Property < MP_Opacity ? 3 : 1));
        }
        for (UMaterialExpression* Expression : Material->GetExpressions()) {
            const bool bIsVertex = Expression == Material->GetExpressionInputForProperty(MP_WorldPositionOffset)->Expression;
            if (auto* Node = Cast<UMaterialExpressionCustom>(Expression)) WriteShader(*Node, Folder + "/" + StandIn::Narrow(*Kind.GetName()) + (bIsVertex ? ".vert" : ".frag"), bIsVertex);
        }
    }
}

TEST(InstancesSetEveryVectorThatTheirParentsRead) {
    UWorld* World = CreateWorld();
    for (const char* Name : {"pip.vrm", "ribbon.vrm", "blushing.vrm"}) {
        UAetherAvatarComponent* Avatar = Wear(World, Load(World, Name));
        Run(0.1);
        for (const FDraw& Draw : Capture(Avatar)) {
            TArray<FName> TextureNames;
            for (UMaterialExpression* Expression : Cast<UMaterial>(Draw.Material->Parent)->GetExpressions()) {
                if (auto* Texture = Cast<UMaterialExpressionTextureObjectParameter>(Expression)) TextureNames.Add(Texture->ParameterName);
                auto* Vector = Cast<UMaterialExpressionVectorParameter>(Expression);
                check(!Vector || Vector->bUseCustomPrimitiveData || Draw.Material->Vectors.Contains(Vector->ParameterName));
            }
            for (const auto& Texture : Draw.Material->Textures) check(TextureNames.Contains(Texture.Key));
        }
    }
}

TEST(MaterialsThatWereNotCookedGiveOneErrorAndAMeshAtAnyDistance) {
    StandIn::Assets.clear();
    UWorld* World = CreateWorld();
    UAetherAvatarComponent* Avatar = Wear(World, Load(World, "pip.vrm"), {20000, 0, 0});
    Run(1);
    check(TakeMessage("directories to cook") && CountCorners(Capture(Avatar)) > 0);
}
