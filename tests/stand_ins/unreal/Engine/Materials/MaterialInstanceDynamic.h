#pragma once

#include "Materials/MaterialInterface.h"

class UTexture;

class UMaterialInstanceDynamic : public UMaterialInterface {
  public:
    UMaterialInterface* Parent = nullptr;
    TMap<FName, float> Scalars;
    TMap<FName, FLinearColor> Vectors;
    TMap<FName, UTexture*> Textures;

    static UMaterialInstanceDynamic* Create(UMaterialInterface* ParentMaterial, UObject* InOuter) {
        auto* Instance = NewObject<UMaterialInstanceDynamic>(InOuter);
        Instance->Parent = ParentMaterial;
        return Instance;
    }
    void SetScalarParameterValue(FName Name, float Value) { Scalars.Add(Name, Value); }
    void SetVectorParameterValue(FName Name, FLinearColor Value) { Vectors.Add(Name, Value); }
    void SetTextureParameterValue(FName Name, UTexture* Value) { Textures.Add(Name, Value); }
};
