#pragma once

#include "Materials/MaterialExpression.h"

class UMaterialExpressionAppendVector : public UMaterialExpression {
  public:
    FExpressionInput A, B;
    int32 GetWidth(int32) const override { return A.Expression->GetWidth(A.OutputIndex) + B.Expression->GetWidth(B.OutputIndex); }
};
