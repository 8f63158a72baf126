#pragma once

#include "UObject/Object.h"

class UMaterial;
class UMaterialExpression;

struct FExpressionOutput {
    FName OutputName;
    explicit FExpressionOutput(FName Name) : OutputName(Name) {}
};

struct FExpressionInput {
    UMaterialExpression* Expression = nullptr;
    int32 OutputIndex = 0;
    void Connect(int32 Index, UMaterialExpression* Source) { *this = {Source, Index}; }
};

class UMaterialExpression : public UObject {
  public:
    UMaterial* Material = nullptr;
    int32 MaterialExpressionEditorX = 0, MaterialExpressionEditorY = 0;
    bool bShowOutputNameOnPin = false;
    TArray<FExpressionOutput> Outputs;
    // The channels of a pin, or 0 for a texture.
    virtual int32 GetWidth(int32) const { return 1; }
};
