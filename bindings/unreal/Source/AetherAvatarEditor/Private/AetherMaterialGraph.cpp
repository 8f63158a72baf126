#include "AetherMaterialGraph.h"
#include "Engine/Texture.h"
#include "Materials/Material.h"
#include "Materials/MaterialExpressionAppendVector.h"
#include "Materials/MaterialExpressionCustom.h"
#include "Materials/MaterialExpressionTextureCoordinate.h"
#include "Materials/MaterialExpressionTextureObjectParameter.h"
#include "Materials/MaterialExpressionTime.h"
#include "Materials/MaterialExpressionVectorParameter.h"
#include "Materials/MaterialExpressionVertexColor.h"

namespace AetherMaterialGraph
{
namespace Parameters = Aether::MaterialParameters;

/** One Custom node. Its function's arguments are its inputs and then its further outputs, in the order in which they are added. */
class FShadingNode
{
public:
	FShadingNode(UMaterial& InMaterial, const TCHAR* InFunction, EMaterialProperty Result) : Material(InMaterial), Function(InFunction)
	{
		Node = Create<UMaterialExpressionCustom>();
		Node->Description = Function;
		Node->OutputType = CMOT_Float3;
		Node->IncludeFilePaths.Add(TEXT("/Plugin/AetherAvatar/Private/AetherMaterial.ush"));
		Node->bShowOutputNameOnPin = true;
		Node->Inputs.Reset();
		Node->Outputs.Reset();
		AddPin(TEXT("return"), Result);
	}

	/** What every function for a mesh starts with. */
	void AddMeshInputs()
	{
		FString Constants;
		for (int32 Index = 0; Index < Parameters::ConstantCount; Index++)
		{
			const FName Name = Parameters::GetConstant(Index);
			Connect(Name, WithAlpha(CreateVector(Name)));
			Constants += Name.ToString() + TEXT(", ");
		}
		Prologue = FString::Printf(TEXT("float4 Vectors[%d] = {%s};\n"), Parameters::ConstantCount, *Constants);
		Arguments += TEXT(", AetherUnpack(Vectors)");
		AddInput(Parameters::GetPermutation(), CreateVector(Parameters::GetPermutation()));
		AddUv(0);
		AddUv(1);
		AddInput(TEXT("Seconds"), Create<UMaterialExpressionTime>());
		AddTextures({AETHER_SLOT_UV_ANIMATION_MASK});
	}

	void AddUv(int32 Set)
	{
		UMaterialExpressionTextureCoordinate* Uv = Create<UMaterialExpressionTextureCoordinate>();
		Uv->CoordinateIndex = Set;
		AddInput(FName(*FString::Printf(TEXT("Uv%d"), Set)), Uv);
	}

	void AddColorAndExposure()
	{
		AddInput(TEXT("Color"), WithAlpha(Create<UMaterialExpressionVertexColor>()));
		// The engine does not export this class, so it is found by name.
		UClass* EyeAdaptation = FindObject<UClass>(nullptr, TEXT("/Script/Engine.MaterialExpressionEyeAdaptation"));
		AddInput(TEXT("Exposure"), Create<UMaterialExpression>(EyeAdaptation));
	}

	void AddPrimitiveData(FName Name, int32 FirstIndex)
	{
		UMaterialExpressionVectorParameter* Parameter = CreateVector(Name);
		Parameter->bUseCustomPrimitiveData = true;
		Parameter->PrimitiveDataIndex = uint8(FirstIndex);
		AddInput(Name, Parameter);
	}

	void AddTextures(std::initializer_list<int32> Slots)
	{
		for (const int32 Slot : Slots)
		{
			// The sampler type need only suit this default. An instance's texture is decoded as its own format says.
			UMaterialExpressionTextureObjectParameter* Parameter = Create<UMaterialExpressionTextureObjectParameter>();
			Parameter->ParameterName = Parameters::GetTexture(Slot);
			Parameter->Texture = LoadObject<UTexture>(nullptr, TEXT("/Engine/EngineResources/WhiteSquareTexture.WhiteSquareTexture"));
			Parameter->AutoSetSampleType();
			AddInput(Parameter->ParameterName, Parameter);
			Arguments += FString::Printf(TEXT(", %sSampler"), *Parameter->ParameterName.ToString());
		}
	}

	void AddOutput(FName Name, ECustomMaterialOutputType Type, EMaterialProperty Property)
	{
		FCustomOutput& Output = Node->AdditionalOutputs.AddDefaulted_GetRef();
		Output.OutputName = Name;
		Output.OutputType = Type;
		AddPin(Name, Property);
		Arguments += FString(TEXT(", ")) + Name.ToString();
	}

	void Finish()
	{
		Node->Code = Prologue + FString::Printf(TEXT("return %s(Parameters%s);"), *Function, *Arguments);
	}

private:
	template <class T> T* Create(UClass* Class = T::StaticClass())
	{
		// In one column, to the left of the result.
		constexpr int32 NodeWidth = 400, NodeHeight = 240;
		T* Expression = NewObject<T>(&Material, Class);
		Expression->Material = &Material;
		Expression->MaterialExpressionEditorX = Node ? -2 * NodeWidth : -NodeWidth;
		Expression->MaterialExpressionEditorY = Material.GetExpressions().Num() * NodeHeight;
		Material.GetExpressionCollection().AddExpression(Expression);
		return Expression;
	}

	UMaterialExpressionVectorParameter* CreateVector(FName Name)
	{
		UMaterialExpressionVectorParameter* Parameter = Create<UMaterialExpressionVectorParameter>();
		Parameter->ParameterName = Name;
		return Parameter;
	}

	/** A colour's first pin has only three channels. */
	UMaterialExpression* WithAlpha(UMaterialExpression* Color)
	{
		constexpr int32 AlphaPin = 4;
		UMaterialExpressionAppendVector* Append = Create<UMaterialExpressionAppendVector>();
		Append->A.Connect(0, Color);
		Append->B.Connect(AlphaPin, Color);
		return Append;
	}

	void Connect(FName Name, UMaterialExpression* Source)
	{
		FCustomInput& Input = Node->Inputs.AddDefaulted_GetRef();
		Input.InputName = Name;
		Input.Input.Connect(0, Source);
	}

	void AddInput(FName Name, UMaterialExpression* Source)
	{
		Connect(Name, Source);
		Arguments += FString(TEXT(", ")) + Name.ToString();
	}

	void AddPin(FName Name, EMaterialProperty Property)
	{
		const int32 Pin = Node->Outputs.Add(FExpressionOutput(Name));
		Material.GetExpressionInputForProperty(Property)->Connect(Pin, Node);
	}

	UMaterial& Material;
	UMaterialExpressionCustom* Node = nullptr;
	FString Function;
	FString Prologue;
	FString Arguments;
};

/** The engine lights it. */
void AddPbr(UMaterial& Material, EMaterialProperty Coverage)
{
	FShadingNode Node(Material, TEXT("AetherPbr"), MP_BaseColor);
	Node.AddMeshInputs();
	Node.AddColorAndExposure();
	Node.AddPrimitiveData(TEXT("Fade"), Parameters::FadeData);
	Node.AddTextures({AETHER_SLOT_BASE_COLOR, AETHER_SLOT_NORMAL, AETHER_SLOT_EMISSIVE, AETHER_SLOT_METALLIC_ROUGHNESS, AETHER_SLOT_OCCLUSION});
	Node.AddOutput(TEXT("Coverage"), CMOT_Float1, Coverage);
	Node.AddOutput(TEXT("WorldNormal"), CMOT_Float3, MP_Normal);
	Node.AddOutput(TEXT("Emission"), CMOT_Float3, MP_EmissiveColor);
	Node.AddOutput(TEXT("Metallic"), CMOT_Float1, MP_Metallic);
	Node.AddOutput(TEXT("Roughness"), CMOT_Float1, MP_Roughness);
	Node.AddOutput(TEXT("Occlusion"), CMOT_Float1, MP_AmbientOcclusion);
	Node.Finish();
}

/** The engine has no toon model, so this is an unlit material that lights itself. */
void AddToon(UMaterial& Material, EMaterialProperty Coverage)
{
	FShadingNode Node(Material, TEXT("AetherToon"), MP_EmissiveColor);
	Node.AddMeshInputs();
	Node.AddColorAndExposure();
	Node.AddPrimitiveData(TEXT("Fade"), Parameters::FadeData);
	Node.AddPrimitiveData(TEXT("Ambient"), Parameters::AmbientData);
	Node.AddTextures({AETHER_SLOT_BASE_COLOR, AETHER_SLOT_NORMAL, AETHER_SLOT_EMISSIVE, AETHER_SLOT_SHADE, AETHER_SLOT_SHADING_SHIFT, AETHER_SLOT_MATCAP, AETHER_SLOT_RIM});
	Node.AddOutput(TEXT("Coverage"), CMOT_Float1, Coverage);
	Node.Finish();
}

void AddOutlineOffset(UMaterial& Material)
{
	FShadingNode Node(Material, TEXT("AetherOutlineOffset"), MP_WorldPositionOffset);
	Node.AddMeshInputs();
	Node.AddTextures({AETHER_SLOT_OUTLINE_WIDTH});
	Node.Finish();
}

void AddQuads(UMaterial& Material, bool bIsBillboard)
{
	FShadingNode Node(Material, bIsBillboard ? TEXT("AetherBillboard") : TEXT("AetherDot"), MP_EmissiveColor);
	Node.AddUv(0);
	Node.AddColorAndExposure();
	Node.AddPrimitiveData(TEXT("Ambient"), Parameters::AmbientData);
	if (bIsBillboard)
	{
		Node.AddTextures({AETHER_SLOT_BASE_COLOR});
	}
	Node.AddOutput(TEXT("Coverage"), CMOT_Float1, MP_OpacityMask);
	Node.Finish();
}
}

void Aether::BuildMaterialGraph(UMaterial& Material, const FAetherMaterialKind& Kind)
{
	const bool bIsTranslucent = Kind.Blend == EAetherBlend::Translucent;
	Material.BlendMode = bIsTranslucent ? BLEND_Translucent : Kind.Blend == EAetherBlend::Masked ? BLEND_Masked : BLEND_Opaque;
	// On a phone the nodes' inputs would be halves, which cannot hold UVs or the time.
	Material.FloatPrecisionMode = MFPM_Full_MaterialExpressionOnly;
	Material.TwoSided = Kind.bTwoSided;
	Material.SetShadingModel(Kind.Shading == EAetherShading::Pbr ? MSM_DefaultLit : MSM_Unlit);
	if (Kind.Shading == EAetherShading::Billboard || Kind.Shading == EAetherShading::Dot)
	{
		AetherMaterialGraph::AddQuads(Material, Kind.Shading == EAetherShading::Billboard);
		return;
	}

	// A packaged game cannot compile what these leave out.
	Material.bUsedWithSkeletalMesh = true;
	Material.bUsedWithMorphTargets = true;
	const EMaterialProperty Coverage = bIsTranslucent ? MP_Opacity : MP_OpacityMask;
	if (Kind.Shading == EAetherShading::Pbr)
	{
		Material.bTangentSpaceNormal = false;
		Material.TranslucencyLightingMode = TLM_SurfacePerPixelLighting;
		AetherMaterialGraph::AddPbr(Material, Coverage);
		return;
	}
	AetherMaterialGraph::AddToon(Material, Coverage);
	if (Kind.Shading == EAetherShading::Outline)
	{
		AetherMaterialGraph::AddOutlineOffset(Material);
	}
}
