#pragma once

#include "Materials/MaterialExpression.h"

enum ECustomMaterialOutputType : int { CMOT_Float1, CMOT_Float2, CMOT_Float3, CMOT_Float4 };

struct FCustomInput {
    FName InputName;
    FExpressionInput Input;
};

struct FCustomOutput {
    FName OutputName;
    ECustomMaterialOutputType OutputType = CMOT_Float1;
};

class UMaterialExpressionCustom : public UMaterialExpression {
  public:
    FString Code, Description;
    ECustomMaterialOutputType OutputType = CMOT_Float3;
    TArray<FCustomInput> Inputs = {FCustomInput()};
    TArray<FCustomOutput> AdditionalOutputs;
    TArray<FString> IncludeFilePaths;
    int32 GetWidth(int32 Pin) const override { return 1 + (Pin == 0 ? OutputType : AdditionalOutputs[Pin - 1].OutputType); }
};
