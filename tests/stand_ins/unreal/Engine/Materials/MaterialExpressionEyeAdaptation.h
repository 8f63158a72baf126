#pragma once

#include "Materials/MaterialExpression.h"

class UMaterialExpressionEyeAdaptation : public UMaterialExpression {};
