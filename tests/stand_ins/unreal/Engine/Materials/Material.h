#pragma once

#include "Materials/MaterialExpression.h"
#include "Materials/MaterialInterface.h"

enum EBlendMode : int { BLEND_Opaque, BLEND_Masked, BLEND_Translucent };
enum EMaterialFloatPrecisionMode : int { MFPM_Default, MFPM_Full_MaterialExpressionOnly };
enum EMaterialShadingModel : int { MSM_Unlit, MSM_DefaultLit };
enum ETranslucencyLightingMode : int { TLM_VolumetricNonDirectional, TLM_SurfacePerPixelLighting };
enum EMaterialProperty : int { MP_EmissiveColor, MP_BaseColor, MP_Normal, MP_WorldPositionOffset, MP_Opacity, MP_OpacityMask, MP_Metallic, MP_Roughness, MP_AmbientOcclusion, MP_MAX };

struct FMaterialExpressionCollection {
    TArray<TObjectPtr<UMaterialExpression>> Expressions;
    void AddExpression(UMaterialExpression* Expression) { Expressions.Add(Expression); }
};

class UMaterial : public UMaterialInterface {
  public:
    EBlendMode BlendMode = BLEND_Opaque;
    EMaterialShadingModel ShadingModel = MSM_DefaultLit;
    ETranslucencyLightingMode TranslucencyLightingMode = TLM_VolumetricNonDirectional;
    EMaterialFloatPrecisionMode FloatPrecisionMode = MFPM_Default;
    bool TwoSided = false, bTangentSpaceNormal = true, bUsedWithSkeletalMesh = false, bUsedWithMorphTargets = false;

    void SetShadingModel(EMaterialShadingModel Model) { ShadingModel = Model; }
    FMaterialExpressionCollection& GetExpressionCollection() { return Collection; }
    const auto& GetExpressions() const { return Collection.Expressions; }
    FExpressionInput* GetExpressionInputForProperty(EMaterialProperty Property) { return &Properties[Property]; }
    void PostEditChange() {}

  private:
    FMaterialExpressionCollection Collection;
    FExpressionInput Properties[MP_MAX];
};
